"""A usage as a line for a reader, and as a record that says where it comes from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scd_bench.reports.records import Record, inert
from scd_bench.reports.report import Report
from scd_bench.reports.table import Table, TableCell
from scd_bench.types.usage import Usage

_FIELDS = ("id", "word", "period", "year", "date", "document", "pos", "text", "start", "end")


def concordance(usage: Usage, reach: int = 100) -> str:
    """Returns the target in brackets, with whole words on each side."""
    left = usage.text[max(0, usage.start - reach) : usage.start]
    right = usage.text[usage.end : usage.end + reach]
    if usage.start > reach:
        left = "…" + left.split(" ", 1)[-1]
    if usage.end + reach < len(usage.text):
        right = right.rsplit(" ", 1)[0] + "…"
    return " ".join(f"{left}[{usage.target}]{right}".split())


def marked(usage: Usage) -> str:
    """Returns the whole text, with the target in brackets."""
    return concordance(usage, len(usage.text))


@dataclass(frozen=True)
class QuotationCell(TableCell):
    short: str = ""
    """What a terminal shows in place of the whole text."""


@dataclass(repr=False)
class QuotingReport(Report):
    """A report whose quotations are whole in every format but the terminal's."""

    def render(self, format: str = "table", width: int = 80, colour: bool = False) -> str:
        if format != "table":
            return super().render(format, width, colour)
        tables = [*map(_shortened, self.tables)]
        return Report(self.records, tables, text=self.text).render(format, width, colour)


def _shortened(table: Table) -> Table:
    def short(cell: TableCell) -> TableCell:
        return TableCell(cell.short) if isinstance(cell, QuotationCell) else cell

    return replace(table, sections=[[[*map(short, x)] for x in rows] for rows in table.sections])


def quotation_cells(usage: Usage) -> list[TableCell]:
    """Returns the source and the text. The source ends with the target's offsets in the text."""
    source = ", ".join(filter(None, [usage.document, f"{usage.start}:{usage.end}"]))
    return [
        QuotationCell(source, short=usage.document),
        QuotationCell(marked(usage), short=concordance(usage, 60)),
    ]


def quotation_table(
    heading: str, sections: Sequence[Sequence[tuple[str, Usage]]], periods: Sequence[str]
) -> Table:
    """Each usage comes with the text of its first cell. Without a year, its period is shown."""

    def row(text: str, usage: Usage) -> list[TableCell]:
        when = periods[usage.period - 1] if usage.year is None else str(usage.year)
        return [TableCell(text), TableCell(when), *quotation_cells(usage)]

    headings = [*map(TableCell, (heading, "When", "Source", "Quotation"))]
    return Table("", headings, [[row(*x) for x in each] for each in sections if each], 4)


def usage_record(usage: Usage, periods: Sequence[str]) -> Record:
    """A source's column that is named like one of ours gets `source_` before its name."""
    record = {key: getattr(usage, key) for key in _FIELDS} | {"period": periods[usage.period - 1]}
    taken = {*_FIELDS, "vector"}
    return record | {"source_" * (key in taken) + key: x for key, x in usage.columns.items()}


def for_spreadsheet(record: Record, prefix: str = "") -> Record:
    """CSV puts an apostrophe before a text that begins like a formula, which moves the target."""
    moved = len(inert(record[f"{prefix}text"])) - len(record[f"{prefix}text"])
    offsets = {prefix + key: record[prefix + key] + moved for key in ("start", "end")}
    return record | offsets if moved else record
