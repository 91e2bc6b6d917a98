"""Reads a corpus into the cache, unless it is there."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from scd_bench.corpus import pieces
from scd_bench.corpus.files import File, files_of
from scd_bench.corpus.parsing import parse
from scd_bench.corpus.places import Place, Places
from scd_bench.corpus.shares import share_of
from scd_bench.corpus.words import has_dictionary, is_unsegmented
from scd_bench.errors import InputError
from scd_bench.executor import meanwhile, on_cluster, spread
from scd_bench.identity import identity
from scd_bench.progress import Progress
from scd_bench.store.corpus import FORMAT_VERSION, Chunk, Corpus, write_corpus
from scd_bench.store.files import entry_path
from scd_bench.store.memo import files_digest

_READERS = ("dated", "files", "numbering", "parsing", "pieces", "shares", "words")
_USUAL_COMPRESSION = 3
_WORTH_PROCESSES_BYTES = 4_000_000


def corpus_pair(places: Places, language: str | None, progress: Progress) -> tuple[Corpus, Corpus]:
    old, new = (corpus_at(place, language, progress) for place in places)
    return old, new


def corpus_at(place: Place, language: str | None, progress: Progress) -> Corpus:
    files = files_of(place)
    raw = any(file.format in ("raw", "table", "jsonl") for file in files)
    corpus = _stored(
        replace(place, part=None).name,
        _read(files, place, language, progress),
        files=[[f.format, files_digest(filter(None, (f.path, f.tokens)))] for f in files],
        years=place.years,
        raw=raw and [language, version("simplemma"), version("sentencex")],
    )
    if place.part:
        chunks = share_of(corpus, *place.part)
        corpus = _stored(place.name, chunks, whole=corpus.key, part=place.part)
    if not corpus.size:
        raise InputError(f"{place.name} holds no text{' of those years' if place.years else ''}")
    if raw and is_unsegmented(corpus.counts):
        raise InputError(
            f"{place.name} has no spaces between its words; segment it first, or give it as CoNLL-U"
        )
    return corpus


def _stored(name: str, chunks: Iterator[Chunk], **ingredients: object) -> Corpus:
    key = identity(format_version=FORMAT_VERSION, reader=_reader_code(), **ingredients)
    corpus = Corpus(name, key, entry_path("corpora", key).absolute())
    if not corpus.is_stored():
        with FileLock(f"{corpus.path}.lock"):  # another run may be reading the same files
            if not corpus.is_stored():
                write_corpus(corpus.path, (chunk for chunk in chunks if len(chunk.ends)))
    return corpus


def _read(
    files: Sequence[File], place: Place, language: str | None, progress: Progress
) -> Iterator[Chunk]:
    size = sum(_unpacked_size(file.path) for file in files)
    # Lemma lines are numbered about as fast as they could be sent to another process.
    slow = size > _WORTH_PROCESSES_BYTES and files[0].format != "lemmas"
    apply = spread if slow or on_cluster() else meanwhile
    with progress.task(f"Reading {place.name}", size // pieces.BATCH_BYTES + 1) as advance:
        for chunk in apply(partial(parse, language=language), pieces.batches(files, place)):
            advance(1)
            yield chunk


def reading_notes(corpora: Sequence[Corpus], language: str | None) -> list[str]:
    styles = {style for corpus in corpora for style in corpus.styles}
    notes = []
    if "lemmas" in styles:
        notes.append("The corpora have no token files, so the usages are lemmatised text.")
    if "raw" in styles and not has_dictionary(language):
        why = f"there is no lemmatiser for '{language}'" if language else "--language is not given"
        notes.append(f"Each word form counts as a word of its own, as {why}.")
    return notes


def _unpacked_size(path: Path) -> int:
    return path.stat().st_size * (_USUAL_COMPRESSION if path.suffix == ".gz" else 1)


@cache
def _reader_code() -> str:
    return files_digest(Path(__file__).with_name(f"{name}.py") for name in _READERS)
