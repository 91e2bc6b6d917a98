"""Usages drawn from two corpora in SemEval's layout, in one pass for all targets."""

import gzip
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from scd_bench.api import Usage, files_digest, remember
from scd_bench.data import alignment, sampling
from scd_bench.data.sampling import Reservoir, Sample, Sampling
from scd_bench.errors import InputError, some

CORPUS_FILES = ("corpus1/lemma/*.txt*", "corpus2/lemma/*.txt*")
DEFAULT_USAGES = 200

Occurrence = tuple[Path, int, bytes, bytes | None, int]
"""The lemma file, the line's number, its lemmas, its tokens, and which lemma is the target."""


def is_corpus_folder(folder: Path) -> bool:
    return all((folder / f"corpus{period}").is_dir() for period in (1, 2))


def read_corpora(
    folder: Path, targets: Sequence[str], how: Sampling, language: str | None
) -> Sample:
    """The scan is remembered, so the corpora are read again only when something has changed."""
    files = [_files(folder / f"corpus{period}") for period in (1, 2)]
    code = [Path(str(name)) for name in (__file__, alignment.__file__, sampling.__file__)]
    scans = [
        remember(
            lambda period=period, pairs=pairs: _scan(pairs, period, targets, how, language),  # type: ignore[misc]
            corpus=[files_digest(filter(None, pair)) for pair in pairs],
            reader=files_digest(code),
            scan=[period, sorted(targets), how.most, how.seed, language],
        )
        for period, pairs in enumerate(files, start=1)
    ]
    notes = []
    if any(tokens is None for pairs in files for _, tokens in pairs):
        notes.append("The corpora have no token files, so the usages are lemmatised text.")
    if lost := Counter(scans[0]["lost"]) + Counter(scans[1]["lost"]):
        notes.append(
            f"{lost.total()} sampled usages are left out, as their token lines hold nothing like "
            f"the lemma: {some(f'{word} ({count})' for word, count in lost.most_common())}."
        )
    return Sample(
        [Usage(*usage) for scan in scans for usage in scan["usages"]],
        {(w, p): n for p, scan in enumerate(scans, start=1) for w, n in scan["counts"].items()},
        (scans[0]["size"], scans[1]["size"]),
        tuple(notes),
    )


def _files(corpus: Path) -> list[tuple[Path, Path | None]]:
    def texts(folder: Path) -> list[Path]:
        paths = [path for path in folder.glob("[!.]*") if path.name.endswith((".txt", ".gz"))]
        unpacked = {f"{path}.gz" for path in paths}  # the same text twice
        return sorted(path for path in paths if str(path) not in unpacked)

    lemmas, tokens = texts(corpus / "lemma") or texts(corpus), texts(corpus / "token")
    if not lemmas:
        raise InputError(f"{corpus / 'lemma'} has no .txt or .txt.gz files")
    if tokens and len(tokens) != len(lemmas):
        raise InputError(f"{corpus} has {len(lemmas)} lemma files but {len(tokens)} token files")
    return list(zip_longest(lemmas, tokens))


def _lines(path: Path) -> Iterator[bytes]:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield from file.readline().removeprefix(b"\xef\xbb\xbf").splitlines()
            while block := file.read(1 << 20):
                yield from (block + file.readline()).splitlines()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read: {error}") from error


def _scan(
    files: Sequence[tuple[Path, Path | None]],
    period: int,
    targets: Sequence[str],
    how: Sampling,
    language: str | None,
) -> dict[str, Any]:
    reservoirs = {word: Reservoir[Occurrence](how, word, period) for word in targets}
    # Lines stay bytes, and only the sampled ones are decoded and aligned.
    spellings = {
        unicodedata.normalize(form, word).encode(): reservoirs[word]
        for word in targets
        for form in ("NFC", "NFD")
    }
    wanted, size = frozenset(spellings), 0
    for lemma_file, token_file in files:
        lines = zip_longest(_lines(lemma_file), _lines(token_file) if token_file else ())
        for number, (lemma_line, token_line) in enumerate(lines, start=1):
            if lemma_line is None or (token_line is None and token_file):
                if lemma_line or token_line:
                    problem = f"it and {token_file} differ in length; one ends here"
                    raise InputError.at(lemma_file, number, problem)
                continue
            lemmas = lemma_line.split()
            size += len(lemmas)
            if not wanted.isdisjoint(lemmas):
                for index, lemma in enumerate(lemmas):
                    if lemma in wanted:
                        spellings[lemma].offer((lemma_file, number, lemma_line, token_line, index))
    found = [
        (word, _usage(word, period, occurrence, language))
        for word, reservoir in reservoirs.items()
        for occurrence in reservoir.items()
    ]
    return {
        "usages": [usage for _, usage in found if usage],
        "lost": Counter(word for word, usage in found if not usage),
        "counts": {word: reservoir.seen for word, reservoir in reservoirs.items()},
        "size": size,
    }


def _usage(word: str, period: int, occurrence: Occurrence, language: str | None) -> Usage | None:
    path, number, lemma_line, token_line, index = occurrence
    try:
        lemmas = [lemma.decode() for lemma in lemma_line.split()]
        tokens = [token.decode() for token in (token_line or b"").split()]
    except UnicodeDecodeError as error:
        raise InputError.at(path, number, "it or its token line is not UTF-8 text") from error
    if token_line is None:
        tokens = [alignment.bare(lemma) or lemma for lemma in lemmas]
    at = alignment.token_index(tokens, lemmas, index, language)
    if at is None:
        return None
    start = sum(len(token) + 1 for token in tokens[:at])
    return Usage(word, period, " ".join(tokens), start, start + len(tokens[at]))
