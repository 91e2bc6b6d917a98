"""Everything a plugin may import."""

from scd_bench.api.components import (
    Aggregator,
    Combination,
    Component,
    Dataset,
    Encoder,
    LearnedMetric,
    Method,
    Metric,
)
from scd_bench.api.hooks import hookimpl
from scd_bench.api.types import Array, PairVectors, Task, Usage, Word
from scd_bench.errors import InputError, NotApplicableError, UnavailableError
from scd_bench.store.memo import files_digest, remember

__all__ = [
    "Aggregator",
    "Array",
    "Combination",
    "Component",
    "Dataset",
    "Encoder",
    "InputError",
    "LearnedMetric",
    "Method",
    "Metric",
    "NotApplicableError",
    "PairVectors",
    "Task",
    "UnavailableError",
    "Usage",
    "Word",
    "files_digest",
    "hookimpl",
    "remember",
]
