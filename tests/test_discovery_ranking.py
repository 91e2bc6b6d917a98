"""The first ranking of the vocabulary, in which the encoder reads every word."""

import random
from collections import Counter

import pytest
from helpers import write, write_planted_corpora

from scd_bench.commands.discovery.options import DiscoverOptions
from scd_bench.commands.discovery.search import Search
from scd_bench.commands.discovery.sentences import shared_sample
from scd_bench.pipeline.pipeline import Pipeline
from scd_bench.progress import Progress

DISCOVER = "discover old.txt new.txt --plugin toy_plugin.py --encoder words --format json"


@pytest.mark.parametrize("seed", range(3))
def test_every_word_gets_usages_from_few_sentences(seed):
    draw, words = random.Random(seed), [f"w{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    for name in ("old.txt", "new.txt"):
        lines = (draw.choices(words, [1 / n for n in range(1, 65)], k=8) for _ in range(400))
        write(name, "".join(f"{' '.join(line)}.\n" for line in lines))
    options = DiscoverOptions(corpus=["old.txt", "new.txt"], shortlist=0)
    pair = Search(options, Pipeline(Progress(visible=False))).pair
    sample = shared_sample(pair.task.corpora, vocabulary := pair.vocabulary(3), seed)
    drawn = Counter((usage.word, usage.period) for usage in sample.usages)
    assert drawn.keys() == {(word, period) for word in vocabulary for period in (1, 2)}
    assert all(min(10, sample.counts[key]) <= count <= 40 for key, count in drawn.items())
    assert all(usage.target == usage.word for usage in sample.usages)
    assert len({usage.text for usage in sample.usages}) < len(sample.usages) / 3


def test_the_encoder_finds_a_change_that_counts_cannot_see(cli, toy):
    """The change lies further from `drift` than the window in which words are counted."""
    draw, words = random.Random(0), [f"w{a}{b}" for a in "abcdef" for b in "abcdef"]
    for name, ending in (("old.txt", "aaa aaa"), ("new.txt", "zzz zzz")):
        lines = [[*draw.sample(words, 7), "aaa", "zzz"] for _ in range(600)]
        near = ["drift", *words[:6]]
        lines += [[*near, ending] for _ in range(60)]
        draw.shuffle(lines)
        write(name, "".join(f"{' '.join(line)}.\n" for line in lines))
    assert "drift" in [x["word"] for x in cli(DISCOVER).json]
    assert "drift" not in [x["word"] for x in cli(f"{DISCOVER} --method context-mean").json]


def test_counts_choose_among_more_words_than_the_limit(cli, toy):
    write_planted_corpora(1500)
    found = cli(f"{DISCOVER} --max-words 20")
    assert found.json[0]["word"] == "shift" and "the top 20 by context-mean" in found.err
