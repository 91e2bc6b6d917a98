import re
import shlex

import pytest
from helpers import ROOT, write

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    words = (shlex.split(line.partition(" > ")[0], comments=True) for line in lines)
    return [each[1:] for each in words if each[0] == "scd-bench"]


def test_the_plugin_tutorial(cli, tiny_model):
    plugin, notebook = blocks("docs/plugins.md", "python")
    write("median.py", plugin)
    printed = [
        cli("", *(re.sub("model=.*", f"model={tiny_model}", word) for word in words)).out
        for words in commands("docs/plugins.md")
    ]
    assert "median:power=2" in printed[1]
    exec(notebook, {"__name__": "__main__"})


def test_the_python_and_toml_examples(cli, capsys):
    exec(*blocks("docs/running.md", "python"), {})
    assert r"\toprule" in capsys.readouterr().out
    write("bench.toml", *blocks("docs/running.md", "toml"))
    assert [cli("", *words).out for words in commands("docs/ci.md")][-1].startswith("Passed")


def test_the_example_table(cli):
    write("mine.csv", *blocks("docs/data.md", "csv"))
    assert "mouse" in cli("run --method random --dataset mine.csv").out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_options_exist(cli, page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
    for words in commands(page):
        named = words[:2] if words[0] in ("plugin", "data", "cache") else words[:1]
        known = cli("", *named, "--help").out
        assert all(word in known for word in words if word.startswith("--")), words
