"""Prints the figures of docs/corpora.md: discovery where nothing changed, and on planted changes.

Settings are chosen on the earlier addresses, with the arguments `0 1899`.

The text is the State of the Union addresses from 1900 on, in `$SCD_BENCH_DATA/sotu`, dealt into
two halves address by address. The names filter needs spaCy's `en_core_web_sm`, and
`--plain` needs gensim.
"""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

import simplemma

import scd_bench

_PLANTED = 40
_PIPELINES = {
    "Default": {},
    "`--fdr 1`": {"fdr": 1},
    "`--method context-mean`": {"method": "context-mean"},
    "`--plain`": {"plain": True, "method": "op-sgns:runs=3"},
}
_COUNTS = range(30, 400)
_WORD = re.compile(r"\b[a-z]+\b")


def halves(first_year: int, last_year: int) -> list[dict[str, str]]:
    files = sorted(Path(os.environ["SCD_BENCH_DATA"], "sotu").glob("*.txt"))
    files = [file for file in files if first_year <= int(file.name[:4]) <= last_year]
    random.Random(0).shuffle(files)
    return [{file.name: file.read_text("utf-8") for file in files[at::2]} for at in (0, 1)]


def merges(old: str, new: str) -> dict[str, str]:
    """Pairs of nouns of like frequency. A noun is a word that mostly follows a determiner."""
    counts = [Counter(_WORD.findall(text)) for text in (old, new)]
    led = Counter(
        re.findall(r"\b(?:the|a|an|our|this) ([a-z]+)(?=[.,]| of| to| in| is| that)", new)
    )
    nouns = [
        word
        for word, count in counts[1].most_common()
        if count in _COUNTS and counts[0][word] in _COUNTS and led[word] > 0.2 * count
        if simplemma.lemmatize(word, lang="en") == word
    ]
    pairs = list(zip(nouns[::2], nouns[1::2], strict=False))
    return dict(random.Random(0).sample(pairs, _PLANTED))


def discovered(texts: list[dict[str, str]], **options: object) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, name) for name in ("old", "new")]
        for folder, files in zip(folders, texts, strict=True):
            folder.mkdir()
            for name, text in files.items():
                (folder / name).write_text(text, "utf-8")
        report = scd_bench.discover(*folders, language="en", tagger="en_core_web_sm", **options)
        return [each["word"] for each in report.records]


def row(pipeline: str, found: list[str], planted: set[str], unchanged: object = "") -> str:
    right = len(planted.intersection(found))
    precision, recall = right / max(1, len(found)), right / len(planted)
    return f"| {pipeline} | {unchanged} | {len(found)} | {precision:.0%} | {recall:.0%} |"


def main(first_year: int = 1900, last_year: int = 9999) -> None:
    old, new = halves(first_year, last_year)
    into = merges(" ".join(old.values()), " ".join(new.values()))
    pattern = re.compile(rf"\b({'|'.join(into)})(s?)\b")
    merged = {name: pattern.sub(lambda x: into[x[1]] + x[2], text) for name, text in new.items()}
    planted = set(into.values())
    print("| Pipeline | Found with no change | Found with 40 planted | Precision | Recall |")
    print("|---|--:|--:|--:|--:|")
    for name, options in _PIPELINES.items():
        found = discovered([old, merged], **options)
        unchanged = "" if "fdr" in options else len(discovered([old, new], **options))
        print(row(name, found, planted, unchanged), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
