from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import WORDS, table, write


@pytest.fixture
def answer(cli, toy):
    def store(folder, order, name="mine"):
        write("answers.tsv", table((word, rank) for rank, word in enumerate(order)))
        cli(f"score answers.tsv --dataset toy.tsv --gold gold.tsv --out {folder} --name", name)

    return store


SWAPPED = [WORDS[2], WORDS[1], WORDS[0], *WORDS[3:]]  # Spearman .905


def test_a_fall_past_the_tolerance_fails_and_shows_the_words(cli, answer):
    answer("old", WORDS)
    answer("new", SWAPPED)
    assert "nan 6 to 8, null 8 to 6" in cli("compare old new", code=1).out
    assert cli("compare old new --tolerance 0.1 --format json").json[0]["verdict"] == "unchanged"
    assert cli("compare new old --format json").json[0]["verdict"] == "improved"


def test_a_missing_cell_fails_and_a_new_one_does_not(cli, answer):
    answer("old", WORDS)
    answer("new", WORDS)
    answer("new", WORDS, name="other")
    assert [c["verdict"] for c in cli("compare old new --format json").json] == ["unchanged", "new"]
    assert "1 missing" in cli("compare new old", code=1).out


def test_a_failure_is_not_hidden_by_an_earlier_success(cli, toy):
    cli(f"run {toy} --out old")
    cli(f"run {toy} --out new")
    write(
        "toy_plugin.py", Path("toy_plugin.py").read_text().replace("return [[", "return 1 / 0, [[")
    )
    cli(f"run {toy} --out new", code=1)
    assert "ZeroDivisionError" in cli("compare old new", code=1).out


@pytest.mark.parametrize("options", ["--max-usages 3", "--words NA,nan,null"])
def test_results_on_different_data_are_refused(cli, toy, options):
    cli(f"run {toy} --out old")
    cli(f"run {toy} --out new {options}")
    assert "different data" in cli("compare old new", code=2).err


def test_an_empty_baseline_does_not_pass(cli, answer):
    answer("new", WORDS)
    Path("old").mkdir()
    assert "no result" in cli("compare old new", code=2).err


def test_summary_and_junit(cli, answer):
    answer("old", WORDS, name="a<b&c")
    answer("new", SWAPPED, name="a<b&c")
    summary = write("summary.md", "earlier step\n")
    cli("compare old new --summary summary.md --junit report.xml", code=1)
    assert summary.read_text().startswith("earlier step\n")
    assert "| a&lt;b&amp;c | regressed | 1.000 | .905 | -.095 |" in summary.read_text()
    (case,) = ElementTree.parse("report.xml").iter("testcase")
    assert (case.get("name"), case.find("failure").get("type")) == ("a<b&c", "regressed")
