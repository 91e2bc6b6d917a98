"""Sheets as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterator, Sequence

from scd_bench.reports.plot import in_characters
from scd_bench.reports.sheet import Cell, Sheet, one_line

# An underscore inside a word is no markup, and a list or heading begins only at a line's start.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+>]|^-(?![.\d])")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def markdown(sheets: Sequence[Sheet]) -> str:
    return "\n\n".join(block for sheet in sheets for block in _blocks(sheet) if block)


def _blocks(sheet: Sheet) -> Iterator[str]:
    yield sheet.caption and f"**{_escaped(sheet.caption)}**"
    if sheet.points:
        yield "\n".join(["```", *in_characters(sheet.points), "```"])
    rule = [":--" if at < sheet.text_columns else "--:" for at in range(len(sheet.headings))]
    rows = [[_cell(cell) for cell in row] for section in sheet.sections for row in section]
    yield "\n".join(
        f"| {' | '.join(row)} |" for row in [list(map(_cell, sheet.headings)), rule, *rows]
    )
    notes = [f"<sup>{mark}</sup> {_escaped(note)}" for note, mark in sheet.notes.items()]
    yield "\n".join(f"- {line}" for line in [*map(_escaped, sheet.legend), *notes])
    if sheet.lines:
        text = "\n".join(map(one_line, sheet.lines))
        fence = "`" + max(["``", *re.findall("`+", text)], key=len)
        yield f"{fence}\n{text}\n{fence}"


def _cell(cell: Cell) -> str:
    text = f"**{_escaped(cell.text)}**" if cell.bold and cell.text else _escaped(cell.text)
    marks = f"<sup>{','.join(cell.marks)}</sup>" if cell.marks else ""
    return text + r"\*" * cell.tied + marks + (f" ({cell.control})" if cell.control else "")


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text).translate(_ENTITIES))
