"""Word scores, each with its control: the same method with the period labels permuted."""

import dataclasses
import random
from collections.abc import Callable, Sequence

import numpy as np

from scd_bench.api import Aggregator, Array, Method, Metric, Task, Usage, Word
from scd_bench.registry.outputs import as_array, word_scores
from scd_bench.store.scores import Scores


def _orders(task: Task, name: str, shuffles: int) -> list[list[int]]:
    """The word's usages as they are, then in each seeded permutation."""
    size = len(task.words[name].old) + len(task.words[name].new)
    draw = random.Random(f"control/{task.seed}/{name}")
    return [list(range(size)), *(draw.sample(range(size), size) for _ in range(shuffles))]


def score_vectors(
    task: Task,
    rows_of: Callable[[Sequence[Usage]], Array],
    metric: Metric,
    aggregator: Aggregator,
    shuffles: int,
) -> Scores:
    rounds: list[dict[str, object]] = [{} for _ in range(shuffles + 1)]
    for name, word in task.words.items():
        rows = as_array(metric.project(rows_of(word.old + word.new)))
        for scores, order in zip(rounds, _orders(task, name, shuffles), strict=True):
            old, new = np.split(rows[order], [len(word.old)])
            scores[name] = aggregator.score(old, new, metric)
    name = f"{aggregator.name} with {metric.name}"
    real, *shuffled = (word_scores(name, scores, task.words) for scores in rounds)
    return Scores(scores=real, shuffled=shuffled)


def score_words(task: Task, method: Method, shuffles: int) -> Scores:
    orders = {name: _orders(task, name, shuffles) for name in task.words}
    rounds = []
    for turn in range(shuffles + 1):
        words = {name: _reordered(word, orders[name][turn]) for name, word in task.words.items()}
        scores = method.score(dataclasses.replace(task, words=words))
        rounds.append(word_scores(method.name, scores, task.words))
    return Scores(scores=rounds[0], shuffled=rounds[1:])


def _reordered(word: Word, order: Sequence[int]) -> Word:
    pooled, cut = word.old + word.new, len(word.old)
    usages = tuple(
        Usage(pooled[i].word, 1 if at < cut else 2, *pooled[i][2:]) for at, i in enumerate(order)
    )
    return Word(usages[:cut], usages[cut:], word.counts)
