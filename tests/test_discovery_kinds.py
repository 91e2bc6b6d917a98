import csv
import io
import random
from pathlib import Path

import pytest
from helpers import TOPICS, write, write_planted_corpora

TOY = "--plugin toy_plugin.py --encoder words --clusterer agglomerative:threshold=0.5"
DISCOVER = f"discover texts --cut 1950 {TOY} --deviations -9 --names keep"
# Each word's contexts before 1950 and after. A context is a topic, a tag, and words that follow.
USES = {
    "gain": (["farm"], ["farm", "money"]),
    "lose": (["sea", "food"], ["sea"]),
    "tilt": (["farm"] * 5 + ["sea"], ["farm"] + ["sea"] * 5),
    "verb": (["food"], ["money VERB"]),
    "bless": (["sea"], ["farm NOUN america"]),
    "stay": (["food", "money"], ["food", "money"]),
}


@pytest.fixture
def texts(toy):
    draw = random.Random(0)
    for year in range(1910, 1990):
        lines = []
        for word, contexts in USES.items():
            own = contexts[year >= 1950]
            topic, tag, *fixed = f"{own[year % len(own)]} NOUN".split()
            near = [(x, "NOUN") for x in draw.sample(TOPICS[topic].split()[:6], 5)]
            after = [(x, "NOUN") for x in fixed[:-1]]
            tokens = [*near, ("of", "ADP"), ("the", "DET"), (word, tag), *after]
            for at, (form, pos) in enumerate(tokens, start=1):
                lines.append(f"{at}\t{form}\t{form}\t{pos}\t_\t_\t_\t_\t_\t_\n")
            lines.append("\n")
        write(f"texts/{year}.conllu", "".join(lines))


def of_ours(outcome):
    return {x["word"]: x for x in outcome.json if x["word"] in USES}


def test_each_change_gets_its_kind_and_year(cli, texts):
    outcome = cli(f"{DISCOVER} --format json")
    found = of_ours(outcome)
    assert {word: x["kind"] for word, x in found.items()} == {
        "gain": "sense gained",
        "lose": "sense lost",
        "tilt": "shift between senses",
        "verb": "part of speech",
        "bless": "fixed formula",
    }
    assert list(found)[-2:] == ["verb", "bless"] and "bless america" in found["bless"]["detail"]
    gain = found["gain"]
    assert abs(gain["change_year"] - 1950) <= 1 and gain["later_year"] >= 1950
    assert gain["later_text"][gain["later_start"] : gain["later_end"]] == "gain"
    assert {*gain["later_text"].split()} & {*TOPICS["money"].split()}
    assert "1910-1949 to 1950-1989" in cli(DISCOVER).out


def test_a_part_of_speech_is_chosen(cli, texts):
    assert of_ours(cli(f"{DISCOVER} --pos noun --format json")).keys() == USES.keys() - {
        "verb",
        "stay",
    }
    write_planted_corpora(100)
    assert "--pos cannot be used" in cli(f"discover old.txt new.txt {TOY} --pos verb", code=2).err


def test_the_review_sheet_becomes_gold(cli, texts):
    rows = list(csv.DictReader(io.StringIO(cli(f"{DISCOVER} --format csv").out)))
    for row in rows:
        if row["word"] in ("gain", "lose", "bless"):
            gain, loss = (int(row["word"] == word) for word in ("gain", "lose"))
            row |= {"verdict": gain + loss, "gain": gain, "loss": loss}
    with Path("review.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    line = "run --corpus texts --cut 1950 --gold review.csv --method frequency --format json"
    binary, gain = cli(f"{line} --task binary --task gain").json
    assert binary["gold"] == {"gain": 1, "lose": 1, "bless": 0}
    assert gain["gold"] == {"gain": 1, "lose": 0, "bless": 0}


def test_one_capital_among_usages_that_begin_sentences_makes_no_name(cli, toy):
    draw = random.Random(0)
    for name, topic, odd in (("old.txt", "farm", "shift"), ("new.txt", "money", "Shift")):
        others = [" ".join(draw.sample(x.split(), 5)) for x in TOPICS.values() for _ in range(80)]
        own = [f"Shift of the {' '.join(draw.sample(TOPICS[topic].split(), 9))}" for _ in range(30)]
        lines = [*others, *own, f"tea {odd} jam"]
        write(name, "".join(f"{line}.\n" for line in draw.sample(lines, len(lines))))
    found = cli(f"discover old.txt new.txt {TOY} --format json").json
    assert {x["word"]: x["kind"] for x in found}["shift"] == "sense replaced"
