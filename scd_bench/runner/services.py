"""The `Harness` that a method is given."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scd_bench.api import Array, Encoder, Parse, Task, Usage, Word
from scd_bench.corpus.drawing import sample_corpora
from scd_bench.corpus.tagging import Tagger
from scd_bench.data.sampling import Sampling
from scd_bench.errors import ScdBenchError
from scd_bench.progress import Progress
from scd_bench.registry.code import code_key
from scd_bench.registry.parts import Part
from scd_bench.runner.encoding import stored_vectors


@dataclass
class Services:
    task: Task
    reporter: Progress
    used: Mapping[tuple[str, str], Any] = field(default_factory=dict)
    """By kind and spec: an encoder's part, a recipe's training, a method's scores in each round."""
    tagger: Tagger | None = None
    tags: Mapping[Any, str] = field(default_factory=dict)
    turn: int = 0
    """0 for the real periods, then each round of the shuffled control."""

    def _declared(self, kind: str, spec: str) -> Any:
        if (kind, spec) not in self.used:
            raise ScdBenchError(f"the method's `uses` does not return {(kind, spec)}")
        return self.used[kind, spec]

    def vectors(self, encoder: str | Encoder, usages: Sequence[Usage]) -> Array:
        if isinstance(encoder, str):
            part = self._declared("encoder", encoder)
        else:
            part = Part(encoder, code_key(type(encoder)), None)
        return stored_vectors(part, usages, self.reporter).of(usages)

    def scores(self, method: str) -> Mapping[str, float]:
        return self._declared("method", method)[self.turn]

    def trained(self, recipe: str) -> Path:
        return self._declared("recipe", recipe).stored(self.reporter)

    def parses(self, usages: Sequence[Usage]) -> list[Parse]:
        if self.tagger is None:
            raise ScdBenchError('the method\'s `needs` does not include "parse"')
        return self.tagger.parses(usages, self.tags, self.reporter)

    def words(self, lemmas: Sequence[str], most: int) -> Mapping[str, Word]:
        how = Sampling(most, self.task.seed)
        return sample_corpora(self.task.corpora, lemmas, how, self.task.language).words()

    def progress(
        self, description: str, total: float
    ) -> AbstractContextManager[Callable[[float], None]]:
        return self.reporter.task(description, total)
