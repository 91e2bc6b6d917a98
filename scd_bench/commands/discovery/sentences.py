"""Samples the usages of thousands of words from as few sentences as will hold them.

An encoder reads a sentence once for all of its words, so the sentences are what costs time.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from scd_bench.api import Corpus, Labels
from scd_bench.corpora.locating import Hit, Occurrence, occurrences_at
from scd_bench.corpora.occurrences import sample_of
from scd_bench.corpora.sampling import Sample

_CANDIDATES_A_USAGE = 8
_MIXER = np.uint32(2654435761)


class SharedSampler:
    """Later draws prefer the sentences that earlier ones have taken."""

    def __init__(
        self, corpora: Sequence[Corpus], words: Sequence[str], most: int, seed: int
    ) -> None:
        """No draw may ask for more than `most` usages of a word in a period."""
        self._corpora = dict(enumerate(corpora, start=1))
        self._periods = [_Period(x, at, words, most, seed) for at, x in self._corpora.items()]

    def sample(self, words: Sequence[str], fewest: int, most: int) -> Sample:
        """Takes sentences until each word has `fewest` usages a period, and keeps up to `most`."""
        found = [each for period in self._periods for each in period.draw(words, fewest, most)]
        counts = {(word, at): x.count(word) for at, x in self._corpora.items() for word in words}
        return sample_of(found, counts, list(self._corpora.values()))


class _Period:
    def __init__(
        self, corpus: Corpus, period: int, words: Sequence[str], most: int, seed: int
    ) -> None:
        self._corpus, self._period = corpus, period
        self._taken = np.zeros(corpus.sentence_count, bool)
        wanted = [corpus.ids[word] for word in words]
        # Of a frequent word, only the first sentences in the random order are held in memory.
        kept_share = np.zeros(len(corpus.lemmas))
        counts = np.array(corpus.summary["counts"])[wanted]
        kept_share[wanted] = _CANDIDATES_A_USAGE * most / counts
        parts, before = [], 0
        for chunk in corpus.chunks:
            ids, ends = corpus.numbers(chunk, "ids"), corpus.numbers(chunk, "ends")
            sentences = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0).astype(int))
            ranks = _ranks(corpus.read(chunk, "text").split(b"\n"), seed)[sentences]
            at = np.flatnonzero(ranks < 2**32 * kept_share[ids])
            found = ids[at], ranks[at], before + sentences[at], np.full(len(at), chunk), at
            parts.append(np.array(found))
            before += len(ends)
        ids, ranks, *places = np.concatenate(parts, axis=1)
        order = np.lexsort((ranks, ids))
        self._ids = ids[order]
        self._sentences, self._chunks, self._positions = (x[order] for x in places)

    def draw(self, words: Sequence[str], fewest: int, most: int) -> list[Occurrence]:
        """The rarest words choose first, since their sentences hold many usages of the others."""
        rows = {word: self._rows(word) for word in words}
        for word in sorted(words, key=lambda word: (self._corpus.count(word), word)):
            own = self._sentences[rows[word]]
            is_taken = self._taken[own]
            self._taken[own[~is_taken][: max(0, fewest - is_taken.sum())]] = True
        hits: dict[int, list[Hit]] = {}
        for word, own in rows.items():
            for row in own[self._taken[self._sentences[own]]][:most].tolist():
                hit = Hit(word, int(self._positions[row]))
                hits.setdefault(int(self._chunks[row]), []).append(hit)
        found = (occurrences_at(self._corpus, at, hits[at], self._period) for at in sorted(hits))
        return [each for some in found for each in some]

    def _rows(self, word: str) -> Labels:
        number = self._corpus.ids[word]
        return np.arange(*self._ids.searchsorted([number, number + 1]))


def _ranks(lines: Sequence[bytes], seed: int) -> Labels:
    """A random order that follows the text, so that overlapping corpora reuse stored vectors."""
    start = zlib.crc32(str(seed).encode())
    return (np.array([zlib.crc32(line, start) for line in lines], np.uint32) * _MIXER).astype(int)
