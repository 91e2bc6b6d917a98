"""Samples the usages of thousands of words from as few sentences as will hold them.

An encoder reads a sentence once for all of its words, so the sentences are what costs time.
"""

import zlib
from collections.abc import Sequence
from operator import attrgetter

import numpy as np

from scd_bench.api import Corpus, Labels
from scd_bench.corpora.locating import Hit, Occurrence, occurrences_at
from scd_bench.corpora.occurrences import sample_of
from scd_bench.corpora.sampling import Sample

_FEWEST_USAGES, _MOST_USAGES, _CANDIDATES = 10, 40, 1000
_MIXER = np.uint32(2654435761)


def shared_sample(corpora: Sequence[Corpus], words: Sequence[str], seed: int) -> Sample:
    """Takes sentences until each word has a few usages a period, and keeps others that they hold.

    The sample leans towards long sentences. It is good for a first ranking, but not for a test.
    """
    periods = dict(enumerate(corpora, start=1))
    found = [each for at, x in periods.items() for each in _drawn(x, at, words, seed)]
    counts = {(word, at): x.count(word) for at, x in periods.items() for word in words}
    return sample_of(found, counts, corpora)


def _drawn(corpus: Corpus, period: int, words: Sequence[str], seed: int) -> list[Occurrence]:
    """The rarest words choose first, since their sentences hold many usages of the others."""
    ids, sentences, chunks, positions = _candidates(corpus, words, seed)
    numbers = {word: corpus.ids[word] for word in words}
    rows = {word: np.arange(*ids.searchsorted([x, x + 1])) for word, x in numbers.items()}
    taken = np.zeros(corpus.sentence_count, bool)
    for word in sorted(words, key=lambda word: (corpus.count(word), word)):
        own = sentences[rows[word]]
        taken[own[~taken[own]][: max(0, _FEWEST_USAGES - taken[own].sum())]] = True
    hits: dict[int, list[Hit]] = {}
    for word, own in rows.items():
        for row in own[taken[sentences[own]]][:_MOST_USAGES].tolist():
            hits.setdefault(int(chunks[row]), []).append(Hit(word, int(positions[row])))
    in_order = ((at, sorted(hits[at], key=attrgetter("position"))) for at in sorted(hits))
    return [each for at, own in in_order for each in occurrences_at(corpus, at, own, period)]


def _candidates(corpus: Corpus, words: Sequence[str], seed: int) -> list[Labels]:
    """Returns the word, sentence, chunk and position of occurrences, by word and then at random."""
    wanted = [corpus.ids[word] for word in words]
    # Of a frequent word, only the first sentences in the random order are held in memory.
    kept_share = np.zeros(len(corpus.lemmas))
    kept_share[wanted] = _CANDIDATES / np.array(corpus.summary["counts"])[wanted]
    parts: list[Labels] = []
    before = 0
    for chunk in corpus.chunks:
        ids, ends = corpus.numbers(chunk, "ids"), corpus.numbers(chunk, "ends")
        sentences = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0).astype(int))
        ranks = _ranks(corpus.read(chunk, "text").split(b"\n"), seed)[sentences]
        at = np.flatnonzero(ranks < 2**32 * kept_share[ids])
        chunks = np.full(len(at), chunk)
        parts.append(np.stack([ranks[at], ids[at], before + sentences[at], chunks, at]))
        before += len(ends)
    ranks, ids, *places = np.concatenate(parts, axis=1)
    order = np.lexsort((ranks, ids))
    return [column[order] for column in (ids, *places)]


def _ranks(lines: Sequence[bytes], seed: int) -> Labels:
    """A random order that follows the text, so that overlapping corpora reuse stored vectors."""
    start = zlib.crc32(str(seed).encode())
    return (np.array([zlib.crc32(line, start) for line in lines], np.uint32) * _MIXER).astype(int)
