"""The first look at a whole vocabulary, by a method that counts and by an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scd_bench.api import Array, CorpusMethod
from scd_bench.commands.discovery.corpora import CorpusPair
from scd_bench.commands.discovery.options import DiscoverOptions
from scd_bench.commands.discovery.sentences import shared_sample
from scd_bench.evaluation import permutation
from scd_bench.pipeline.outputs import as_array
from scd_bench.pipeline.parts import Part
from scd_bench.pipeline.pipeline import Setup


class Ranked(NamedTuple):
    word: str
    distance: float
    deviations: float


@dataclass(frozen=True)
class Ranking:
    pair: CorpusPair
    options: DiscoverOptions
    method: Part[CorpusMethod]
    setup: Setup | None
    """None where the method alone ranks the words."""

    @cached_property
    def vocabulary(self) -> list[str]:
        return self.pair.vocabulary(self.options.min_count)

    @cached_property
    def _by_method(self) -> list[Ranked]:
        scores = self.pair.scores(self.method, self.vocabulary)
        return _ordered(self.vocabulary, scores, self._deviations(self.vocabulary, scores))

    @cached_property
    def words(self) -> list[str]:
        """Those that the encoder ranks. Of too many, the method chooses."""
        return sorted(each.word for each in self._by_method[: self.options.max_words])

    @property
    def ranker(self) -> str:
        method = self.method.component.spec()
        return (
            f"{self.setup.parts['encoder'].component.name} and {method}" if self.setup else method
        )

    def ranked(self) -> list[Ranked]:
        """The encoder sees senses but reads few usages. The method counts all, so both are used."""
        if not self.setup:
            return self._by_method
        words, effects = self.words, self._encoded(self.setup)
        counted = {each.word: each.deviations for each in self._by_method}
        both = self._deviations(words, effects) + [counted[word] for word in words]
        return _ordered(words, effects, self._deviations(words, both))

    def _deviations(self, words: Sequence[str], scores: Array) -> Array:
        if self.options.frequency_correction:
            return permutation.z_scores_by_frequency(scores, self.pair.counts(words))
        return permutation.z_scores(scores)

    def _encoded(self, setup: Setup) -> Array:
        """Returns how much further apart each word's usages are across the periods than within."""
        pipeline = self.pair.pipeline
        sample = shared_sample(self.pair.task.corpora, self.words, self.options.seed)
        vectors = pipeline.vectors(setup.parts["encoder"], sample.usages, sample.usages)
        metric, effects = pipeline.metric(setup), dict.fromkeys(self.words, 0.0)
        for name, word in sample.words().items():
            rows = as_array(metric.project(vectors(word.usages)))
            earlier = np.arange(len(rows)) < len(word.old)
            documents = np.array([sample.groups[usage] for usage in word.usages])
            test = permutation.PeriodTest(metric.pairwise(rows, rows), earlier, documents, 0)
            effects[name] = test.effect
        return np.array(list(effects.values()))


def _ordered(words: Sequence[str], scores: Array, deviations: Array) -> list[Ranked]:
    found = map(Ranked, words, scores.tolist(), deviations.tolist(), strict=True)
    return sorted(found, key=lambda each: -each.deviations)
