"""Semantic Distance Metric Learning: a Mahalanobis distance fitted on word-in-context pairs."""

from scd_bench.api import Combination, Component, hookimpl

from .itml import Itml


class Sdml(Combination):
    """XL-LEXEME, a metric learned by ITML, and the average pairwise distance."""

    name = "sdml"
    encoder = "xl-lexeme"
    metric = "itml"
    aggregator = "apd"
    citation = """@inproceedings{aida2024sdml,
  author = {Aida, Taichi and Bollegala, Danushka},
  title = {A Semantic Distance Metric Learning approach for Lexical Semantic Change Detection},
  booktitle = {Findings of ACL},
  year = {2024}
}"""


@hookimpl
def scd_metrics() -> list[type[Component]]:
    return [Itml]


@hookimpl
def scd_methods() -> list[type[Component]]:
    return [Sdml]
