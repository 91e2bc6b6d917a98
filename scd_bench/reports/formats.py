"""Chooses the writer for a format."""

from collections.abc import Mapping, Sequence
from typing import Any

from scd_bench.errors import unknown
from scd_bench.reports import Format, records
from scd_bench.reports.latex import latex
from scd_bench.reports.markdown import markdown
from scd_bench.reports.table import Table
from scd_bench.reports.terminal import terminal


def render_report(
    tables: Sequence[Table],
    found: Sequence[Mapping[str, Any]],
    format: str,
    width: int = 80,
    colour: bool = False,
) -> str:
    """Returns the tables for a reader, or the records for a program."""
    if format in records.LINES:
        return "\n".join(records.LINES[format](found))
    if format == "table":
        return terminal(tables, width, colour)
    if format == "markdown":
        return markdown(tables)
    if format == "latex":
        return latex(tables)
    if format == "html":
        from scd_bench.reports.html import page

        return page(tables)
    raise unknown("format", format, set(Format) - {format})
