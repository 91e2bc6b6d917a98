"""What a command found, for a reader and for a program."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scd_bench.reports.formats import render_report
from scd_bench.reports.records import Record
from scd_bench.reports.table import Table

if TYPE_CHECKING:
    import pandas


@dataclass(repr=False)
class Report:
    records: list[Record]
    """What `--format json` prints."""
    tables: Sequence[Table] = ()
    rows: list[Record] | None = None
    """What `--format csv` prints, where that differs."""
    appendix: Callable[[], Sequence[Table]] = list
    """Further tables for the HTML page."""
    text: str = ""
    """What a reader is shown where there are no tables."""
    notes: Sequence[str] = ()
    """What goes to stderr in the formats that are meant for a program."""
    aside: Sequence[Table] = ()
    """Tables that go there too."""
    failed: bool = False
    """Whether the command exits with 1."""

    @classmethod
    def of_files(cls, paths: Sequence[Path]) -> Report:
        """Returns the report of a command that only writes files."""
        text = "\n".join(f"Wrote {path}" for path in paths)
        return Report([{"file": str(path)} for path in paths], text=text)

    def render(self, format: str = "table", width: int = 80, colour: bool = False) -> str:
        if not self.tables and format not in ("json", "csv"):
            return self.text
        tables = [*self.tables, *(self.appendix() if format == "html" else ())]
        records = self.rows if format == "csv" and self.rows is not None else self.records
        return render_report(tables, records, format, width, colour)

    def pieces(self, format: str, width: int, colour: bool) -> Iterable[str]:
        """Returns what `render` does, in pieces to print one below the other."""
        return [self.render(format, width, colour)]

    def to_dataframe(self) -> pandas.DataFrame:
        import pandas

        return pandas.DataFrame(self.records if self.rows is None else self.rows)

    def _repr_html_(self) -> str | None:
        """A notebook shows this, or the plain text where it is None."""
        from scd_bench.reports.html import fragment

        return fragment(self.tables) if self.tables else None

    def __repr__(self) -> str:
        return self.render()
