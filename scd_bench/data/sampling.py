"""Seeded samples of a word's usages."""

import heapq
import random
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from scd_bench.api import Usage

Item = TypeVar("Item")


@dataclass(frozen=True)
class Sampling:
    most: int | None
    """Usages kept for each word and period; None keeps all."""
    seed: int


@dataclass(frozen=True)
class Sample:
    usages: list[Usage]
    counts: Mapping[tuple[str, int], int]
    """Occurrences of each word in each period, before sampling."""
    sizes: tuple[int, int]
    notes: tuple[str, ...] = ()


class Reservoir(Generic[Item]):
    """Keeps the items that drew the highest lots.

    Each word and period has its own draw, so a sample does not depend on the other words,
    and a smaller sample lies inside a larger one, whose vectors it can reuse.
    """

    def __init__(self, sampling: Sampling, word: str, period: int) -> None:
        self._most = sampling.most
        self._draw = random.Random(f"{sampling.seed}/{word}/{period}").random
        self._kept: list[tuple[float, int, Item]] = []
        self.seen = 0

    def offer(self, item: Item) -> None:
        self.seen += 1
        entry = (self._draw(), self.seen, item)
        if self._most is None or len(self._kept) < self._most:
            heapq.heappush(self._kept, entry)
        else:
            heapq.heappushpop(self._kept, entry)

    def items(self) -> list[Item]:
        return [item for _, _, item in self._kept]


def sample_usages(usages: Iterable[Usage], sampling: Sampling) -> Sample:
    kept = sorted(usages)  # so that the order of rows in a file does not matter
    counts = Counter((usage.word, usage.period) for usage in kept)
    periods = Counter(usage.period for usage in kept)
    if sampling.most is not None:
        reservoirs = {key: Reservoir[Usage](sampling, *key) for key in counts}
        for usage in kept:
            reservoirs[usage.word, usage.period].offer(usage)
        kept = [usage for reservoir in reservoirs.values() for usage in reservoir.items()]
    return Sample(kept, counts, (periods[1], periods[2]))
