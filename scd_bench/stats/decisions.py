"""Turns distances between a pair's usages into decisions, and judges those."""

import numpy as np
from numpy.typing import NDArray

from scd_bench.arrays import Array, unit_rows


def best_threshold(distances: Array, same: NDArray[np.bool_]) -> float:
    """The most accurate distance at or under which to call a pair the same."""
    distinct, group = np.unique(distances, return_inverse=True)
    gains = np.cumsum(np.bincount(group, np.where(same, 1, -1)))
    best = int(gains.argmax())
    return float(distinct[best : best + 2].mean()) if gains[best] >= 0 else float(distinct[0] - 1)


def best_accuracy(distances: Array, same: NDArray[np.bool_]) -> float:
    return float(((distances <= best_threshold(distances, same)) == same).mean())


def cosine_distances(first: Array, second: Array) -> Array:
    """Of each row to its partner."""
    return 1 - (unit_rows(first) * unit_rows(second)).sum(1)


def binomial_interval(right: int, total: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    low, high = binomtest(right, total).proportion_ci(method="wilson")
    return float(low), float(high)
