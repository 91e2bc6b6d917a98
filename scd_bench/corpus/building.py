"""Reads a corpus into the cache, unless it is there."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from scd_bench.corpus import pieces
from scd_bench.corpus.files import files_of
from scd_bench.corpus.parsing import parse
from scd_bench.corpus.places import Place, Places
from scd_bench.corpus.words import has_dictionary, is_unsegmented
from scd_bench.errors import InputError
from scd_bench.executor import spread
from scd_bench.identity import identity
from scd_bench.progress import Progress
from scd_bench.store.corpus import FORMAT_VERSION, Chunk, Corpus, write_corpus
from scd_bench.store.files import entry_path
from scd_bench.store.memo import files_digest

_READERS = ("dated", "files", "parsing", "pieces", "words")
_USUAL_COMPRESSION = 3
_WORTH_PROCESSES_BYTES = 4_000_000


def corpus_pair(places: Places, language: str | None, progress: Progress) -> tuple[Corpus, Corpus]:
    old, new = (corpus_at(place, language, progress) for place in places)
    return old, new


def corpus_at(place: Place, language: str | None, progress: Progress) -> Corpus:
    files = files_of(place)
    raw = any(file.format in ("raw", "table", "jsonl") for file in files)
    key = identity(
        format_version=FORMAT_VERSION,
        files=[[f.format, files_digest(filter(None, (f.path, f.tokens)))] for f in files],
        choice=[place.years, place.part],
        raw=raw and [language, version("simplemma"), version("sentencex")],
        reader=_reader_code(),
    )
    corpus = Corpus(place.name, key, entry_path("corpora", key).absolute())

    def chunks() -> Iterator[Chunk]:
        size = sum(_unpacked_size(file.path) for file in files)
        work = partial(parse, language=language, part=place.part)
        with progress.task(f"Reading {place.name}", size // pieces.BATCH_BYTES + 1) as advance:
            batches = enumerate(pieces.batches(files, place))
            for chunk in spread(work, batches, processes=size > _WORTH_PROCESSES_BYTES):
                advance(1)
                if len(chunk.ends):
                    yield chunk

    if not corpus.is_stored():
        with FileLock(f"{corpus.path}.lock"):  # another run may be reading the same files
            if not corpus.is_stored():
                write_corpus(corpus.path, chunks())
    if not corpus.size:
        raise InputError(f"{place.name} holds no text{' of those years' if place.years else ''}")
    if raw and is_unsegmented(corpus.counts):
        raise InputError(
            f"{place.name} has no spaces between its words; segment it first, or give it as CoNLL-U"
        )
    return corpus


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
