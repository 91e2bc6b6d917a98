"""Turns a batch of pieces into a chunk of the store. This is the part that workers do."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np

from scd_bench.corpus import words
from scd_bench.corpus.pieces import Piece
from scd_bench.errors import InputError
from scd_bench.store.corpus import Chunk, Numbers, Style

_NAME_TAGS = {"PROPN", "SP", "NP", "NPS", "NPR", "NE", "NNP", "NNPS", "PM"}
_ENTITY = re.compile(r"(?i)\b(?:NER?|name)=(?!O\b)(?!\S*(?:DATE|TIME|CARDINAL|ORDINAL|MONEY))")
_STRUCTURE = re.compile(r"</?[A-Za-z][^\t]*>")


class Sentences(NamedTuple):
    texts: Sequence[bytes]
    lemmas: Sequence[Sequence[Any]]
    tags: Sequence[Sequence[str]]


def parse(
    numbered: tuple[int, Sequence[Piece]], language: str | None, part: tuple[int, int] | None
) -> Chunk:
    number, batch = numbered
    style, read, lemma_of = _reader(batch[0], language)
    found, draw = [read(piece) for piece in batch], random.Random(number)
    if part:
        found = [_share(sentences, part, draw) for sentences in found]
    lines = [lemmas for sentences in found for lemmas in sentences.lemmas]
    forms, ids = _numbered(chain.from_iterable(lines))
    return Chunk(
        style,
        [lemma_of(form) for form in forms],
        ids,
        np.cumsum([len(line) for line in lines], dtype=np.uint32),
        np.repeat([piece.document for piece in batch], [len(each.texts) for each in found]),
        b"\n".join(text for sentences in found for text in sentences.texts),
        *_numbered(tag for sentences in found for tags in sentences.tags for tag in tags),
    )


def _numbered(items: Iterable[Any]) -> tuple[list[Any], Numbers]:
    numbers: dict[Any, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, items), np.uint32)
    return list(numbers), ids


def _share(sentences: Sentences, part: tuple[int, int], draw: random.Random) -> Sentences:
    kept = [at for at in range(len(sentences.texts)) if draw.randrange(part[1]) == part[0] - 1]
    columns: Iterable[Any] = sentences
    return Sentences(*([column[at] for at in kept] if column else [] for column in columns))


def _reader(
    piece: Piece, language: str | None
) -> tuple[Style, Callable[[Piece], Sentences], Callable[[Any], str]]:
    if piece.format == "raw":
        return "raw", lambda piece: _raw(piece, language), lambda x: words.lemma(x, language)
    if piece.format == "lemmas":
        style: Style = "lemmas" if piece.tokens is None else "unaligned"
        return style, _lemma_lines, lambda x: unicodedata.normalize("NFC", x.decode())
    return "aligned", _columns, lambda x: unicodedata.normalize("NFC", x)


def _raw(piece: Piece, language: str | None) -> Sentences:
    text = piece.decoded(piece.content)
    if text.count("\0") > len(text) / 4:  # as in UTF-16, which often decodes
        raise InputError.at(piece.path, piece.line, "not UTF-8 text; save it as UTF-8")
    found = list(words.sentences(text.replace("\0", " "), language))
    tokens = [[match[0] for match in words.token_pattern().finditer(x)] for x in found]
    return Sentences([sentence.encode() for sentence in found], tokens, [])


def _lemma_lines(piece: Piece) -> Sentences:
    """They stay bytes, which split several times faster."""
    for content in (piece.content, piece.tokens or b""):
        piece.decoded(content)
    lines = piece.content.splitlines()
    texts = lines if piece.tokens is None else piece.tokens.split(b"\n")
    kept = [(text, line.split()) for line, text in zip(lines, texts, strict=False) if line.strip()]
    return Sentences([text for text, _ in kept], [lemmas for _, lemmas in kept], [])


def _columns(piece: Piece) -> Sentences:
    found = list(_token_rows(piece))
    return Sentences(
        [" ".join(row[0] for row in rows).encode() for rows in found],
        *([[row[at] for row in rows] for rows in found] for at in (1, 2)),
    )


def _token_rows(piece: Piece) -> Iterator[list[tuple[str, str, str]]]:
    """Each sentence's forms, lemmas and tags."""
    rows: list[tuple[str, str, str]] = []
    conllu = piece.format == "conllu"
    lines = re.split(r"\r\n|\r|\n", piece.decoded(piece.content))
    for number, line in enumerate([*lines, ""], start=piece.line):
        cells = line.split("\t") if "\t" in line else line.split()
        if not line.strip() or (line.startswith("<") and _STRUCTURE.fullmatch(line.strip())):
            if rows and line.strip() != "<g/>":
                yield rows
                rows = []
        elif line.startswith("#") and (conllu or cells[:1] != cells[2:3]):
            continue
        elif len(cells) < (10 if conllu else 3):
            wanted = "CoNLL-U's ten columns" if conllu else "a token, its tag and its lemma"
            raise InputError.at(piece.path, number, f"expected {wanted}, found {len(cells)}")
        elif not conllu:
            rows += _token(cells[0], cells[2], cells[1], "_", "_", "")
        elif cells[0].isdigit():  # not a range such as 1-2, nor an empty node
            rows += _token(cells[1], cells[2], cells[3], cells[5], cells[7], cells[9])


def _token(
    form: str, lemma: str, pos: str, features: str, relation: str, misc: str
) -> list[tuple[str, str, str]]:
    form, lemma = "_".join(form.split()), "_".join(lemma.split())
    is_name = pos in _NAME_TAGS or bool(_ENTITY.search(misc))
    lemma = form if lemma in ("", "_", "<unknown>") else lemma
    return [(form, lemma, f"{pos}\t{features}\t{relation}\t{is_name:d}")] if form else []
