"""The base classes of everything a plugin can register."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, dataclass_transform

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scd_bench.api.types import Adaptation, PairVectors, Task, TrainingJob, Usage
from scd_bench.arrays import Array

_BLOCK_ENTRIES = 4_000_000
_PAIRED_ROWS = 32


@dataclass_transform(kw_only_default=True, eq_default=False)
class Component:
    """A light description: annotated attributes are its parameters.

    Import and load nothing heavy until a method that needs it is called.
    """

    kind: ClassVar[str]
    name: ClassVar[str]
    version: ClassVar[str] = ""
    citation: ClassVar[str] = ""
    """BibTeX."""
    requires: ClassVar[Mapping[str, str]] = {}
    """Optional modules, each with the pip requirement that provides it."""
    needs: ClassVar[Sequence[str]] = ()
    """What a dataset must offer: "frequencies", a "corpus" or a "parse"."""
    trained_on: ClassVar[Sequence[str]] = ()
    """Names of the datasets, or groups, that it has learned from."""
    default: ClassVar[bool] = False
    """Whether it is used where a run leaves its axis out."""

    def __init_subclass__(cls) -> None:
        # `name: str = "x"` describes the class, as `name = "x"` does; it is not a parameter.
        for described in cls.__annotations__.keys() & Component.__annotations__.keys():
            cls.__annotations__[described] = ClassVar
        dataclasses.dataclass(cls, kw_only=True, eq=False)

    @classmethod
    def defaults(cls) -> dict[str, Any]:
        fields = dataclasses.fields(cls)  # type: ignore[arg-type]
        return {field.name: field.default for field in fields}

    @classmethod
    def required(cls) -> list[str]:
        """The parameters that have no default."""
        fields = dataclasses.fields(cls)  # type: ignore[arg-type]
        return [field.name for field in fields if field.default is field.default_factory]

    def parameters(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in self.defaults()}

    def settings(self) -> dict[str, str]:
        """The parameters that differ from their defaults, as they are typed."""
        defaults = self.defaults()
        return {
            key: str(value).lower() if isinstance(value, bool) else str(value)
            for key, value in self.parameters().items()
            if repr(value) != repr(defaults[key])
        }

    def spec(self) -> str:
        """The text that names this component on the command line."""
        settings = ",".join(f"{key}={value}" for key, value in self.settings().items())
        return f"{self.name}:{settings}" if settings else self.name

    def title(self) -> str:
        """A name for tables, where `spec` may be too long."""
        return self.spec()

    def learned_from(self) -> Sequence[str]:
        """`trained_on`; override it where that depends on the parameters."""
        return self.trained_on

    def resolve(self) -> Mapping[str, str]:
        """Whatever else decides the output, such as a model's revision; it enters the identity.

        A key that names a parameter gives its resolved value.
        Called before any work starts, so be quick. Raise `UnavailableError` for what is missing.
        """
        return {}


class Encoder(Component, ABC):
    """Turns usages into rows of numbers."""

    kind = "encoder"
    standardise: bool = False
    """Applied by the harness: zero mean and unit variance a dimension, over the whole dataset."""

    @abstractmethod
    def encode(self, usages: Sequence[Usage]) -> ArrayLike:
        """One row a usage, in order. A row must not depend on the other usages."""


class Metric(Component, ABC):
    """A distance between rows."""

    kind = "metric"

    @abstractmethod
    def pairwise(self, a: Array, b: Array) -> Array:
        """The distance of each row of `a` to each row of `b`."""

    def project(self, rows: Array) -> Array:
        """Applied once to each word's rows, before any aggregator or distance sees them."""
        return rows

    def paired(self, a: Array, b: Array) -> Array:
        """The distance of each row of `a` to the same row of `b`."""
        blocks = (slice(start, start + _PAIRED_ROWS) for start in range(0, len(a), _PAIRED_ROWS))
        return np.concatenate([self.pairwise(a[rows], b[rows]).diagonal() for rows in blocks])

    def mean_distance(self, a: Array, b: Array) -> float:
        """The mean of `pairwise`, in bounded memory. Override it where there is a shortcut."""
        step = max(1, _BLOCK_ENTRIES // len(b))
        blocks = (self.pairwise(a[start : start + step], b) for start in range(0, len(a), step))
        return sum(float(block.sum(dtype=float)) for block in blocks) / (len(a) * len(b))


class LearnedMetric(Metric):
    """A metric fitted on word-in-context pairs, once for each encoder and training set."""

    state: ClassVar[Mapping[str, Array]]
    """What `fit` returned; the harness sets it on a copy of the metric before using it."""
    scoring_only: ClassVar[Sequence[str]] = ()
    """Parameters that `fit` does not read, so that changing them reuses the stored fit."""
    max_pairs: int = 10_000

    @abstractmethod
    def training_set(self, language: str | None, own_pairs: str | None) -> str:
        """The name or file of the pairs to fit on, for a dataset in this language.

        `own_pairs` names the pairs that come with the dataset, if any do.
        """

    @abstractmethod
    def fit(self, train: PairVectors, dev: PairVectors) -> Mapping[str, ArrayLike]:
        """The arrays to store. Those holding one number are also written to the result."""

    def alternatives(self) -> Sequence[str]:
        """Specs to suggest, best first, where a training set cannot be had."""
        return ()


class Aggregator(Component, ABC):
    """Turns a word's rows in the two periods into one score; higher means more change."""

    kind = "aggregator"

    @abstractmethod
    def score(self, old: Array, new: Array, metric: Metric) -> float: ...

    def scores(
        self, rows: Array, splits: Sequence[Sequence[NDArray[np.intp]]], metric: Metric
    ) -> Iterator[float]:
        """A score for each split of the rows into two periods: the real one, then the controls.

        Override it to do only once what does not depend on the split.
        """
        return (self.score(rows[old], rows[new], metric) for old, new in splits)

    def most_usages(self) -> int | None:
        """The harness samples each period down to this many, and says so in the result."""
        return None


class Combination(Component):
    """A named method made of an encoder, a metric and an aggregator, each given by its spec."""

    kind = "method"
    encoder: ClassVar[str]
    metric: ClassVar[str]
    aggregator: ClassVar[str]

    def encoder_for(self, language: str | None) -> str:
        """Its encoder for a dataset in this language, unless the run names another."""
        return self.encoder

    def adaptation(self, encoder: Encoder) -> Adaptation | None:
        """How to train the encoder, its own or the run's, before using it."""
        return None

    def rewrite(self, usage: Usage, language: str | None) -> Usage:
        """The usage as the encoder is to see it."""
        return usage


class Method(Component, ABC):
    """A method that scores words itself."""

    kind = "method"
    most_shuffles: ClassVar[int | None] = None
    """Limits the rounds of the shuffled-period control, where they are slow or mean nothing."""

    @abstractmethod
    def score(self, task: Task) -> Mapping[str, float]:
        """A score for every word of the task; higher means more change."""

    def uses(self) -> Iterable[tuple[str, str]]:
        """The kind and spec of each method, encoder and recipe that it asks the harness for."""
        return ()


class CorpusMethod(Method):
    """A method that reads the corpora rather than usages, and so can rank a whole vocabulary."""

    needs = ("corpus",)
    most_shuffles = 0

    @abstractmethod
    def score_words(self, task: Task, words: Sequence[str]) -> Mapping[str, float]:
        """A score for each; a corpus's `spelling` gives the lemma that a word stands for."""

    def neighbours(self, task: Task, words: Sequence[str], count: int) -> list[list[list[str]]]:
        """For each period and each word, the lemmas nearest to it."""
        return [[[] for _ in words] for _ in task.corpora]

    def score(self, task: Task) -> Mapping[str, float]:
        return self.score_words(task, list(task.words))


class Recipe(Component, ABC):
    """A way to train an encoder, on pairs of usages or, if it needs "corpus", on text."""

    kind = "recipe"
    pairs: ClassVar[Sequence[str]] = ()
    """The sets to train on, where none are named."""
    max_pairs: int = 100_000
    """From each set."""

    @abstractmethod
    def train(self, job: TrainingJob) -> None:
        """Writes the encoder into the job's folder, its `ENCODER_CARD` last."""

    def usage(self, folder: Path) -> str:
        """The options of `scd-bench run` that use what it trained."""
        return f"--encoder {folder}"


class Dataset(Component, ABC):
    """A dataset with a reader of its own. One in a known layout needs only a card."""

    kind = "dataset"
    language: ClassVar[str | None] = None

    @abstractmethod
    def usages(self) -> Iterable[Usage]: ...

    def gold(self) -> Mapping[str, float] | None:
        """Graded change for each word; higher means more change."""
        return None
