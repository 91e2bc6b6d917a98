"""A metric, an aggregator, and a method made of them."""

import numpy as np

from scd_bench.api import Aggregator, Array, Combination, Metric, hookimpl


class Angular(Metric):
    """The angle between two rows, as a share of a half turn."""

    name = "angular"

    def project(self, rows: Array) -> Array:
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)

    def pairwise(self, a: Array, b: Array) -> Array:
        return np.arccos(np.clip(a @ b.T, -1, 1)) / np.pi


class Hausdorff(Aggregator):
    """How far the most novel usages are from anything in the other period."""

    name = "hausdorff"
    quantile: float = 0.9

    def score(self, old: Array, new: Array, metric: Metric) -> float:
        distances = metric.pairwise(old, new)
        return max(float(np.quantile(distances.min(axis), self.quantile)) for axis in (0, 1))


class AngularHausdorff(Combination):
    """Standardised XLM-R base with the two above."""

    name = "angular-hausdorff"
    encoder = "hf:standardise"
    metric = "angular"
    aggregator = "hausdorff"


@hookimpl
def scd_metrics() -> list[type[Metric]]:
    return [Angular]


@hookimpl
def scd_aggregators() -> list[type[Aggregator]]:
    return [Hausdorff]


@hookimpl
def scd_methods() -> list[type[Combination]]:
    return [AngularHausdorff]
