from scd_bench.api import Aggregator, Array, Metric

_CITATION = """@inproceedings{kutuzov2020uio,
  author = {Kutuzov, Andrey and Giulianelli, Mario},
  title = {{UiO-UvA} at {SemEval-2020} Task 1: Contextualised Embeddings for Lexical Semantic
           Change Detection},
  booktitle = {Proceedings of SemEval},
  year = {2020}
}"""


class Apd(Aggregator):
    """The average distance over all pairs of an earlier and a later usage."""

    name = "apd"
    default = True
    citation = _CITATION

    def score(self, old: Array, new: Array, metric: Metric) -> float:
        return metric.mean_distance(old, new)


class Prt(Aggregator):
    """The distance between the two periods' mean vectors."""

    name = "prt"
    default = True
    citation = _CITATION

    def score(self, old: Array, new: Array, metric: Metric) -> float:
        return metric.mean_distance(old.mean(0, keepdims=True), new.mean(0, keepdims=True))
