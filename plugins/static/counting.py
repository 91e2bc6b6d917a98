"""SemEval's count baseline."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from scd_bench.api import Corpus, CorpusMethod, Task


class Count(CorpusMethod):
    """The cosine distance between a word's counts of the context words that both periods have."""

    name = "count"
    citation = """@inproceedings{schlechtweg2019wind,
  author = {Schlechtweg, Dominik and H{\\"a}tty, Anna and Del Tredici, Marco and
            Schulte im Walde, Sabine},
  title = {A Wind of Change: Detecting and Evaluating Lexical Semantic Change across Times and
           Domains},
  booktitle = {Proceedings of ACL},
  year = {2019}
}"""
    window: Annotated[int, Field(ge=1, le=100)] = 10

    def score_words(self, task: Task, words: Sequence[str]) -> dict[str, float]:
        from sklearn.preprocessing import normalize

        contexts = [lemma for lemma in task.corpora[0].counts if lemma in task.corpora[1].counts]
        old, new = (
            normalize(self._counted(corpus, words)[:, [corpus.ids[x] for x in contexts]])
            for corpus in task.corpora
        )
        return dict(zip(words, (1 - old.multiply(new).sum(1)).tolist(), strict=True))

    def _counted(self, corpus: Corpus, words: Sequence[str]) -> Any:
        """A sparse row for each word, with a column for each lemma."""
        from scipy.sparse import coo_array, csr_array

        own = [corpus.ids[corpus.spelling(word)] for word in words]
        shape = (len(corpus.lemmas),) * 2
        wanted = np.isin(np.arange(shape[0]), own)
        offsets = np.delete(np.arange(-self.window, self.window + 1), self.window)
        total = csr_array(shape)
        for ids, ends in corpus.blocks():
            centres = np.flatnonzero(wanted[ids])
            sentences = ends.searchsorted(centres, "right")
            around = centres[:, None] + offsets
            inside = (around >= np.append(0, ends)[sentences, None]) & (
                around < ends[sentences, None]
            )
            pairs = np.repeat(ids[centres], inside.sum(1)), ids[around[inside]]
            total += coo_array((np.ones(len(pairs[0])), pairs), shape).tocsr()
        return total[own]
