"""Word-in-context accuracies as a sheet."""

from collections.abc import Sequence

from scd_bench.reports.records import Record
from scd_bench.reports.sheet import Cell, Sheet


def sheet(records: Sequence[Record]) -> Sheet:
    names = list(dict.fromkeys(record["dataset"] for record in records))
    rows: dict[str, dict[str, Cell]] = {}
    for record in records:
        accuracy, low, high = (100 * record[key] for key in ("accuracy", "low", "high"))
        cell = Cell(f"{accuracy:.1f}", control=f"{low:.1f}-{high:.1f}", value=accuracy)
        rows.setdefault(f"{record['encoder']} + {record['metric']}", {})[record["dataset"]] = cell
    return Sheet(
        "Word-in-context accuracy (%)",
        [Cell("Method"), *map(Cell, names)],
        [[[Cell(row), *(cells[name] for name in names)] for row, cells in rows.items()]],
        legend=["In parentheses: the 95% Wilson interval."],
    )
