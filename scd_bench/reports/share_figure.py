"""The shares of a word's senses through time, as a figure for a paper."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from scd_bench.reports.table import one_line

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FORMATS = ("svg", "pdf", "png")
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777")
"""Okabe and Ito's, which readers with colour blindness can tell apart, with grey for yellow."""
_PANELS_IN_ONE_COLUMN, _TITLE_CHARACTERS = 4, 88
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


class Series(NamedTuple):
    label: str
    shares: Sequence[float]
    intervals: Sequence[tuple[float, float]]


class TimeAxis(NamedTuple):
    places: Sequence[float]
    sizes: Sequence[int]
    """The usages at each place."""
    names: Sequence[str] | None
    """The periods' names, unless the places are years."""
    change: int | None
    interval: tuple[int, int] | None


def draw(word: str, finding: str, series: Sequence[Series], axis: TimeAxis) -> Figure:
    """Each sense has a panel, so that the intervals can be read, in greyscale too."""
    from matplotlib.figure import Figure

    shown = series[: len(_COLOURS)]
    columns = 1 if len(shown) <= _PANELS_IN_ONE_COLUMN else 2
    rows = math.ceil(len(shown) / columns)
    figure = Figure((6.3, 1.3 + 1.1 * rows), layout="constrained")
    heights = [*[1.0] * rows, 0.4]
    grid = figure.subplots(rows + 1, columns, sharex=True, squeeze=False, height_ratios=heights)
    panels = grid[:-1].ravel()
    for panel, each, colour in zip(panels, shown, _COLOURS, strict=False):
        _draw_shares(panel, each, axis, colour, columns)
    for unused in panels[len(shown) :]:
        unused.set_visible(False)
    for foot in grid[-1]:
        _draw_sizes(foot, axis, 70 // columns)
    for panel in grid.flat:
        panel.spines[["top", "right"]].set_visible(False)
        panel.tick_params(labelsize=8)
        panel.set_axisbelow(True)
    rest = f". The {len(shown)} largest of {len(series)} senses" * (len(shown) < len(series))
    figure.suptitle(one_line(f"‘{word}’. {finding}{rest}"), size=10, parse_math=False, wrap=True)
    return figure


def _draw_shares(panel: Axes, series: Series, axis: TimeAxis, colour: str, columns: int) -> None:
    lows, highs = zip(*series.intervals, strict=True)
    panel.vlines(axis.places, lows, highs, color=colour, alpha=0.35, linewidth=2.5)
    panel.plot(axis.places, series.shares, "o-", color=colour, markersize=3.5, linewidth=1.2)
    title = textwrap.fill(one_line(series.label), _TITLE_CHARACTERS // columns)
    panel.set_title(title, loc="left", size=9 if columns == 1 else 7.5, pad=3, parse_math=False)
    panel.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    panel.set_ylim(-0.06, 1.06)
    panel.grid(axis="y", color="0.92")
    if axis.change is not None and axis.interval:
        panel.axvspan(*axis.interval, color="0.9", linewidth=0, zorder=0)
        panel.axvline(axis.change, color="0.3", linestyle="--", linewidth=0.8)


def _draw_sizes(foot: Axes, axis: TimeAxis, characters_across: int) -> None:
    step = (axis.places[-1] - axis.places[0]) / max(len(axis.places), 12) or 1
    foot.bar(axis.places, axis.sizes, 0.5 * step, color="0.6")
    foot.set_title("Usages read", loc="left", size=9, pad=3)
    foot.set_yticks([0, max(axis.sizes)])
    if axis.names:
        turn = 90 * (sum(map(len, axis.names)) > characters_across)
        foot.set_xticks(axis.places, [*map(one_line, axis.names)], rotation=turn, parse_math=False)
    else:
        foot.locator_params(axis="x", integer=True, steps=[1, 2, 5, 10])
        foot.ticklabel_format(axis="x", useOffset=False)


def saved(figure: Figure, format: str, name: str = "") -> bytes:
    """Returns the same bytes each time. `name` keeps apart the ids of figures on one page."""
    from matplotlib import rc_context

    # Text stays text in SVG, so that it can be edited and the viewer's fonts show any script.
    style: Any = {"svg.fonttype": "none", "svg.hashsalt": name, "pdf.fonttype": 42}
    file = io.BytesIO()
    with rc_context(style), warnings.catch_warnings():
        if format == "svg":
            warnings.filterwarnings("ignore", "Glyph")
        figure.savefig(file, format=format, dpi=300, metadata=_UNDATED[format])
    return re.sub(rb'<g id="\w+\.?\w*"', b"<g", file.getvalue()) if name else file.getvalue()
