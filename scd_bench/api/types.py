"""The values that the harness hands to plugins. None of them holds gold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scd_bench.api.harness import Harness
from scd_bench.arrays import Array
from scd_bench.errors import NotApplicableError
from scd_bench.store.corpus import Corpus

ENCODER_CARD = "scd-bench.json"
"""A folder with this file can be named as an encoder: the file's `encoder`, with `model=FOLDER`."""


class Usage(NamedTuple):
    """One occurrence of `word`: the characters `text[start:end]`."""

    word: str
    period: int
    """1 for the earlier period, 2 for the later; 0 in a word-in-context pair."""
    text: str
    start: int
    end: int

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]


@dataclass(frozen=True)
class Word:
    """A word's usages in the two periods; neither side is empty."""

    old: tuple[Usage, ...]
    new: tuple[Usage, ...]
    counts: tuple[int, int]
    """Occurrences in each period, before any sampling."""


@dataclass(frozen=True)
class Task:
    """A dataset as a method sees it."""

    language: str | None
    words: Mapping[str, Word]
    sizes: tuple[int, int]
    """What `Word.counts` are out of: each corpus's tokens, or else each period's usages."""
    seed: int
    periods: tuple[Corpus, ...] = ()
    """The corpora, if the dataset has any."""
    harness: Harness = cast(Harness, None)  # noqa: RUF009
    """Set whenever the harness calls a method."""

    @property
    def corpora(self) -> tuple[Corpus, Corpus]:
        if not self.periods:
            raise NotApplicableError("the dataset has usages but no corpora")
        return self.periods[0], self.periods[1]


class Scored(dict[str, float]):
    """Word scores, from a method that has more to say about them."""

    def __init__(
        self,
        scores: Mapping[str, float],
        *,
        runs: Sequence[Mapping[str, float]] = (),
        threshold: float | None = None,
        rule: str = "",
        notes: Sequence[str] = (),
    ) -> None:
        """The scores may be the mean of `runs`. From `threshold` up a word counts as changed."""
        super().__init__(scores)
        self.runs, self.threshold, self.rule, self.notes = runs, threshold, rule, notes


class Parse(NamedTuple):
    """The grammar of a usage's target."""

    pos: str
    features: Mapping[str, str]
    relation: str
    """To its head."""
    is_name: bool


class Adaptation(NamedTuple):
    """Training that an encoder gets before it is used."""

    recipe: str
    settings: str = ""
    """Parameters for the trained encoder, such as `layer=9-12`."""


class Pair(NamedTuple):
    first: Usage
    second: Usage
    same: float
    """1 for the same sense, 0 for unrelated senses; graded pairs lie between."""


@dataclass(frozen=True)
class TrainingJob:
    sets: Mapping[str, Sequence[Pair]]
    folder: Path
    """Empty, or holding what this same job left when it was stopped."""
    seed: int
    record: Mapping[str, Any]
    """The data and the command; to be stored as `training` in the encoder's card."""
    teacher: Callable[[Sequence[Usage]], Array] | None
    """The rows of the encoder to distil, for training usages."""
    dev_accuracy: Callable[[Callable[[Sequence[Usage]], ArrayLike]], dict[str, float]]
    """Given a function that encodes, the accuracy on a sample of each set's dev pairs."""
    say: Callable[[str], None]
    dev: Mapping[str, Sequence[Pair]] = field(default_factory=dict)
    """That sample."""
    corpora: Sequence[Corpus] = ()
    """For a recipe that needs "corpus": the earlier and the later."""


@dataclass(frozen=True)
class PairVectors:
    """Encoded word-in-context pairs: row i of `first` and of `second` share a sense or do not."""

    first: Array
    second: Array
    same: NDArray[np.bool_]
    relatedness: Array | None = None
    """From 0 to 1; it lies between them for graded pairs."""
