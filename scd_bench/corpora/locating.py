"""Turns positions in a stored corpus into usages."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from scd_bench.api import Corpus, Usage
from scd_bench.cache.corpus_file import GLUE, SHARED, Style, as_written
from scd_bench.corpora import alignment, words
from scd_bench.spelling import bare
from scd_bench.types.usage import SourceColumns

ENOUGH_DOCUMENTS = 20
_STRETCHES = 200
_STORED_TOKEN = re.compile(f"([^ {GLUE}{SHARED}]+)({SHARED}*)")


class Hit(NamedTuple):
    word: str
    position: int
    """Of its first token in the chunk."""
    length: int = 1


class Occurrence(NamedTuple):
    usage: Usage
    group: int | str
    """Its document or, in a corpus of few documents, its stretch of consecutive text."""
    tag: str | None
    hit: Hit


def occurrences_at(
    corpus: Corpus, chunk: int, hits: Sequence[Hit], period: int
) -> Iterator[Occurrence]:
    """A hit is left out if its token line holds nothing like its lemma."""
    summary, lines = corpus.summary, corpus.read(chunk, "text").split(b"\n")
    columns = ("ids", "ends", "documents", "numbers", "tags")
    ids, ends, documents, numbers, tags = (corpus.numbers(chunk, column) for column in columns)
    sources, style = corpus.documents(chunk), summary["styles"][chunk]
    before, total = sum(summary["sentences"][:chunk]), corpus.sentence_count
    sentences = ends.searchsorted([hit.position for hit in hits], "right").tolist()
    for hit, at in zip(hits, sentences, strict=True):
        first = int(ends[at - 1]) if at else 0
        lemmas = [*map(corpus.lemmas.__getitem__, ids[first : ends[at]].tolist())]
        index = hit.position - first
        if not (span := _span(style, lines[at], lemmas, index, hit.length, corpus.language)):
            continue
        document = sources[documents[at]]
        tag = summary["tags"][tags[hit.position + hit.length - 1]] if len(tags) else None
        usage = Usage(
            hit.word,
            period,
            *span,
            f"{corpus.place_of(document.place)}:{numbers[at]}:{index + 1}:{hit.word}",
            document.name,
            document.date,
            document.year,
            tag.partition("\t")[0].strip("_") if tag else "",
            SourceColumns(document.columns),
        )
        stretch = (before + at) * _STRETCHES // total
        group = document.key if corpus.document_count >= ENOUGH_DOCUMENTS else stretch
        yield Occurrence(usage, group, tag, hit)


def _span(
    style: Style, line: bytes, lemmas: Sequence[str], index: int, length: int, language: str | None
) -> tuple[str, int, int] | None:
    """Returns the sentence's text, and the span in it of some lemmas from `index` on."""
    if style in ("raw", "aligned"):
        stored, text, spans = _tokenised(style, line)
        ends = spans[index][0], spans[index : index + length][-1][1]
        start, end = (len(as_written(stored[:at])) for at in ends)
        return text, start, end
    tokens = b" ".join(line.split()).decode().split(" ")
    first: int | None = index
    last: int | None = index + length - 1
    if style == "lemmas":
        tokens = [*map(bare, tokens)]
    else:
        first = last = alignment.token_index(tokens, lemmas, index, language)
        if length > 1:
            last = alignment.token_index(tokens, lemmas, index + length - 1, language)
    if first is None or last is None or last < first:
        return None
    start = sum(map(len, tokens[:first])) + first
    return " ".join(tokens), start, start + len(" ".join(tokens[first : last + 1]))


@lru_cache(maxsize=1)
def _tokenised(style: Style, line: bytes) -> tuple[str, str, list[tuple[int, int]]]:
    """Returns a stored line, its text and its tokens' spans. The next hit is often in it too."""
    stored = line.decode()
    if style == "raw":
        spans = [found.span() for found in words.token_pattern().finditer(stored)]
    else:
        spans = [x.span(1) for x in _STORED_TOKEN.finditer(stored) for _ in f".{x[2]}"]
    return stored, as_written(stored), spans
