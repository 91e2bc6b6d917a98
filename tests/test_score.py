import shutil

import pytest
from helpers import WORDS, table, write

GOLD = list(zip(WORDS, range(8), strict=True))
PLAIN = "score answers.tsv --dataset toy.tsv --gold gold.tsv"


@pytest.fixture(autouse=True)
def gold_without_usages(monkeypatch):
    monkeypatch.setenv("SCD_BENCH_DATA", "data")
    write("data/semeval2020_ulscd_eng/truth/graded.txt", table(GOLD))
    write("data/semeval2020_ulscd_eng/truth/binary.txt", table((w, int(x > 1)) for w, x in GOLD))
    write("data/rushifteval_public/annotated_testset.tsv", table((w, x, -x, x) for w, x in GOLD))


def test_a_plain_file_joins_the_leaderboard_with_a_mark(cli, toy):
    cli(f"run {toy}")
    write("answers.tsv", table([*((word, -x) for word, x in GOLD[::-1]), ("extra", 1)]))
    outcome = cli(f"{PLAIN} --name theirs --format json")
    assert outcome.json[0]["spearman"] == -1
    assert "extra" in outcome.err
    printed = cli("leaderboard").out
    assert printed.count("toy, 8 words") == 1
    assert "theirs" in printed
    assert "Another program's answers" in printed


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (GOLD[2:], "lacks 2 of the 8 words: NA, null"),
        ([*GOLD, ("век", 1)], "duplicated words: век"),
    ],
)
def test_missing_and_duplicated_words_are_named(cli, toy, rows, message):
    write("answers.tsv", table(rows))
    assert message in cli(PLAIN, code=2).err


@pytest.mark.parametrize("place", ["kit/answer", "kit", "kit.zip"])
def test_semevals_layout_with_its_own_labels(cli, place):
    write("kit/answer/task2/english.txt", table(GOLD))
    write("kit/answer/task1/english.txt", table((word, 1) for word in WORDS))
    shutil.make_archive("kit", "zip", "kit")
    outcome = cli(f"score {place} --dataset semeval --format json")
    (cell,) = outcome.json
    assert (cell["dataset"], cell["spearman"], cell["binary"]["accuracy"]) == (
        "semeval-en",
        1,
        0.75,
    )
    assert "no answers for semeval-de" in outcome.err


def test_rushiftevals_columns_are_relatedness(cli):
    write("answers.tsv", table((word, x, x, -x) for word, x in GOLD))
    cells = cli("score answers.tsv --dataset rushifteval --format json").json
    assert [cell["spearman"] for cell in cells] == [1, -1, -1]


def test_two_columns_are_change_and_answer_one_dataset(cli):
    write("answers.tsv", table(GOLD))
    assert cli("score answers.tsv --dataset rushifteval-1 --format json").json[0]["spearman"] == -1
    assert "answers one dataset" in cli("score answers.tsv --dataset rushifteval", code=2).err
