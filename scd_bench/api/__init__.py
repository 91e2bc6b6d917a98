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
    Recipe,
)
from scd_bench.api.hooks import hookimpl
from scd_bench.api.types import (
    ENCODER_CARD,
    Pair,
    PairVectors,
    Task,
    TrainingJob,
    Usage,
    Word,
)
from scd_bench.arrays import Array
from scd_bench.errors import InputError, NotApplicableError, UnavailableError
from scd_bench.stats.decisions import best_threshold
from scd_bench.stats.dimensions import mean_absolute_differences
from scd_bench.store.files import write_atomically
from scd_bench.store.memo import files_digest, remember

__all__ = [
    "ENCODER_CARD",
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
    "Pair",
    "PairVectors",
    "Recipe",
    "Task",
    "TrainingJob",
    "UnavailableError",
    "Usage",
    "Word",
    "best_threshold",
    "files_digest",
    "hookimpl",
    "mean_absolute_differences",
    "remember",
    "write_atomically",
]
