"""`usages`: the usages of words, each with its source."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from scd_bench.api import Usage
from scd_bench.corpora.options import CorpusArguments
from scd_bench.datasets.benchmark import Selected, select
from scd_bench.datasets.lookup import single_reader
from scd_bench.datasets.options import Selection
from scd_bench.errors import InputError, some, unknown
from scd_bench.pipeline.options import ClusterOptions
from scd_bench.pipeline.pipeline import Pipeline
from scd_bench.reports.quotations import (
    QuotingReport,
    for_spreadsheet,
    quotation_cells,
    usage_record,
)
from scd_bench.reports.records import LINES
from scd_bench.reports.report import Report
from scd_bench.reports.table import Table, TableCell


class UsagesOptions(ClusterOptions, Selection):
    corpus: CorpusArguments = []


@dataclass(repr=False, kw_only=True)
class UsageReport(Report):
    """There may be a great many usages, so only the format that is asked for is built."""

    found: Sequence[Usage]
    periods: Sequence[str]

    def render(self, format: str = "table", width: int = 80, colour: bool = False) -> str:
        return "\n".join(self.pieces(format, width, colour))

    def pieces(self, format: str, width: int, colour: bool) -> Iterable[str]:
        if format in LINES:
            return LINES[format]((self.rows or []) if format == "csv" else self.records)
        return [self._for_a_reader().render(format, width, colour)]

    def _repr_html_(self) -> str | None:
        return self._for_a_reader()._repr_html_()

    def _for_a_reader(self) -> Report:
        rows = [
            [
                TableCell(x.word),
                TableCell(self.periods[x.period - 1]),
                TableCell("" if x.year is None else str(x.year)),
                *quotation_cells(x),
            ]
            for x in self.found
        ]
        headings = [*map(TableCell, ("Word", "Period", "Year", "Source", "Usage"))]
        table = Table(f"{len(rows):,} usages", headings, [rows], len(headings), [*self.notes])
        return QuotingReport(self.records, [table])


def usages(options: UsagesOptions, pipeline: Pipeline) -> Report:
    """A terminal shortens each text. The other formats hold it whole, with the target's offsets."""
    selected, found, notes = chosen_usages(options, pipeline)
    periods = selected.sample.periods
    records = [usage_record(usage, periods) for usage in found]
    rows = [*map(for_spreadsheet, records)]
    return UsageReport(records, rows=rows, notes=notes, found=found, periods=periods)


def chosen_usages(
    options: UsagesOptions, pipeline: Pipeline
) -> tuple[Selected, Sequence[Usage], list[str]]:
    """Returns the usages that the options choose, and what a reader must be told about them."""
    reader = single_reader(options, pipeline.registry)
    selected = select(reader, options, pipeline.fetcher, any_word=True)
    sample, asked = selected.sample, options.words or selected.targets or selected.words
    present = {word for word, _ in sample.sides}
    if not (found := selected.usages(sorted(set(asked)))):
        if asked and present:
            raise unknown("word", asked[0], present)
        problem = f"{reader.info.name} has no usages of: {some(asked)}."
        raise InputError(" ".join([problem, *sample.notes]))
    notes = [f"Periods, from the earliest: {', '.join(sample.periods)}.", *sample.notes]
    if stand_in := reader.stand_in():
        notes.append(f"Stand-in: {stand_in}.")
    if absent := [word for word in asked if word not in present]:
        notes.append(f"There are no usages of: {some(absent)}.")
    total = sum(count for (word, _), count in sample.counts.items() if word in asked)
    if total > len(found):
        notes.append(f"A seeded sample of {total:,} usages; --max-usages all gives every one.")
    return selected, found, notes
