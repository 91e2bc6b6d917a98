"""Reads usages from a table, a WUG folder or Python objects, and divides them into periods."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from scd_bench.api import Usage
from scd_bench.corpora.sampling import Sample, Sampling, sample_usages
from scd_bench.corpora.specs import MAX_GROUPS
from scd_bench.datasets.left_out import LeftOut
from scd_bench.datasets.options import SPAN_FIELDS, ReadOptions
from scd_bench.datasets.span_checks import on_a_word
from scd_bench.datasets.usage_rows import COLUMNS, CONCORDANCE, GOLD_COLUMNS, Usages, read_usages
from scd_bench.errors import InputError, some
from scd_bench.io.periods import merged, ordered
from scd_bench.io.table_formats import frame_records, json_records
from scd_bench.io.tables import (
    Columns,
    HeaderError,
    Row,
    find_columns,
    heading_key,
    possible_headers,
    read_table,
    record_rows,
    with_headings,
)
from scd_bench.io.text import word_key

WUG_FILES = "data/*/uses.[ct]sv"
_NO_OPTIONS = ReadOptions.model_construct()


@dataclass(frozen=True)
class UsageTable:
    usages: list[Usage]
    periods: tuple[str, ...]
    """Their names, from the earliest. `Usage.period` counts them from 1."""
    notes: tuple[str, ...] = ()
    senses: Mapping[str, str] = field(default_factory=dict)
    """The human label of each usage that has one, by the usage's id. It is gold."""
    is_whole: bool = True
    """Whether these are all the periods that the source names."""

    def only(self, periods: Sequence[str]) -> UsageTable:
        """Returns the usages of some of the periods."""
        if tuple(periods) == self.periods:
            return self
        usages = _renumbered(self.usages, self.periods, periods)
        return replace(self, usages=usages, periods=tuple(periods), is_whole=False)

    def sample(self, sampling: Sampling) -> Sample:
        return replace(sample_usages(self.usages, sampling, self.periods), notes=self.notes)


def read_usage_table(
    path: Path, options: ReadOptions = _NO_OPTIONS, words: Collection[str] = ()
) -> UsageTable:
    """Reads one table, or a folder in WUG layout. `words` names the only folders of it to read."""
    left_out = LeftOut(path)
    if path.is_dir():
        files = of_words(sorted(path.glob(WUG_FILES)), words)
        rows: Iterable[Row] = chain(*(wug_rows(file, options, left_out) for file in files))
    elif "tweet1.text" in chain(*(headers := possible_headers(path))):
        rows = _record_rows(path, _tweets(path), options)
    else:
        with _naming_the_options():
            rows = read_table(path, *_layout(path, headers, options), on_a_word, others=True)
    return _table(rows, options, left_out)


def of_words(files: Iterable[Path], words: Collection[str]) -> list[Path]:
    """Returns the files that lie in these words' folders, or all if no word is named."""
    return [file for file in files if not words or word_key(file.parent.name) in words]


def table_of(name: str, items: Any, options: ReadOptions = _NO_OPTIONS) -> UsageTable:
    """Reads a pandas DataFrame, or any iterable of usages or dicts."""
    items = frame_records(items) if hasattr(items, "notna") else items
    records = []
    for number, item in enumerate(items, start=1):
        if isinstance(item, Usage):
            item = {**item.columns, **item._asdict(), "columns": None}
        if not isinstance(item, Mapping):
            raise InputError(f"{name}: item {number} is a {type(item).__name__}, not a usage")
        records.append((number, item))
    return _table(_record_rows(name, records, options), options, LeftOut(name))


def wug_rows(
    path: Path,
    options: ReadOptions,
    left_out: LeftOut,
    needs_period: bool = True,
    others: bool = True,
) -> Iterator[Row]:
    """Streams a file of uses. In WUG layout, its folder's name is the word.

    With `others`, a row also has the columns that scd-bench does not use.
    """
    columns, required = _columns(COLUMNS, options)
    required = (
        [x for x in required if x != "word"]
        + ["span"]
        + ["period"] * (needs_period and not options.cut)
    )
    folder, names_the_word = path.parent.name, path.parent.parent.name == "data"
    for row in read_table(path, columns, required, on_a_word, others=others, bad_row=left_out):
        if names_the_word or "word" not in row.cells:
            row.cells["word"] = folder
        yield row


def _tweets(path: Path) -> list[tuple[int, Mapping[str, Any]]]:
    """TempoWiC pairs a tweet of the earlier period with one of the later."""
    records: list[tuple[int, Mapping[str, Any]]] = []
    for line, pair in json_records(path):
        for side in "12":
            tweet = found if isinstance(found := pair.get(f"tweet{side}"), dict) else {}
            keys = {"text": "text", "start": "text_start", "end": "text_end", "date": "date"}
            usage = {"word": pair.get("word"), "period": side, "id": f"{pair.get('id')}-{side}"}
            records.append((line, usage | {name: tweet.get(key) for name, key in keys.items()}))
    return records


def _record_rows(
    name: Path | str, records: Sequence[tuple[int, Mapping[str, Any]]], options: ReadOptions
) -> Iterator[Row]:
    headers = [{heading_key(str(key)) for key in record} for _, record in records[:50]]
    with _naming_the_options():
        return record_rows(name, records, *_layout(name, headers, options), others=True)


@contextmanager
def _naming_the_options() -> Iterator[None]:
    try:
        yield
    except HeaderError as error:
        options = {field: f"--{field}-column" for field in ("word", "text", "date")}
        raise error.with_advice(**options) from None


def _layout(
    source: Path | str, headers: Sequence[set[str]], options: ReadOptions
) -> tuple[Columns, list[str]]:
    """Returns the columns of a table with offsets or marks, or else those of a concordance."""
    is_concordance = len(options.span_column) == 3
    columns, required = _columns(CONCORDANCE if is_concordance else COLUMNS, options)
    for header in () if options.span_column else map(list, headers):
        found = find_columns(header, columns).keys()
        has_node = {"left", "node", "right"} <= find_columns(header, CONCORDANCE).keys()
        if has_node and not {"span", "start"} & found:
            columns, required = _columns(CONCORDANCE, options)
            break
    fields = [find_columns(list(header), columns).keys() for header in headers]
    is_divided = options.cut or any("period" in found for found in fields)
    if not is_divided and any(found >= {*required} for found in fields):
        raise InputError(
            f"{source} has no column named period or grouping; "
            "name the column with --by, or divide its dates with --cut YEAR"
        )
    return columns, required


def _columns(usual: Columns, options: ReadOptions) -> tuple[Columns, list[str]]:
    """Returns the fields under the user's own headings, and those that a table must have."""
    if options.cut and options.by:
        raise InputError("give --cut or --by, not both")
    date = options.date_column
    stated = {"word": options.word_column, "period": options.by, "date": date, "year": date}
    span = SPAN_FIELDS[len(options.span_column)]
    stated |= {"text": options.text_column, **dict(zip(span, options.span_column, strict=True))}
    required = ["word", "node" if "node" in usual else "text"]
    required += [field for field, heading in stated.items() if heading and field != "year"]
    columns = with_headings({**usual, **GOLD_COLUMNS}, **stated)
    if "start" in span:
        columns = {**columns, "span": ()}
    if options.cut and not date:
        columns = {**columns, "date": (*usual["date"], *usual["period"])}
    return columns, list(dict.fromkeys(required + ["date"] * bool(options.cut)))


def _table(rows: Iterable[Row], options: ReadOptions, left_out: LeftOut) -> UsageTable:
    read = read_usages(rows, left_out, options.offsets, "date" if options.cut else "period")
    usages, labels = _cut(read.usages, options.cut) if options.cut else _labelled(read)
    sizes = Counter(usage.period for usage in usages)
    found = list(dict.fromkeys(x for at, x in enumerate(labels, start=1) if sizes[at]))
    notes = left_out.notes()
    if len(found) < 2:
        problem = f"{left_out.source} needs usages from two periods; it has only: {some(found)}."
        raise InputError(" ".join([problem, *notes]))
    if options.cut and (empty := [x for at, x in enumerate(labels, start=1) if not sizes[at]]):
        notes.append(f"There are no usages in these periods: {some(empty)}.")
    if len(found) > MAX_GROUPS and not (options.periods or options.cut):
        raise InputError(
            f"{left_out.source} has {len(found):,} periods, and the limit is {MAX_GROUPS}; "
            "choose some with --periods, or divide its dates with --cut"
        )
    stated = options.periods or (found if options.cut else ())
    try:
        periods = ordered(found, stated, options.by)
    except InputError as error:
        raise InputError(f"{left_out.source}: {error}") from error
    usages = _renumbered(usages, labels, periods)
    return UsageTable(usages, tuple(periods), tuple(notes), read.senses, len(periods) == len(found))


def _labelled(read: Usages) -> tuple[list[Usage], list[str]]:
    return read.usages, [*map(merged(read.labels).__getitem__, read.labels)]


def _cut(usages: Sequence[Usage], years: Sequence[int]) -> tuple[list[Usage], list[str]]:
    cuts = sorted(set(years))
    between = [f"{a}-{b - 1}" if b - a > 1 else str(a) for a, b in pairwise(cuts)]
    divided = [Usage(u.word, 1 + bisect_right(cuts, u.year or 0), *u[2:]) for u in usages]
    return divided, [f"before {cuts[0]}", *between, f"from {cuts[-1]}"]


def _renumbered(usages: list[Usage], labels: Sequence[str], periods: Sequence[str]) -> list[Usage]:
    """Keeps the usages of `periods`, numbered by these in place of `labels`."""
    if list(labels) == list(periods):
        return usages
    numbers = {label: number for number, label in enumerate(periods, start=1)}
    new = [0, *(numbers.get(label, 0) for label in labels)]
    return [Usage(u.word, new[u.period], *u[2:]) for u in usages if new[u.period]]
