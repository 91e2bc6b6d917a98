"""Scores from moving the earlier usages' weight onto the later ones, on POT."""

from typing import Annotated

import numpy as np
from pydantic import Field

from scd_bench.api import Array

from .matrices import Limit, Limited, OnDistances

_MOST_PIVOTS = 100_000_000


class OptimalTransport(OnDistances, Limited):
    """The least cost of moving all earlier usages onto the later ones."""

    name = "ot"
    requires = {"ot": "scd-bench[ot]"}
    citation = """@inproceedings{kishino2025quantifying,
  author = {Kishino, Ryo and Yamagiwa, Hiroaki and Nagata, Ryo and Yokoi, Sho and
            Shimodaira, Hidetoshi},
  title = {Quantifying Lexical Semantic Shift via Unbalanced Optimal Transport},
  booktitle = {Proceedings of ACL},
  year = {2025}
}"""
    max_usages: Limit = 2000

    def of_distances(self, distances: Array) -> float:
        import ot

        return float(ot.emd2(*_weights(distances), distances, numItermax=_MOST_PIVOTS))


class Sus(OptimalTransport):
    """Sense usage shift: the weight that unbalanced transport leaves unmoved."""

    name = "sus"
    penalty: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 100
    """On weight left unmoved. The default suits the cosine distance."""
    max_usages: Limit = 100
    """What `penalty` was set for: with many more, no weight moves and every score is 2."""

    def of_distances(self, distances: Array) -> float:
        from ot.unbalanced import mm_unbalanced

        plan = mm_unbalanced(*_weights(distances), distances, self.penalty, div="l2")
        return float(2 * abs(1 - plan.sum()))


def _weights(distances: Array) -> list[Array]:
    return [np.full(count, 1 / count) for count in distances.shape]
