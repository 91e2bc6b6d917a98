"""One method on several pairs of corpora: how far its scores depend on the corpus."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from scd_bench.api import Array, CorpusMethod, best_threshold
from scd_bench.corpus.places import Places
from scd_bench.data.corpus_entry import CorpusEntry
from scd_bench.data.sources import Fetcher
from scd_bench.discovery.corpora import CorpusPair, entries_named
from scd_bench.discovery.settings import Comparison
from scd_bench.errors import InputError, ScdBenchError, describe
from scd_bench.progress import Progress
from scd_bench.registry.registry import Registry
from scd_bench.results.model import Result
from scd_bench.runner import grid
from scd_bench.runner.cell import Cell
from scd_bench.runner.plan import plan
from scd_bench.runner.run import results_of
from scd_bench.stats.correlation import spearman
from scd_bench.stats.evaluation import changed_words

_BIN_WIDTH = 0.05
_MOST_BINS = 40
_FEWEST_WORDS_A_BIN = 10


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    words: int
    spearman: float | None


@dataclass(frozen=True)
class Robustness:
    method: str
    names: list[str]
    results: list[Result]
    """One for each pair, or none where there are no targets."""
    changed: Mapping[str, bool] | None
    """The binary gold."""
    vocabulary: list[str]
    similarities: Array
    """One minus the score, with a row for each pair and a column for each word."""

    def decisions(self, at: int) -> dict[str, bool]:
        result = self.results[at]
        return changed_words(result.scores, result.threshold) if result.scores else {}

    def disagreements(self) -> list[str]:
        decided = [self.decisions(at) for at in range(len(self.results))]
        words = decided[0] if decided else ()
        return [word for word in words if len({each[word] for each in decided}) > 1]

    def oracle_threshold(self, at: int) -> float | None:
        if not self.changed:
            return None
        scores = self.results[at].scores
        stable = np.array([not self.changed[word] for word in scores])
        return best_threshold(np.array(list(scores.values())), stable)

    def correlation(self, first: int, second: int) -> float | None:
        return spearman(self.similarities[first], self.similarities[second])

    def bins(self, first: int, second: int) -> Iterator[Bin]:
        """Of the words' similarities in the first pair."""
        own, other = self.similarities[first], self.similarities[second]
        width = max(_BIN_WIDTH, np.ptp(own) / _MOST_BINS) if len(own) else _BIN_WIDTH
        places = np.floor(own / width)
        for place in np.unique(places).tolist():
            inside = places == place
            enough = inside.sum() >= _FEWEST_WORDS_A_BIN
            found = spearman(own[inside], other[inside]) if enough else None
            yield Bin(
                round(place * width, 6), round((place + 1) * width, 6), int(inside.sum()), found
            )


def compare_corpora(request: Comparison, registry: Registry, progress: Progress) -> Robustness:
    fetcher = Fetcher(progress)
    rows = grid.rows(request, registry)
    benchmarks = (
        grid.datasets(request.dataset, registry, request.language) if request.dataset else []
    )
    if len(rows) != 1 or len(benchmarks) > 1:
        raise InputError("robustness takes one method and at most one dataset")
    if rows[0].problem:
        raise rows[0].problem
    typed, benchmark = benchmarks[0] if benchmarks else (None, None)
    named = entries_named(request.corpus, request.cut, request.language, registry)
    places = _places([entry.periods(fetcher) for entry in named], request.halves)
    language = request.language or named[0].info.language
    entries = [CorpusEntry(pair, language, benchmark) for pair in places]
    pairs = [CorpusPair.read(entry, request.seed, fetcher) for entry in entries]
    request = request.model_copy(
        update={"corpus": [x.typed for p in places for x in p], "cut": None}
    )

    def scored(
        columns: Sequence[CorpusEntry], asked: Comparison
    ) -> tuple[list[Cell], list[Result]]:
        cells = plan(asked, registry, fetcher, [(typed, entry) for entry in columns])
        results = results_of(cells, asked, registry, progress)
        for cell in cells:
            if cell.problem:
                raise ScdBenchError(f"{cell.entry.info.name}: {describe(cell.problem)}")
        return cells, results

    listed = request.gold or request.targets or request.words or benchmark
    cells, results = scored(entries, request) if listed or entries[0].targets() else ([], [])
    shared = sorted(set.intersection(*(set(p.vocabulary(request.min_count)) for p in pairs)))
    method = rows[0].parts.get("method")
    if method and isinstance(method.component, CorpusMethod):
        method.key()
        scores = [pair.scores(method.component, shared) for pair in pairs]
    else:  # every word costs an encoding of its usages
        shared = sorted(
            random.Random(request.seed).sample(shared, min(len(shared), request.vocabulary))
        )
        bare: dict[str, object] = {
            "gold": None,
            "targets": None,
            "words": [],
            "out": None,
            "shuffles": 0,
        }
        columns = [CorpusEntry(e.places, e.info.language, words=shared) for e in entries]
        sampled = scored(columns, request.model_copy(update=bare))[1] if shared else []
        shared = [word for word in shared if all(word in each.scores for each in sampled)]
        scores = [np.array([each.scores[word] for word in shared]) for each in sampled]
    gold = cells[0].benchmark.gold if cells else None
    common = set.intersection(*(set(result.scores) for result in results)) if results else set()
    for result in results:
        result.scores = {word: score for word, score in result.scores.items() if word in common}
    names = [named[0].marked(CorpusEntry(pair, None).info.name) for pair in places]
    similarities = 1 - np.array(scores).reshape(len(pairs), len(shared))
    return Robustness(
        rows[0].title, names, results, gold.binary if gold else None, shared, similarities
    )


def _places(places: list[Places], halves: bool) -> list[Places]:
    if halves:
        places = [
            (replace(old, part=(half, 2)), replace(new, part=(half, 2)))
            for old, new in places
            for half in (1, 2)
        ]
    if len(places) < 2:
        raise InputError("robustness needs two pairs of corpora or more, or one with --halves")
    return places
