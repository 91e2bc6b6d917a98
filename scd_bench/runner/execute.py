"""Does the planned work: each usage encoded once an encoder, each metric fitted once."""

import platform
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.metadata import version

from scd_bench.api import Array, Usage
from scd_bench.progress import Progress
from scd_bench.registry.outputs import checked_metric
from scd_bench.runner.encoding import Vectors, encoding_task, fill, raw_key
from scd_bench.runner.fitting import fit_key, fitted_state
from scd_bench.runner.plan import Cell
from scd_bench.runner.scoring import score_vectors, score_words
from scd_bench.store.fits import is_fitted
from scd_bench.store.scores import Scores, store_scores, stored_scores
from scd_bench.store.vectors import VectorStore

Outcome = tuple[Cell, Scores | None]
_RECORDED_LIBRARIES = ("numpy", "scipy", "torch", "transformers", "tokenizers")


def execute(cells: Sequence[Cell], progress: Progress) -> Iterator[Outcome]:
    """Yields each cell as it ends: with its scores, or with None and its problem set."""
    by_encoder: dict[str | None, list[Cell]] = defaultdict(list)
    for cell in cells:
        stored = None if cell.problem else stored_scores(cell.key)
        if cell.problem or stored:
            yield cell, stored
        else:
            encoder = cell.row.parts.get("encoder")
            by_encoder[raw_key(encoder) if encoder else None].append(cell)
    for key, group in by_encoder.items():
        if key is None:
            yield from _score_each(group, _score_method, progress)
        else:
            yield from _EncoderWork(VectorStore(key), progress).run(group)


def _score_method(cell: Cell) -> Scores:
    method = cell.row.parts["method"].component
    return score_words(cell.benchmark.task, method, cell.request.shuffles)


def _score_each(
    cells: Sequence[Cell], score: Callable[[Cell], Scores], progress: Progress
) -> Iterator[Outcome]:
    with progress.task("Scoring", len(cells)) as advance:
        for cell in cells:
            scores = None
            if not cell.problem:
                with cell.catching("method"):
                    computed = score(cell).model_copy(update={"software": _software()})
                    store_scores(cell.key, computed)
                    scores = computed
            advance(1)
            yield cell, scores


def _software() -> dict[str, str]:
    used = {name: version(name) for name in _RECORDED_LIBRARIES if name in sys.modules}
    return {"python": platform.python_version(), **used}


def _standardised(cell: Cell) -> bool:
    return cell.row.parts["encoder"].component.standardise


def _dataset_usages(cell: Cell) -> list[Usage]:
    # A word's score must not depend on which other words this run scores.
    return cell.benchmark.whole if _standardised(cell) else cell.benchmark.usages()


def _fit_key(cell: Cell) -> str:
    assert cell.training
    return fit_key(cell.row.parts["encoder"], cell.row.parts["metric"], cell.training)


class _EncoderWork:
    def __init__(self, store: VectorStore, progress: Progress) -> None:
        self._store, self._progress = store, progress
        self._vectors = lru_cache(maxsize=2)(self._read)  # a dataset, plain and standardised

    def run(self, cells: Sequence[Cell]) -> Iterator[Outcome]:
        self._encode(cells)
        cells[0].row.parts["encoder"].release()
        fits = {_fit_key(c): c for c in cells if c.training and not c.problem}
        with self._progress.task("Fitting metrics", len(fits)) as advance:
            for key, fitting in fits.items():
                with fitting.catching("metric"):
                    self._state(fitting)
                for cell in cells:
                    if fitting.problem and cell.training and _fit_key(cell) == key:
                        cell.problem = fitting.problem
                advance(1)
        yield from _score_each(cells, self._score, self._progress)

    def _encode(self, cells: Sequence[Cell]) -> None:
        """Each dataset and training set is a job: a bad usage fails only the cells needing it."""
        jobs: dict[object, tuple[list[Usage], list[Cell]]] = {}
        for cell in cells:
            job = (cell.benchmark.info.key, _standardised(cell))
            jobs.setdefault(job, (_dataset_usages(cell), []))[1].append(cell)
            if cell.training and not is_fitted(_fit_key(cell)):
                jobs.setdefault(cell.training.key, (cell.training.usages(), []))[1].append(cell)
        missing = []
        with cells[0].catching("encoder"):
            missing = self._store.missing(
                [usage for usages, _ in jobs.values() for usage in usages]
            )
        encoder = cells[0].row.parts["encoder"].component
        with encoding_task(encoder, missing, self._progress) as advance:
            for usages, needing in jobs.values():
                if live := [cell for cell in needing if not cell.problem]:
                    with live[0].catching("encoder"):
                        fill(self._store, encoder, usages, advance)
                    for cell in live:
                        cell.problem = live[0].problem

    def _state(self, cell: Cell) -> Mapping[str, Array] | None:
        encoder, metric = cell.row.parts["encoder"], cell.row.parts["metric"]
        return (
            fitted_state(encoder, metric, cell.training, self._progress) if cell.training else None
        )

    def _read(self, usages: tuple[Usage, ...], standardise: bool) -> Vectors:
        return Vectors(self._store, usages, standardise)

    def _score(self, cell: Cell) -> Scores:
        state = self._state(cell)
        scores = score_vectors(
            cell.benchmark.task,
            self._vectors(tuple(_dataset_usages(cell)), _standardised(cell)).of,
            checked_metric(cell.row.parts["metric"].component, state),
            cell.row.parts["aggregator"].component,
            cell.request.shuffles,
        )
        fitted = {name: array.item() for name, array in (state or {}).items() if array.size == 1}
        return scores.model_copy(update={"fitted": fitted})
