"""Finds out what each cell needs and whether it can be had, before any encoding."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from scd_bench.api import LearnedMetric, files_digest
from scd_bench.data.benchmark import Benchmark, NoSuchWordsError, load_benchmark
from scd_bench.data.catalogue import Entry
from scd_bench.data.sources import Fetcher
from scd_bench.data.wic import TrainingSet, load_training_set
from scd_bench.errors import InputError, NotApplicableError, UnavailableError, unknown
from scd_bench.identity import identity
from scd_bench.registry.registry import Registry
from scd_bench.runner import grid
from scd_bench.runner.request import Request


@dataclass(eq=False)
class Cell:
    row: grid.Row
    dataset: Any
    """As it was typed."""
    entry: Entry
    request: Request
    loaded: Benchmark | None = None
    training: TrainingSet | None = None
    problem: BaseException | None = None
    culprit: str | None = None
    """The kind of component, or "dataset" or "training", that the problem arose in."""

    @property
    def benchmark(self) -> Benchmark:
        assert self.loaded
        return self.loaded

    @cached_property
    def key(self) -> str:
        return identity(
            data=self.benchmark.info.key,
            language=self.benchmark.task.language,
            parts={
                kind: part.key()
                for kind, part in self.row.parts.items()
                if kind != "method" or "encoder" not in self.row.parts
            },
            training=self.training and self.training.key,
            seed=self.request.seed,
            shuffles=self.request.shuffles,
            harness=_scoring_code(),
        )

    @contextmanager
    def catching(self, culprit: str, fatal: type[Exception] | tuple[()] = ()) -> Iterator[None]:
        """A fault in one cell is recorded in it and stops no other."""
        try:
            yield
        except fatal:
            raise
        except (Exception, SystemExit) as error:
            self.problem, self.culprit = error, culprit


@cache
def _scoring_code() -> str:
    return files_digest(Path(__file__).with_name(name) for name in ("scoring.py", "encoding.py"))


def plan(request: Request, registry: Registry, fetcher: Fetcher) -> list[Cell]:
    """Bad input raises; what is merely missing or inapplicable is noted in its cells."""
    rows = grid.rows(request, registry)
    columns = grid.datasets(request.dataset, registry, request.language, request.gold)
    cells = [Cell(row, *column, request, problem=row.problem) for column in columns for row in rows]

    resolve = _once(lambda part: part.parameters)
    benchmark = _once(lambda entry: load_benchmark(entry, request.selection(), fetcher))
    pairs = _once(lambda name, most: load_training_set(name, most, request.seed, fetcher))
    # Models come first: no dataset is downloaded for a method that cannot run.
    for cell in cells:
        for kind, part in cell.row.parts.items():
            if not cell.problem:
                with cell.catching(kind, InputError):
                    resolve(part)
                    _check_needs(part.component, cell.entry)
    for cell in _live(cells):
        with cell.catching("dataset", InputError):
            cell.loaded = benchmark(cell.entry)
    _check_words(request, cells)
    for cell in _live(cells):
        metric = cell.row.parts["metric"].component if "metric" in cell.row.parts else None
        if isinstance(metric, LearnedMetric):
            with cell.catching("training", InputError):
                own = cell.entry.card.own_pairs if cell.entry.card else None
                name = metric.training_set(cell.benchmark.task.language, own)
                cell.training = pairs(name, metric.max_pairs)
    return cells


def _live(cells: list[Cell]) -> list[Cell]:
    return [cell for cell in cells if not cell.problem]


def _once(function: Callable[..., Any]) -> Callable[..., Any]:
    """Like `functools.cache`, but a failure is not tried again either."""
    outcomes: dict[tuple[Any, ...], Any] = {}

    def remembered(*arguments: Any) -> Any:
        if arguments not in outcomes:
            try:
                outcomes[arguments] = function(*arguments)
            except (UnavailableError, NotApplicableError) as error:
                outcomes[arguments] = error
        if isinstance(outcomes[arguments], Exception):
            raise outcomes[arguments]
        return outcomes[arguments]

    return remembered


def _check_needs(component: Any, entry: Entry) -> None:
    # How many usages were annotated was set by the annotation budget, not by frequency.
    offered = [] if entry.info.usages == "annotated" else ["frequencies"]
    for need in component.needs:
        if need not in offered:
            kind = entry.info.usages
            raise NotApplicableError(f"{component.name} needs {need}, which {kind} usages lack")


def _check_words(request: Request, cells: list[Cell]) -> None:
    known = {word for cell in cells if cell.loaded for word in cell.loaded.all_words}
    known |= {w for c in cells if isinstance(c.problem, NoSuchWordsError) for w in c.problem.words}
    unread = any(c.culprit == "dataset" and isinstance(c.problem, UnavailableError) for c in cells)
    for word in request.words:
        if known and not unread and word not in known:
            raise unknown("word", word, known)
