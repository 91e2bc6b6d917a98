"""Our version of a published system, beside the published figure."""

from scd_bench.reports.board import Board
from scd_bench.reports.sheet import Cell, Sheet, figure


def beside_published(board: Board) -> list[Sheet]:
    sheet = Sheet("Ours beside the published figures", text_columns=3)
    sheet.headings = [*map(Cell, ("System", "Our row", "Dataset", "Ours", "Published"))]
    rows = [
        [
            Cell(published.method),
            Cell(board.titles[row], sheet.marks(difference)),
            Cell(column.data.short),
            *(Cell(figure(x), value=x) for x in (column.figures[row], published.spearman)),
        ]
        for published in board.published
        for row, difference in published.ours.items()
        for column in board.rated
        if column.shows(published) and row in column.figures
    ]
    sheet.sections = [rows]
    sheet.legend = ["Each note says how our row differs; the table above, how the usages do."]
    return [sheet] if rows else []
