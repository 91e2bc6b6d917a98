"""The usual clusterers, on scikit-learn and SciPy."""

import warnings
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from scd_bench.api import (
    Array,
    Clusterer,
    Labels,
    Metric,
    canonical_order,
    unit_rows,
)

Count = Annotated[int, Field(ge=1)]
Limit = Annotated[int, Field(ge=1, le=10_000)]
_MOST_ITERATIONS = 200
_FEWEST_USAGES_A_SENSE = 4
_LEAST_SILHOUETTE = 0.2


class SortedClusterer(Clusterer):
    """Sorts the rows first, so that ties and random starts do not depend on their order."""

    max_usages: Limit = 1000
    """A period with more usages is sampled down to this."""

    @abstractmethod
    def cluster_sorted(self, rows: Array, metric: Metric) -> Labels: ...

    def cluster(self, rows: Array, metric: Metric) -> Labels:
        if len(rows) < 2:
            return np.zeros(len(rows), int)
        order = canonical_order(rows)
        with warnings.catch_warnings(action="ignore"):  # They warn of equal rows.
            return self.cluster_sorted(rows[order], metric)[np.argsort(order)]

    def most_usages(self) -> int:
        return self.max_usages

    def random_state(self) -> int:
        return int(self.rng().integers(2**31))


def best_by_silhouette(
    distances: Array,
    most: int,
    split: Callable[[int], Labels],
    fewest: int = _FEWEST_USAGES_A_SENSE,
    tolerance: float = 0,
) -> Labels:
    """Tries each number of senses. If none gives clear senses of some size, there is one."""
    from sklearn.metrics import silhouette_score

    distances = distances.clip(0) * (1 - np.eye(len(distances)))
    tried = []
    for count in range(2, min(most, len(distances) // _FEWEST_USAGES_A_SENSE) + 1):
        labels = split(count)
        if np.bincount(labels, minlength=count).min() >= fewest:
            tried.append((silhouette_score(distances, labels, metric="precomputed"), labels))
    best = max((quality for quality, _ in tried), default=0)
    if best <= _LEAST_SILHOUETTE:
        return np.zeros(len(distances), int)
    return [labels for quality, labels in tried if quality >= best * (1 - tolerance)][-1]


class Agglomerative(Clusterer):
    """Joins the two closest senses until they are further apart than a threshold."""

    name = "agglomerative"
    linkage: Literal["average", "complete", "single"] = "average"
    threshold: Annotated[float, Field(ge=0)] | None = None
    """Without one, the word's senses are those with the best silhouette."""
    spread: Annotated[float, Field(ge=0)] = 0
    """An aggregator may also cut the tree at up to this far above and below the threshold."""
    smallest: Annotated[float, Field(ge=0, le=1)] = 0
    """The usages of a sense with less than this share go to the nearest of the other senses."""
    max_senses: Count = 10
    """The most senses to try."""
    max_usages: Limit = 2000

    def most_usages(self) -> int:
        return self.max_usages

    def cluster(self, rows: Array, metric: Metric) -> Labels:
        return self.levels(rows, metric)[0]

    def levels(self, rows: Array, metric: Metric) -> Sequence[Labels]:
        from scipy.cluster.hierarchy import fcluster, linkage
        from scipy.spatial.distance import squareform

        if len(rows) < 2:
            return [np.zeros(len(rows), int)]
        order = canonical_order(rows)
        distances, back = metric.pairwise(rows[order], rows[order]), np.argsort(order)
        tree = linkage(squareform(distances, checks=False).clip(0), self.linkage)
        if self.threshold is None:
            found = [
                best_by_silhouette(
                    distances,
                    self.max_senses,
                    lambda count: fcluster(tree, count, "maxclust") - 1,
                    1,
                )
            ]
        else:
            steps = (0, -1, -0.5, 0.5, 1) if self.spread else (0,)
            found = [
                fcluster(tree, self.threshold + x * self.spread, "distance") - 1 for x in steps
            ]
        found[0] = _without_small_senses(found[0], distances, self.smallest)
        return [senses[back] for senses in found]


def _without_small_senses(senses: Labels, distances: Array, smallest: float) -> Labels:
    sizes = np.bincount(senses)
    kept = np.flatnonzero(sizes >= min(int(sizes.max()), smallest * len(senses)))
    moved, senses = ~np.isin(senses, kept), senses.copy()
    if moved.any():
        mean_distances = distances[moved] @ (senses[:, None] == kept) / sizes[kept]
        senses[moved] = kept[mean_distances.argmin(1)]
    return np.unique(senses, return_inverse=True)[1]


class AffinityPropagation(Clusterer):
    """Affinity propagation. Where it does not converge, the word has one sense."""

    name = "affinity-propagation"
    damping: Annotated[float, Field(ge=0.5, lt=1)] = 0.9
    """The share of each message that is kept from the last iteration."""
    max_usages: Limit = 2000
    """A period with more usages is sampled down to this."""

    def most_usages(self) -> int:
        return self.max_usages

    def cluster(self, rows: Array, metric: Metric) -> Labels:
        return self.cluster_with_exemplars(rows, metric)[0]

    def cluster_with_exemplars(self, rows: Array, metric: Metric) -> tuple[Labels, Labels]:
        from sklearn.cluster import affinity_propagation

        order = canonical_order(rows)
        distances = metric.pairwise(rows[order], rows[order])
        with warnings.catch_warnings(action="ignore"):
            exemplars, labels, iterations = affinity_propagation(
                1 - distances,
                damping=self.damping,
                max_iter=_MOST_ITERATIONS,
                convergence_iter=15,
                random_state=42,  # It only breaks ties, as in the published systems.
                return_n_iter=True,
            )
        if iterations == _MOST_ITERATIONS or not len(exemplars):
            return np.zeros(len(rows), int), order[distances.sum(1).argmin(keepdims=True)]
        return np.asarray(labels)[np.argsort(order)], order[exemplars]


class KMeans(SortedClusterer):
    """k-means on the vectors' directions, with the k that has the best silhouette."""

    name = "kmeans"
    added_parameters = ("tolerance",)
    max_senses: Count = 6
    """The most senses to try."""
    tolerance: Annotated[float, Field(ge=0, lt=1)] = 0
    """More senses are preferred, as long as they lose at most this share of the best silhouette."""
    max_usages: Limit = 2000

    def cluster_sorted(self, rows: Array, metric: Metric) -> Labels:
        from sklearn.cluster import k_means

        unit, seed = unit_rows(rows), self.random_state()
        return best_by_silhouette(
            1 - unit @ unit.T,
            self.max_senses,
            lambda count: k_means(unit, count, n_init=3, random_state=seed)[1],
            tolerance=self.tolerance,
        )


class Spectral(SortedClusterer):
    """Spectral clustering, with the number of senses that has the best silhouette."""

    name = "spectral"
    max_senses: Count = 10
    """The most senses to try."""

    def cluster_sorted(self, rows: Array, metric: Metric) -> Labels:
        from scipy.linalg import eigh
        from sklearn.cluster import k_means

        distances, seed = metric.pairwise(rows, rows), self.random_state()
        affinity = np.exp(-2 * np.square(distances / (distances.mean() or 1)))
        scale = 1 / np.sqrt(affinity.sum(1))
        # One decomposition serves every number of senses.
        top = max(0, len(rows) - self.max_senses), len(rows) - 1
        embedding = eigh(affinity * scale * scale[:, None], subset_by_index=top)[1]

        def split(count: int) -> Labels:
            return k_means(unit_rows(embedding[:, -count:]), count, n_init=1, random_state=seed)[1]

        return best_by_silhouette(distances, self.max_senses, split)
