"""What the benchmarks share: a stopwatch, real usages, and the report's rows."""

import random
import time
from collections.abc import Callable
from typing import NamedTuple

from scd_bench.api import Usage
from scd_bench.data.benchmark import Selection, load_benchmark
from scd_bench.data.builtin import shipped_cards
from scd_bench.data.card_entry import CardEntry
from scd_bench.data.sources import Fetcher
from scd_bench.progress import Progress


class Ratio(NamedTuple):
    work: str
    peer: str
    ours: str
    ratio: float


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The fastest of the repeats: whatever else the machine does can only add time."""

    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(repeats))


def real_usages(dataset: str, count: int | None = None) -> list[Usage]:
    entry = CardEntry(shipped_cards()[dataset])
    usages = load_benchmark(entry, Selection(), Fetcher(Progress())).usages()
    return random.Random(0).sample(usages, count) if count else usages
