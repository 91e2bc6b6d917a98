"""An analysis as sheets and records."""

import numpy as np

from scd_bench.analysis.dimensions import Analysis
from scd_bench.reports.records import Record
from scd_bench.reports.sheet import Sheet, figure, plain_sheet
from scd_bench.stats.dimensions import quartile_overlap

QUARTERS = ["Top 25%", "25-50%", "50-75%", "Bottom 25%"]


def summary(analysis: Analysis) -> Record:
    importance = analysis.importance
    return {
        "dataset": analysis.dataset,
        "stand_in": analysis.stand_in,
        "top": float(analysis.correlations.max()),
        "top_by_chance": float(analysis.by_chance.mean()),
        "top_by_chance_95": float(np.quantile(analysis.by_chance, 0.95)),
        "top_on_held_back_words": analysis.held_back,
        "quartile_overlap": None
        if importance is None
        else quartile_overlap(importance, analysis.correlations).tolist(),
    }


def dimension_records(analysis: Analysis) -> list[Record]:
    importance = analysis.importance
    return [
        {"dataset": analysis.dataset, "dimension": at, "spearman": float(correlation)}
        | ({} if importance is None else {"importance": float(importance[at])})
        for at, correlation in enumerate(analysis.correlations)
    ]


def sheets(analysis: Analysis) -> list[Sheet]:
    found, records = summary(analysis), dimension_records(analysis)
    keys = [key for key in ("spearman", "importance") if key in records[0]]
    extremes = plain_sheet(
        f"{analysis.title}: the best and worst of {len(records):,} dimensions",
        ["Dimension", *(key.capitalize() for key in keys)],
        [[str(at), *(figure(records[at][key]) for key in keys)] for at in analysis.extremes],
    )
    extremes.legend = [
        f"By chance the best of that many reaches {figure(found['top_by_chance'])} on average, "
        f"and {figure(found['top_by_chance_95'])} one time in twenty.",
        f"Chosen on half of the words, the best reaches {figure(analysis.held_back)} on the rest.",
        *([f"Stand-in: {analysis.stand_in}."] if analysis.stand_in else []),
    ]
    if found["quartile_overlap"] is None:
        return [extremes]
    counts = zip(QUARTERS, found["quartile_overlap"], strict=True)
    overlap = plain_sheet(
        "Dimensions by importance in the learned matrix (rows) and by Spearman (columns)",
        ["Importance", *QUARTERS],
        [[quarter, *map(str, row)] for quarter, row in counts],
    )
    overlap.legend = [f"By chance each count would be {len(records) / 16:g}."]
    return [extremes, overlap]
