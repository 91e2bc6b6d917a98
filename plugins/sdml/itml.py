"""The `itml` metric's description: its parameters and its training set for each language."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from numpy.typing import ArrayLike
from pydantic import Field

from scd_bench.api import Array, LearnedMetric, PairVectors

from ..distances.metrics import Euclidean

_ENGLISH = "mcl-wic-en"
_PAPER = {
    "de": "xl-wic-de",
    "sv": "xl-wic-de",
    "la": "xl-wic-it",
    "it": "xl-wic-it",
    "fr": "xl-wic-fr",
    **{code: f"am2ico-{code}" for code in ("ru", "ja", "zh", "ar", "ko", "fi", "tr", "id", "eu")},
}
_WITHOUT_THE_LARGE_SETS = "de:am2ico-larger-de+sv:swewic+la:wic-ita+ru:mcl-wic-ru"
_BY_LANGUAGE = re.compile(r"(?:^|\+)([a-z]{2,3}):([^+]+)")


class Itml(LearnedMetric, Euclidean):
    """A Mahalanobis distance learned from word-in-context pairs by ITML."""

    name = "itml"
    scoring_only = ("squared", "train")
    citation = """@inproceedings{davis2007itml,
  author = {Davis, Jason V. and Kulis, Brian and Jain, Prateek and Sra, Suvrit and
            Dhillon, Inderjit S.},
  title = {Information-Theoretic Metric Learning},
  booktitle = {Proceedings of ICML},
  year = {2007}
}"""
    train: str | None = None
    gamma: Annotated[float, Field(gt=0, allow_inf_nan=False)] | None = None
    bounds: Literal["code", "paper"] = "code"
    solver: Literal["block", "metric-learn"] = "block"
    max_pairs: Annotated[int, Field(ge=2, le=50_000)] = 10_000
    max_sweeps: Annotated[int, Field(ge=1)] = 1000

    def title(self) -> str:
        settings = [
            "train by language" if _BY_LANGUAGE.match(value) else f"{key}={value}"
            for key, value in self.settings().items()
        ]
        return f"itml ({', '.join(settings)})" if settings else "itml"

    def training_set(self, language: str | None, own_pairs: str | None) -> str:
        if self.train and not _BY_LANGUAGE.match(self.train):
            return self.train
        named = dict(_BY_LANGUAGE.findall(self.train or ""))
        return named.get(language) or own_pairs or _PAPER.get(language or "", _ENGLISH)

    def alternatives(self) -> Sequence[str]:
        return f"itml:train={_WITHOUT_THE_LARGE_SETS}", f"itml:train={_ENGLISH}"

    def fit(self, train: PairVectors, dev: PairVectors) -> Mapping[str, ArrayLike]:
        from .fitting import fit

        return fit(train, dev, self.gamma, self.bounds, self.solver, self.max_sweeps)

    def project(self, rows: Array) -> Array:
        return rows @ self.state["components"].T
