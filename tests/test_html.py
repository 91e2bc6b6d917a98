import os
import shutil

import pytest
from helpers import WORDS, table, write, write_toy
from playwright.sync_api import sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
SCRIPT = "</script><img src=x onerror=document.title='run'>"


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH, and CHROMIUM is not set")
def test_the_page_sorts_filters_and_plots_and_keeps_text_as_text(cli, toy):
    words = [*WORDS[:-1], "<i>mouse</i>"]
    write_toy(words)
    cli(f"run {toy}")
    write("answers.tsv", table(zip([words[-1], *words[:-1]], range(8), strict=True)))
    cli("score answers.tsv --dataset toy.tsv --gold gold.tsv --name", SCRIPT)
    path = write("page.html", cli("leaderboard --format html").out).resolve()

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
        events = []
        page.on("pageerror", events.append)
        page.on("request", lambda request: events.append(request.url))
        page.goto(path.as_uri())
        names = page.locator("tbody tr:visible td:first-child")

        assert names.all_inner_texts()[-1] == SCRIPT
        page.locator("th").nth(1).dblclick()
        assert names.all_inner_texts()[0] == SCRIPT
        page.fill("#filter", "LETTERS prt")
        assert names.all_inner_texts() == ["letters + cosine + prt"]
        page.fill("#filter", "script")
        page.locator("[data-cell]:visible").click()

        assert page.locator("#chosen").inner_text().startswith(SCRIPT)
        assert page.locator("#scatter circle").count() == len(words)
        assert set(words) <= set(page.locator("#scatter text").all_text_contents())
        assert page.locator("#misses li").first.inner_text().startswith("<i>mouse</i>: rank 8")
        assert page.locator("#intervals .bar").count() == 3
        assert (page.title(), events) == ("scd-bench", [path.as_uri()])
