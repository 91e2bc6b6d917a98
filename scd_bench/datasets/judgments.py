"""Human labels of usages and of pairs of them, from WUG and CoMeDi folders."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from pathlib import Path
from statistics import fmean

from scd_bench.api import Pair, Usage
from scd_bench.datasets.left_out import LeftOut
from scd_bench.datasets.offsets import AS_GIVEN
from scd_bench.datasets.options import ReadOptions
from scd_bench.datasets.score_files import number
from scd_bench.datasets.span_checks import OFTEN
from scd_bench.datasets.usage_rows import read_usages
from scd_bench.datasets.usage_tables import of_words, wug_rows
from scd_bench.errors import InputError
from scd_bench.io.tables import Row, RowError, read_table
from scd_bench.io.text import word_key

JUDGMENTS = {
    "first": ("identifier1",),
    "second": ("identifier2",),
    "judgment": ("judgment", "median_cleaned"),
}
_PLACES = ("data/*/judgments", "labels", "judgments", "*/labels")
_NO_CLUSTER = "-1"


class Pairs(list[Pair]):
    """Pairs, with notes on the rows that were left out."""

    def __init__(self, pairs: Iterable[Pair] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(pairs)
        self.notes = list(notes)
        self.ratings: dict[tuple[Usage, Usage], list[tuple[str, float]]] = {}
        """Where they are known, each pair's annotators with their ratings from 1 to 4."""


def relatedness(row: Row, field: str) -> float:
    """Returns a rating from 1 (unrelated) to 4 (identical) as a share."""
    rating = number(row[field])
    if rating is None or not 1 <= rating <= 4:
        raise row.error(f"the {field} {row[field]!r} is not a rating from 1 to 4")
    return (rating - 1) / 3


def judged_pairs(
    path: Path,
    offsets: Iterable[str] = AS_GIVEN,
    words: Collection[str] = (),
    columns_too: bool = True,
) -> Pairs:
    """Returns each judged pair with its mean rating. `path` is a folder, or a file of judgments.

    The usages have the ids that they have in the dataset, and the period 0. `words` names the
    only folders of a WUG to read. Without `columns_too`, the usages lack their other columns,
    which are most of a WUG's size.
    """
    found = (sorted(path.glob(f"{place}.[ct]sv")) for place in _PLACES)
    files = next(filter(None, found), []) if path.is_dir() else [path]
    files = of_words(files, words)
    if not files:
        return Pairs()
    left_out, options = LeftOut(path), ReadOptions()
    uses = (
        wug_rows(_uses_beside(file), options, left_out, needs_period=False, others=columns_too)
        for file in files
    )
    read = read_usages(chain(*uses), left_out, tuple(offsets))
    usages = {usage.id: usage._replace(period=0) for usage in read.usages}
    ratings: defaultdict[tuple[Usage, Usage], list[tuple[str, float]]] = defaultdict(list)
    for file in files:
        by_ids, folder = defaultdict(list), word_key(file.parent.name)
        columns = JUDGMENTS | {"word": ("lemma",), "annotator": ("annotator",)}
        for row in read_table(file, columns, list(JUDGMENTS), bad_row=left_out):
            try:
                lemmas = (folder, word_key(row.cells.get("word", "")))
                first, second = sorted((row["first"].strip(), row["second"].strip()))
                ids = _known(row, first, lemmas, usages), _known(row, second, lemmas, usages)
                if number(row["judgment"]) != 0:  # 0 means "cannot decide"
                    rating = round(1 + 3 * relatedness(row, "judgment"), 9)
                    by_ids[ids].append((row.cells.get("annotator", "").strip(), rating))
            except RowError as error:
                left_out(row.path, row.line, error.problem)
        for (first, second), each in by_ids.items():
            ratings[usages[first], usages[second]] += each
    if not any(file.stem == "labels" for file in files) or not ratings:  # CoMeDi's have gaps
        left_out.refuse_past(OFTEN, sum(map(len, ratings.values())) + len(usages))
    means = (Pair(*pair, fmean((x - 1) / 3 for _, x in each)) for pair, each in ratings.items())
    pairs = Pairs(means, left_out.notes())
    pairs.ratings = dict(ratings)
    return pairs


def _uses_beside(judgments: Path) -> Path:
    for path in sorted(judgments.parent.glob("uses.[ct]sv")):
        return path
    raise InputError(f"{judgments} names usages, but there is no uses.csv or uses.tsv beside it")


def _known(row: Row, name: str, words: Iterable[str], usages: Mapping[str, Usage]) -> str:
    """An identifier that several words share has the word before it."""
    if name in usages:
        return name
    for word in words:
        if f"{word}/{name}" in usages:
            return f"{word}/{name}"
    raise row.error(f"the uses file has no single usable usage {name}")


def clusters(folder: Path, usages: Iterable[Usage]) -> dict[str, str]:
    """Returns the sense cluster of each usage of a WUG folder that is in one, by the usage's id."""
    ids, senses = {usage.id for usage in usages}, {}
    files = sorted(folder.glob("clusters/opt/*.[ct]sv")) or sorted(folder.glob("clusters/*.[ct]sv"))
    for file in files:
        columns = {"id": ("identifier",), "cluster": ("cluster",)}
        for row in read_table(file, columns, list(columns)):
            name, cluster = row["id"].strip(), row["cluster"].strip()
            name = name if name in ids else f"{word_key(file.stem)}/{name}"
            if name in ids and cluster != _NO_CLUSTER:
                senses[name] = cluster
    return senses
