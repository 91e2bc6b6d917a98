"""A word in a period as the mean of its context words' vectors, which both periods share.

Nothing is trained for one period alone, so there is no alignment, and little noise even in a
small corpus.
"""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import Field

from scd_bench.api import Array, Corpus, CorpusMethod, NotApplicableError, Task, unit_rows

from .windows import distinct_lemmas, nearby

_USUAL_COUNT, _FEWEST_CONTEXTS = 10, 100
_SMOOTHING = 0.75
_FREQUENT = 1e-3


class ContextMean(CorpusMethod):
    """The cosine distance between the periods' weighted means of context word vectors."""

    name = "context-mean"
    citation = """@inproceedings{arora2017simple,
  author = {Arora, Sanjeev and Liang, Yingyu and Ma, Tengyu},
  title = {A Simple but Tough-to-Beat Baseline for Sentence Embeddings},
  booktitle = {Proceedings of ICLR},
  year = {2017}
}"""
    window: Annotated[int, Field(ge=1, le=100)] = 5
    dimensions: Annotated[int, Field(ge=2, le=1000)] = 100
    contexts: Annotated[int, Field(ge=2, le=20_000)] = 5000
    """How many of the most frequent shared words count as context."""

    def score_words(self, task: Task, words: Sequence[str]) -> dict[str, float]:
        contexts, vectors = self._context_vectors(task)
        old, new = (self._means(corpus, words, contexts, vectors) for corpus in task.corpora)
        return dict(zip(words, (1 - (old * new).sum(1)).clip(0).tolist(), strict=True))

    def neighbours(self, task: Task, words: Sequence[str], count: int) -> list[list[list[str]]]:
        """The words whose contexts in both periods are most like the word's in one."""
        contexts, vectors = self._context_vectors(task)
        means = [self._means(x, [*words, *contexts], contexts, vectors) for x in task.corpora]
        others, found = unit_rows(sum(each[len(words) :] for each in means)), []  # type: ignore[arg-type]
        for corpus, rows in zip(task.corpora, means, strict=True):
            orders = np.argsort(-rows[: len(words)] @ others.T)[:, : count + 1]
            nearest = zip(map(corpus.spelling, words), orders, strict=True)
            found.append(
                [
                    [contexts[at] for at in order if contexts[at] != own][:count]
                    for own, order in nearest
                ]
            )
        return found

    def _context_vectors(self, task: Task) -> tuple[list[str], Array]:
        """From the SVD of their positive PMI over both periods; frequent words weigh less."""
        from scipy.sparse import coo_array
        from sklearn.utils.extmath import randomized_svd

        old, new = (corpus.counts for corpus in task.corpora)
        least = {word: min(count, new[word]) for word, count in old.items() if word in new}
        ranked = sorted(least, key=lambda word: (-least[word], word))[: self.contexts]
        words = [
            x for at, x in enumerate(ranked) if at < _FEWEST_CONTEXTS or least[x] >= _USUAL_COUNT
        ]
        counts = np.zeros(len(words) ** 2, np.int32 if sum(task.sizes) < 1e9 else np.int64)
        for corpus in task.corpora:
            for rows, columns in nearby(corpus, words, words, self.window):
                np.add.at(counts, rows * len(words) + columns, counts.dtype.type(1))
        if not counts.any():
            raise NotApplicableError("the corpora have too few words in common")
        pairs = coo_array(counts.reshape(len(words), -1))
        totals = pairs.sum(1).astype(float)
        smoothed = totals**_SMOOTHING / (totals**_SMOOTHING).sum()
        information = np.log(pairs.data / totals[pairs.row] / smoothed[pairs.col]).clip(0)
        matrix = coo_array((information.astype(np.float32), pairs.coords), pairs.shape).tocsr()
        matrix.eliminate_zeros()
        left, lengths, _ = randomized_svd(
            matrix, min(self.dimensions, len(words)), random_state=task.seed
        )
        shares = np.array([old[word] + new[word] for word in words], float)
        vectors, shares = unit_rows(left * np.sqrt(lengths)), shares / shares.sum()
        return words, (vectors - shares @ vectors) * (_FREQUENT / (_FREQUENT + shares))[:, None]

    def _means(
        self, corpus: Corpus, words: Sequence[str], contexts: Sequence[str], vectors: Array
    ) -> Array:
        from scipy.sparse import coo_array

        lemmas, places = distinct_lemmas(corpus, words)
        sums, narrow = np.zeros((len(lemmas), vectors.shape[1])), vectors.astype(np.float32)
        for rows, columns in nearby(corpus, lemmas, contexts, self.window):
            present = np.bincount(rows, minlength=len(lemmas)) > 0
            pairs = np.ones(len(rows), np.float32), ((present.cumsum() - 1)[rows], columns)
            sums[present] += coo_array(pairs, (present.sum(), len(contexts))) @ narrow
        return unit_rows(sums)[places]
