"""The `discover` command, and its report."""

from collections.abc import Callable, Sequence

from scd_bench.api import Usage
from scd_bench.commands.discovery.explanation import WordExplanation, peculiar_usages
from scd_bench.commands.discovery.options import DiscoverOptions
from scd_bench.commands.discovery.search import Candidate, Search
from scd_bench.commands.discovery.views import explanation_tables
from scd_bench.pipeline.pipeline import Pipeline
from scd_bench.reports.quotations import QuotingReport, for_spreadsheet, marked
from scd_bench.reports.records import Record
from scd_bench.reports.report import Report
from scd_bench.reports.table import Table, TableCell, format_number, plain_table


def discover(options: DiscoverOptions, pipeline: Pipeline) -> Report:
    """`scd-bench list defaults` shows the method, encoder, metric and clusterer that it uses."""
    search = Search(options, pipeline)
    search.run()
    records = [_record(rank, x) for rank, x in enumerate(search.candidates, start=1)]
    for_review = [*map(_for_review, records)]
    tables = [_candidates(search, records), _steps(search)]
    return QuotingReport(
        records, tables, for_review, lambda: _explanations(search), aside=tables[1:]
    )


def _record(rank: int, candidate: Candidate) -> Record:
    word = candidate.evidence.word
    lost, new = word.old[len(word.old) // 2], word.new[len(word.new) // 2]
    history, kind = candidate.history, candidate.kind
    if history:
        lost, new = (peculiar_usages(history, period)[0] for period in (1, 2))
    return {
        "rank": rank,
        "word": candidate.word,
        "kind": kind and kind.name,
        "detail": kind and kind.detail,
        "change_year": history and history.change_year,
        "change_interval": history and history.change_interval,
        "score": candidate.distance if candidate.change is None else candidate.change,
        "effect": candidate.effect,
        "p_value": candidate.p_value,
        "q_value": candidate.q_value,
        "distance": candidate.distance,
        "deviations": candidate.deviations,
        "earlier_count": word.counts[0],
        "later_count": word.counts[1],
        "names_dropped": candidate.evidence.names,
        **_quoted("earlier", lost),
        **_quoted("later", new),
    }


def _quoted(side: str, usage: Usage) -> Record:
    keys = ("year", "document", "id", "text", "start", "end")
    return {f"{side}_example": marked(usage)} | {f"{side}_{x}": getattr(usage, x) for x in keys}


def _for_review(record: Record) -> Record:
    return for_spreadsheet(for_spreadsheet(record, "earlier_"), "later_") | {
        "verdict": "",
        "gain": "",
        "loss": "",
        "comment": "",
    }


def _candidates(search: Search, records: Sequence[Record]) -> Table:
    options, (earlier, later) = search.options, search.periods
    texts: dict[str, Callable[[Record], str]] = {}
    figures: dict[str, Callable[[Record], str]] = {"Rank": lambda r: str(r["rank"])}
    if options.shortlist:
        texts["Kind of change"] = lambda r: r["kind"] + f" ({r['detail']})" * bool(r["detail"])
        if any(record["change_year"] is not None for record in records):
            figures["Year"] = lambda r: "" if r["change_year"] is None else str(r["change_year"])
        figures |= {
            "Change": lambda r: format_number(r["score"]),
            "q": lambda r: f"{r['q_value']:.2g}",
        }
    else:
        figures["Distance"] = lambda r: format_number(r["distance"])
        figures["Deviations"] = lambda r: f"{r['deviations']:.1f}"
    columns = [*texts.items(), *figures.items()]
    columns += [
        (earlier, lambda r: str(r["earlier_count"])),
        (later, lambda r: str(r["later_count"])),
    ]
    rows = [
        [
            TableCell(r["word"], link=f"word-{r['rank']}"),
            *(TableCell(text(r)) for _, text in columns),
        ]
        for r in records
    ]
    caption = f"{search.pair.title}: {len(rows)} candidates for change"
    headings = [TableCell("Word"), *(TableCell(name) for name, _ in columns)]
    table = Table(caption, headings, [rows], 1 + len(texts))
    table.legend = [
        "Changes of sense come first. Year: from the sampled usages; `scd-bench timeline` reads "
        "more, and gives an interval. Change: how far the word's senses moved, by "
        f"{search.setup.aggregator.name}. q: the false-discovery rate at which it is kept."
        if options.shortlist
        else f"Distance, Deviations: by {search.method.component.name}.",
        "The last two columns count the word's occurrences.",
    ]
    return table


def _steps(search: Search) -> Table:
    rows = [
        [
            step.name,
            step.detail,
            "" if step.removed is None else f"{step.removed:,}",
            f"{step.left:,}",
        ]
        for step in search.steps
    ]
    table = plain_table("Filters", ["Step", "", "Removed", "Left"], rows, 2)
    table.legend = search.notes
    return table


def _explanations(search: Search) -> list[Table]:
    histories, tables = search.histories(), []
    neighbours = search.pair.neighbours(search.method, [history.word for history in histories])
    source = f"by {search.method.component.name}"
    for rank, (each, near) in enumerate(zip(histories, neighbours, strict=True), start=1):
        title = f"{rank}. {each.word}"
        tables += explanation_tables(WordExplanation(each, near), title, source, f"word-{rank}")
    return tables
