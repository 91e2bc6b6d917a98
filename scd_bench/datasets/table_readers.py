"""Datasets whose usages the user gives: a table, a WUG folder, Python objects or a plugin."""

import math
from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from scd_bench.api import Dataset, Usage
from scd_bench.corpora.sampling import Sample, Sampling
from scd_bench.datasets.gold import Gold, folder_gold
from scd_bench.datasets.judgments import Pairs, clusters, judged_pairs
from scd_bench.datasets.offsets import AS_GIVEN
from scd_bench.datasets.options import ReadOptions
from scd_bench.datasets.readers import DatasetReader
from scd_bench.datasets.sources import Fetcher
from scd_bench.datasets.usage_tables import WUG_FILES, UsageTable, read_usage_table, table_of
from scd_bench.errors import InputError, some
from scd_bench.io.text import word_key
from scd_bench.types.result import DatasetInfo


class TableReader(DatasetReader):
    """Its usages are read once, and shared by the readers of its pairs of periods."""

    def __init__(self, name: str, options: ReadOptions) -> None:
        self.options = options
        self.info = DatasetInfo(name=name, short=name, language=options.language, usages="given")

    @abstractmethod
    def _read(self) -> UsageTable: ...

    @cached_property
    def table(self) -> UsageTable:
        return self._read()

    def period_pairs(self) -> list[DatasetReader]:
        return [self._of_pair(pair) for pair in pairwise(self.table.periods)]

    def _of_pair(self, periods: tuple[str, str]) -> DatasetReader:
        reader = copy(self)
        reader.is_one_of_several = len(self.table.periods) > 2
        reader.table, names = self.table.only(periods), {}
        if self._is_divided or not reader.table.is_whole:
            pair = " to ".join(periods)
            names = {"name": f"{self.info.name}, {pair}", "short": f"{self.info.short}, {pair}"}
        reader.info = self.info.model_copy(update={**names, "periods": periods})
        return reader

    @property
    def _is_divided(self) -> bool:
        """Whether the user made the periods, so that the dataset's own gold does not rate them."""
        return bool(self.options.cut or self.options.by)

    def repeating_options(self) -> dict[str, Any]:
        chosen = {"periods": self.info.periods} if self.is_one_of_several else {}
        return super().repeating_options() | chosen

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        return None

    def sample(self, fetcher: Fetcher, targets: Sequence[str], sampling: Sampling) -> Sample:
        return self.table.sample(sampling)

    def senses(self, fetcher: Fetcher) -> Mapping[str, str]:
        return self.table.senses


class PathReader(TableReader):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        if path.is_dir() and not any(path.glob(WUG_FILES)):
            raise InputError(
                f"{path} is in neither WUG layout (data/WORD/uses.csv) "
                "nor SemEval layout (corpus1/ and corpus2/); name other corpora with --corpus"
            )
        super().__init__(word_key(path.resolve().name if path.is_dir() else path.stem), options)
        self.path = path

    def _read(self) -> UsageTable:
        return read_usage_table(self.path, self.options)

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        if not self.path.is_dir() or self._is_divided:
            return None
        table = self.table
        return folder_gold(self.path, known_words, table.periods, table.is_whole)

    def senses(self, fetcher: Fetcher) -> Mapping[str, str]:
        return self.table.senses or clusters(self.path, self.table.usages)

    def judged_pairs(self, fetcher: Fetcher) -> Pairs:
        if not self.path.is_dir():
            return Pairs()
        return judged_pairs(self.path, self.options.offsets, columns_too=False)


class ObjectReader(TableReader):
    """A DataFrame, or usages or dicts, from a Python call."""

    def __init__(self, items: Iterable[Any], options: ReadOptions) -> None:
        super().__init__("usages", options)
        self.items = items

    def _read(self) -> UsageTable:
        return table_of(self.info.name, self.items, self.options)


def is_usages(choice: object) -> bool:
    """Whether a value of `dataset=` holds usages, rather than naming a dataset."""
    is_one = isinstance(choice, str | bytes | Mapping | Usage | Dataset | type)
    return isinstance(choice, Iterable) and not is_one


class PluginReader(TableReader):
    def __init__(self, dataset: Dataset, options: ReadOptions) -> None:
        super().__init__(dataset.spec(), options)
        self.dataset = dataset
        self.info.short = dataset.title()
        self.info.language = dataset.language or options.language
        self.info.citations = [dataset.citation] if dataset.citation else []

    def _read(self) -> UsageTable:
        """A plugin states its own spans, so the options for a table's columns do not apply."""
        stated = self.options.model_dump(include={"cut", "by", "periods"})
        options = ReadOptions(**stated, offsets=AS_GIVEN)
        return table_of(f"the usages of {self.info.name}", self.dataset.usages(), options)

    def period_pairs(self) -> list[DatasetReader]:
        try:
            return super().period_pairs()
        except Exception:  # it is raised again for this dataset's cells, and the others still run
            return [self]

    def gold(self, fetcher: Fetcher, known_words: Collection[str] = ()) -> Gold | None:
        given = self.dataset.gold()
        if given is None or self._is_divided:
            return None
        graded = {word_key(word): float(rating) for word, rating in given.items()}
        if bad := [word for word, rating in graded.items() if not math.isfinite(rating)]:
            raise InputError(f"the gold of {self.info.name} is not a number for: {some(bad)}")
        return Gold(graded) if self.table.is_whole else None
