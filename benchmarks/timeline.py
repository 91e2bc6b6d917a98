"""Prints how well `timeline` dates planted changes, and how often it raises a false alarm.

A change is planted by writing one noun, the host, in place of another from some year on. The text
is `$SCD_BENCH_DATA/sotu`. Settings are chosen with the argument `dev`, which takes other nouns.
Further arguments, such as `clusterer=kmeans`, are options of `timeline`.
"""

import os
import random
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import fmean

import simplemma

import scd_bench

SOTU = Path(os.environ["SCD_BENCH_DATA"], "sotu")
_PAIRS = {"dev": slice(6), "test": slice(12, 24)}
_COUNTS = range(150, 1000)
_USAGES = 250
_YEARS = (1850, 1880, 1910, 1940, 1970)
_PERIOD = 10
_SHUFFLES = 10


def noun_pairs():
    """Nouns of every half-century. A noun is a word that often comes after a determiner."""
    texts = {int(file.name[:4]): file.read_text("utf-8") for file in sorted(SOTU.glob("*.txt"))}
    halves = [Counter() for _ in range(4)]
    for year, text in texts.items():
        halves[min(3, max(0, year - 1810) // 50)].update(re.findall(r"\b[a-z]+\b", text))
    frame = r"\b(?:the|a|an|our|this) ([a-z]+)(?=[.,]| of| to| in| is| that)"
    led = Counter(re.findall(frame, " ".join(texts.values())))
    nouns = [
        word
        for word, count in sorted(sum(halves, Counter()).items())
        if count in _COUNTS and led[word] > 0.2 * count
        if min(half[word] for half in halves) > 0.08 * count
        if simplemma.lemmatize(word, lang="en") == word
    ]
    random.Random(0).shuffle(nouns)
    return list(zip(nouns[::2], nouns[1::2], strict=False))


def usages(split):
    """Returns the hosts' own usages, and the other nouns' with the host written in."""
    pairs = noun_pairs()[_PAIRS[split]]
    words = [word for pair in pairs for word in pair]
    options = {"words": words, "language": "en", "max_usages": "all", "progress": False}
    found = scd_bench.usages(SOTU, **options).records

    def written_as(host, word):
        plain = [x for x in found if x["word"] == word == x["text"][x["start"] : x["end"]]]
        for x in random.Random(word).sample(plain, min(_USAGES, len(plain))):
            text = x["text"][: x["start"]] + host + x["text"][x["end"] :]
            place = {"start": x["start"], "end": x["start"] + len(host)}
            yield {"word": host, "text": text, "year": x["year"], "document": x["document"]} | place

    own = [x for host, _ in pairs for x in written_as(host, host)]
    return own, [x for host, other in pairs for x in written_as(host, other)]


def shuffled(rows, seed):
    """Gives each address the year of another."""
    names = sorted(file.name for file in SOTU.glob("*.txt"))
    years = dict(zip(names, random.Random(seed).sample(names, len(names)), strict=True))
    return [row | {"year": int(years[row["document"]][:4])} for row in rows]


def timelines(rows, options):
    words = sorted({row["word"] for row in rows})
    return scd_bench.timeline(words, dataset=rows, every=_PERIOD, progress=False, **options).records


def main(split="test", *settings):
    options = dict(setting.split("=", 1) for setting in settings)
    own, foreign = usages(split)
    print("| Years | Planted | Found | Dated within 10 years | Inside the interval, if found |")
    print("|---|--:|--:|--:|--:|")
    for name in ("Shuffled before planting", "Real"):
        cases = []
        for year in _YEARS:
            kept, new = (x if name == "Real" else shuffled(x, year) for x in (own, foreign))
            rows = kept + [row for row in new if row["year"] >= year]
            cases += [(year, each) for each in timelines(rows, options)]
        found = [(year, each) for year, each in cases if each["change_year"] is not None]
        near = sum(abs(each["change_year"] - year) <= _PERIOD for year, each in found)
        inside = fmean(x["change_interval"][0] <= y <= x["change_interval"][1] for y, x in found)
        shares = f"{len(found) / len(cases):.0%} | {near / len(cases):.0%} | {inside:.0%}"
        print(f"| {name} | {len(cases)} | {shares} |", flush=True)
    for name, rows in (("hosts", own), ("hosts with a second sense throughout", own + foreign)):
        cases = [x for seed in range(_SHUFFLES) for x in timelines(shuffled(rows, seed), options)]
        alarms = fmean(each["changed"] for each in cases)
        print(f"False alarms on {name}, years shuffled: {alarms:.1%} of {len(cases)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
