"""Writes up a finished cell as a result, with all that is needed to cite and repeat it."""

from collections.abc import Mapping

from scd_bench.data.cards import Card
from scd_bench.data.wic import named_sets
from scd_bench.errors import NotApplicableError, describe
from scd_bench.results.model import Result, TrainingInfo
from scd_bench.results.signature import signed
from scd_bench.runner.grid import AXES
from scd_bench.runner.plan import Cell
from scd_bench.stats.evaluation import evaluated
from scd_bench.store.scores import Scores


def record(cell: Cell, scores: Scores | None, cards: Mapping[str, Card]) -> Result:
    result = Result(
        dataset=cell.entry.info.name,
        method=cell.row.name,
        title=cell.row.title,
        status="skipped" if isinstance(cell.problem, NotApplicableError) else "failed",
        reason=describe(cell.problem) if cell.problem else None,
        seed=cell.request.seed,
        command=_command(cell),
        data=cell.loaded.info if cell.loaded else cell.entry.info,
    )
    if scores is None:
        return result
    parts, training = cell.row.parts.values(), cell.training
    citations = [part.component.citation for part in parts if part.component.citation]
    done = {
        "status": "done",
        "scores": scores.scores,
        "key": cell.key,
        "created": scores.created,
        "software": scores.software,
        "components": [part.info() for part in parts],
        "training": training
        and TrainingInfo(
            name=training.name,
            description=training.description,
            key=training.key,
            fitted=scores.fitted,
        ),
        "overlap": _overlap(cell, cards),
        "citations": citations + (training.citations if training else []),
    }
    return signed(evaluated(result.model_copy(update=done), cell.benchmark.gold, scores.shuffled))


def _command(cell: Cell) -> str:
    typed = cell.row.typed
    files = [part.plugin.file for part in cell.row.parts.values() if part.plugin]
    only = {kind: [typed[kind]] if kind in typed else [] for kind in ("method", *AXES)}
    only["dataset"] = [cell.dataset]
    if cell.loaded and cell.request.words:
        only["words"] = list(cell.loaded.task.words)
    if cell.entry.card:
        only["plugin"] = [file for file in cell.request.plugin if file in files]
    return cell.request.model_copy(update=only).command()


def _overlap(cell: Cell, cards: Mapping[str, Card]) -> list[str]:
    """Declared training data that is this dataset or shares its source, and pairs found in it."""
    own = cell.entry.card
    names = {cell.entry.info.name}
    for card in cards.values():
        if own and set(card.source_names()) & set(own.source_names()):
            names |= {card.name, *card.groups}
    for name, pairs in named_sets().items():
        if own and pairs.files.source == own.source and own.name not in pairs.files.dev_words_of:
            names.add(name)
    parts = cell.row.parts.values()
    overlap = [name for part in parts for name in part.component.learned_from() if name in names]
    if cell.training:
        seen = {usage[2:] for usage in cell.training.usages()}
        if any(usage[2:] in seen for usage in cell.benchmark.usages()):
            overlap.append(cell.training.name)
    return list(dict.fromkeys(overlap))
