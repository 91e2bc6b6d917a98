import csv
import io
import random
from pathlib import Path

import numpy as np
import pytest
from helpers import TOPICS, table, write
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

import scd_bench
from scd_bench.evaluation.change_point import change_point, share_interval
from scd_bench.reports import share_figure

TOY = "--plugin toy_plugin.py --encoder words --clusterer agglomerative:threshold=0.7"
LINE = f"timeline shift texts {TOY} --every 20"


def sentence(draw, word, topic):
    return f"The {word} of {' '.join(draw.sample(TOPICS[topic].split()[:6], 5))}."


@pytest.fixture
def texts(toy):
    """`shift` gains a sense in 1950. `bark` has two senses throughout."""
    draw = random.Random(0)
    for year in range(1900, 2000, 2):
        topics = [("shift", "farm"), ("shift", "money" if year >= 1950 else "farm")]
        topics += [("bark", "sea"), ("bark", "food")]
        write(f"texts/{year}.txt", " ".join(sentence(draw, *x) for x in topics * 2))


def test_a_new_sense_is_dated_and_quoted(cli, texts):
    (found,) = cli(f"{LINE} --format json").json
    low, high = found["change_interval"]
    assert low <= found["change_year"] == 1950 <= high < low + 30 and found["p"] < 0.01
    old, new = found["senses"]
    shares = {"1900-1919": 0, "1920-1939": 0, "1940-1959": 0.25, "1960-1979": 0.5, "1980-1998": 0.5}
    assert new["shares"] == shares
    assert all(a <= shares[x] <= b and a < b for x, (a, b) in new["intervals"].items())
    assert {*new["keywords"]} <= {*TOPICS["money"].split()} and new["keywords"]
    assert (old["first"]["year"], new["first"]["year"], new["last"]["year"]) == (1900, 1950, 1998)
    for x in (new["first"], new["last"], *new["typical"]):
        assert x["text"][x["start"] : x["end"]] == "shift"
        assert x["text"] in Path("texts", x["document"]).read_text()


def test_a_word_that_has_not_changed_is_said_not_to(cli, texts):
    shift, bark = cli(f"{LINE.replace('shift', 'shift,bark')} --format json").json
    assert shift["changed"] and bark["change_year"] is None and len(bark["senses"]) == 2
    assert "No change found" in cli(LINE.replace("shift", "bark")).out
    line = f"explain bark texts --cut 1950 {TOY}"
    (found,) = cli(f"{line} --format json").json
    assert not found["changed"] and found["new"] == found["lost"] == []
    assert "texts, 1900-1948 to 1950-1998" in cli(line).out
    (found,) = cli(f"{line.replace('bark', 'shift')} --format json").json
    assert found["changed"] and {*found["new"][0]["text"].split()} & {*TOPICS["money"].split()}


def test_figures_and_the_page(cli, texts):
    cli(f"{LINE} --out out")
    starts = {"shift.svg": b"<?xml", "shift.pdf": b"%PDF", "shift.png": b"\x89PNG"}
    assert all(Path("out", name).read_bytes().startswith(x) for name, x in starts.items())
    page = Path("out/timeline.html").read_text()
    assert "<svg" in page and "Change in 1950" in page and "1950.txt, 4:9" in page


def test_dated_usages_keep_whole_quotations_and_stay_text(cli, toy):
    long = "<i>$x^ " + "so long " * 60 + "ends here"
    rows = [("../<b>", year, f"../<b> {long}", "0:6") for year in range(1900, 1930)]
    write("t.tsv", table([("word", "year", "text", "span"), *rows]))
    line = f"timeline ../<b> --dataset t.tsv {TOY} --cut 1910 --cut 1920"
    page = cli(f"{line} --format html --out out").out
    assert "ends here" in page and "<i>" not in page and "<b>" not in page
    assert len(list(Path("out").iterdir())) == 4
    assert "ends here" in cli(f"{line} --format markdown").out
    assert "ends here" not in cli(line).out
    shares = csv.DictReader(io.StringIO(cli(f"{line} --format csv").out))
    assert [x["period"] for x in shares] == ["1900-1909", "1910-1919", "1920-1929"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("shift texts", "--every YEARS or --cut YEAR"),
        ("shift texts --every 10 --cut 1950", "not both"),
        ("shift texts --every 500", "one period"),
        ("shift texts --cut 1800", "does not divide"),
        ("shifts texts --every 50", "did you mean 'shift'"),
        ("shift undated.txt --every 10", "undated.txt"),
    ],
)
def test_what_cannot_be_followed_is_refused(cli, texts, words, message):
    write("undated.txt", "A shift.")
    assert message in cli(f"timeline {words} {TOY}", code=2).err


def test_the_python_call(texts):
    options = {
        "plugin": "toy_plugin.py",
        "encoder": "words",
        "clusterer": "agglomerative:threshold=0.7",
    }
    found = scd_bench.timeline("shift", "texts", cut=1950, max_usages="all", **options)
    assert list(found.to_dataframe()["share"]) == [1, 0.5, 0, 0.5]
    assert "1950" in found.figures()["shift"].get_suptitle()


def test_false_alarms_are_rare_when_usages_of_one_document_are_alike():
    draw, documents = np.random.default_rng(0), np.repeat(np.arange(20), 4)
    by_document = by_usage = 0
    for seed in range(60):
        senses = draw.integers(2, size=20)[documents]
        by_document += change_point(senses, documents, documents, seed).p <= 0.05
        by_usage += change_point(senses, np.arange(80), documents, seed).p <= 0.05
    assert by_document <= 6 and by_usage > 25


@given(st.integers(1, 60), st.floats(0, 1))
def test_with_a_usage_a_document_the_interval_is_wilsons(total, share):
    count = round(share * total)
    expected = binomtest(count, total).proportion_ci(method="wilson")
    low, high = share_interval(count / total, np.arange(total))
    assert (low, high) == pytest.approx(tuple(expected), abs=1e-4)
    wider = share_interval(count / total, np.arange(total) // 3)
    assert wider[0] <= low + 1e-9 and wider[1] >= high - 1e-9


@pytest.mark.parametrize("count", [3, 5, 8])
def test_each_sense_has_a_panel_and_its_label_fits(count):
    label = "Sense 1: legislative, government, performance, consequence"
    series = [share_figure.Series(label, [0, 1], [(0, 0.5), (0.5, 1)])] * count
    axis = share_figure.TimeAxis([1900, 1950], [9, 9], None, None, None)
    figure = share_figure.draw("want", "No change", series, axis)
    figure.draw_without_rendering()
    assert sum(axes.get_title("left").split() == label.split() for axes in figure.axes) == count
    assert figure.get_tightbbox().x1 <= figure.get_figwidth()
