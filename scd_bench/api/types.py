"""The values that the harness hands to plugins. None of them holds gold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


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


@dataclass(frozen=True)
class PairVectors:
    """Encoded word-in-context pairs: row i of `first` and of `second` share a sense or do not."""

    first: Array
    second: Array
    same: NDArray[np.bool_]
