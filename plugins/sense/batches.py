"""Deals pairs into batches. Pairs that share usages go together, so each is encoded once."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scipy.cluster.hierarchy import DisjointSet

from scd_bench.api import Pair, Usage

_MOST_PAIRS_A_GROUP = 6


class Batch(NamedTuple):
    usages: list[Usage]
    first: list[int]
    second: list[int]
    same: list[float]
    sets: list[int]
    """Which set each pair is from."""


def batches(sets: Mapping[str, Sequence[Pair]], size: int, epochs: int, seed: int) -> list[Batch]:
    groups = [(at, group) for at, pairs in enumerate(sets.values()) for group in _groups(pairs)]
    draw, dealt = random.Random(seed), []
    for _ in range(epochs):
        pending: list[tuple[int, Pair]] = []
        for at, group in draw.sample(groups, len(groups)):
            pending += [(at, pair) for pair in group]
            if len(pending) >= size:
                dealt.append(_batch(pending))
                pending = []
        dealt += [_batch(pending)] if pending else []
    return dealt


def _groups(pairs: Sequence[Pair]) -> Iterator[Sequence[Pair]]:
    linked = DisjointSet(usage for pair in pairs for usage in pair[:2])
    for pair in pairs:
        linked.merge(pair.first, pair.second)
    components = defaultdict(list)
    for pair in pairs:
        components[linked[pair.first]].append(pair)
    for members in components.values():
        for start in range(0, len(members), _MOST_PAIRS_A_GROUP):
            yield members[start : start + _MOST_PAIRS_A_GROUP]


def _batch(chosen: Sequence[tuple[int, Pair]]) -> Batch:
    usages = list(dict.fromkeys(usage for _, pair in chosen for usage in pair[:2]))
    row = {usage: at for at, usage in enumerate(usages)}
    return Batch(
        usages,
        [row[pair.first] for _, pair in chosen],
        [row[pair.second] for _, pair in chosen],
        [float(pair.same) for _, pair in chosen],
        [at for at, _ in chosen],
    )
