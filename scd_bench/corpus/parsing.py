"""Turns a batch of pieces into a chunk of the store. This is the part that workers do."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, compress, count
from typing import Any, NamedTuple

import numpy as np

from scd_bench.corpus import words
from scd_bench.corpus.pieces import Piece
from scd_bench.errors import InputError
from scd_bench.store.corpus import Chunk, Numbers, Style

_BEGIN = b"\xff"  # no UTF-8 text holds it
_NAME_TAGS = {"PROPN", "SP", "NP", "NPS", "NPR", "NE", "NNP", "NNPS", "PM"}
_ENTITY = re.compile(r"(?i)\b(?:NER?|name)=(?!O\b)(?!\S*(?:DATE|TIME|CARDINAL|ORDINAL|MONEY))")
_STRUCTURE = re.compile(r"</?[A-Za-z][^\t]*>")


class Sentences(NamedTuple):
    """Flat lists, since one list for each sentence would double the time."""

    texts: Sequence[bytes]
    forms: Sequence[Any]
    """With `_BEGIN` before each sentence."""
    tags: Sequence[str] = ()


def parse(
    numbered: tuple[int, Sequence[Piece]], language: str | None, part: tuple[int, int] | None
) -> Chunk:
    number, batch = numbered
    style, read, lemmas_of = _reader(batch[0], language)
    found = [read(piece) for piece in batch]
    forms, ids = _numbered(chain.from_iterable(each.forms for each in found))
    tag_names, tags = _numbered(chain.from_iterable(each.tags for each in found))
    lengths = np.diff(np.flatnonzero(ids == 0), append=len(ids)) - 1
    kept = lengths > 0
    if part:
        draw = random.Random(number)
        kept[kept] = [draw.randrange(part[1]) == part[0] - 1 for _ in range(kept.sum())]
    inside = np.repeat(kept, lengths)
    forms, ids = forms[1:], ids[ids > 0][inside] - 1
    if part:  # it has only some of the forms
        used, ids = _numbered(ids.tolist())
        forms = [forms[at] for at in used]
    return Chunk(
        style,
        lemmas_of(forms),
        ids,
        lengths[kept].cumsum(dtype=np.uint32),
        np.repeat([piece.document for piece in batch], [len(each.texts) for each in found])[kept],
        b"\n".join(compress(chain.from_iterable(each.texts for each in found), kept.tolist())),
        tag_names,
        tags[inside] if tag_names else tags,
    )


def _numbered(items: Iterable[Any]) -> tuple[list[Any], Numbers]:
    numbers: dict[Any, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(numbers.__getitem__, items), np.uint32)
    return list(numbers), ids


def _reader(
    piece: Piece, language: str | None
) -> tuple[Style, Callable[[Piece], Sentences], Callable[[list[Any]], list[str]]]:
    if piece.format == "raw":
        return "raw", lambda x: _raw(x, language), lambda x: [words.lemma(f, language) for f in x]
    if piece.format == "lemmas":
        style: Style = "lemmas" if piece.tokens is None else "unaligned"
        return style, _lemma_lines, lambda forms: _composed(b"\n".join(forms).decode())
    return "aligned", _columns, lambda forms: _composed("\n".join(forms))


def _composed(lines: str) -> list[str]:
    return unicodedata.normalize("NFC", lines).split("\n")


def _raw(piece: Piece, language: str | None) -> Sentences:
    text = piece.decoded(piece.content)
    if text.count("\0") > len(text) / 4:  # as in UTF-16, which often decodes
        raise InputError.at(piece.path, piece.line, "not UTF-8 text; save it as UTF-8")
    found = list(words.sentences(text.replace("\0", " "), language))
    forms: list[str | bytes] = []
    for sentence in found:
        forms += [_BEGIN, *(match[0] for match in words.token_pattern().finditer(sentence))]
    return Sentences([sentence.encode() for sentence in found], forms)


def _lemma_lines(piece: Piece) -> Sentences:
    """They stay bytes, which split several times faster."""
    for content in (piece.content, piece.tokens or b""):
        piece.decoded(content)
    lines = piece.content.splitlines()
    texts = lines if piece.tokens is None else piece.tokens.split(b"\n")
    lines = lines[: len(texts)]  # any others are blank
    return Sentences(texts[: len(lines)], (b" " + _BEGIN + b" ").join([b"", *lines]).split())


def _columns(piece: Piece) -> Sentences:
    found = list(_token_rows(piece))
    return Sentences(
        [" ".join(row[0] for row in rows).encode() for rows in found],
        [lemma for rows in found for lemma in (_BEGIN, *(row[1] for row in rows))],
        [row[2] for rows in found for row in rows],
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
