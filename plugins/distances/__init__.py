"""Fixed metrics, aggregators, and the cosine baseline."""

from scd_bench.api import Combination, Component, hookimpl

from .aggregators import Apd, NetApd, Prt
from .metrics import Cosine, Euclidean, LogisticCosine, Manhattan, Scipy


class CosineBaseline(Combination):
    """Plain XLM-R base; the cosine distance between the period means."""

    name = "cosine"
    encoder = "hf"
    metric = "cosine"
    aggregator = "prt"


@hookimpl
def scd_metrics() -> list[type[Component]]:
    return [Cosine, Euclidean, Manhattan, LogisticCosine, Scipy]


@hookimpl
def scd_aggregators() -> list[type[Component]]:
    return [Apd, Prt, NetApd]


@hookimpl
def scd_methods() -> list[type[Component]]:
    return [CosineBaseline]
