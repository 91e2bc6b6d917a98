"""Records as JSON and CSV."""

import csv
import json
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

Record = dict[str, Any]
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def json_lines(records: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """One object a line: it can be read by eye, and is written by the fast encoder."""
    yield "["
    for count, record in enumerate(records, start=1):
        yield _json(record) + "," * (count < len(records))
    yield "]"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())


def csv_lines(records: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    fields = {key: None for record in records for key in record}
    # The writer returns what its file's `write` returns, which here is the line itself.
    file = SimpleNamespace(write=lambda line: line.removesuffix("\n"))
    writer = csv.writer(file, lineterminator="\n")
    yield writer.writerow(fields)
    for record in records:
        yield writer.writerow([inert(record.get(key)) for key in fields])


LINES = {"json": json_lines, "csv": csv_lines}
"""The formats that are meant for a program. They can be printed a line at a time."""


def inert(value: Any) -> Any:
    """A spreadsheet would run text that begins like a formula."""
    if isinstance(value, list | tuple | dict) or bool(getattr(value, "ndim", 0)):
        return _json(value)
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value
