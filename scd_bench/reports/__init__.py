"""Results as tables and pages."""

from enum import StrEnum, auto


class Format(StrEnum):
    table = auto()
    json = auto()
    csv = auto()
    markdown = auto()
    latex = auto()
    html = auto()
    bibtex = auto()
