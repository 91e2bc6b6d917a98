"""Everything a plugin may import."""

from scd_bench.api.components import (
    Aggregator,
    Combination,
    Component,
    CorpusMethod,
    Dataset,
    Encoder,
    LearnedMetric,
    Method,
    Metric,
    Recipe,
)
from scd_bench.api.harness import Harness
from scd_bench.api.hooks import hookimpl
from scd_bench.api.types import (
    ENCODER_CARD,
    Adaptation,
    Pair,
    PairVectors,
    Parse,
    Scored,
    Task,
    TrainingJob,
    Usage,
    Word,
)
from scd_bench.arrays import Array, unit_rows
from scd_bench.errors import InputError, NotApplicableError, UnavailableError
from scd_bench.executor import meanwhile, spread
from scd_bench.identity import identity
from scd_bench.spelling import bare
from scd_bench.stats.decisions import best_threshold
from scd_bench.stats.dimensions import mean_absolute_differences
from scd_bench.store.arrays import remember_arrays
from scd_bench.store.corpus import Corpus
from scd_bench.store.files import write_atomically
from scd_bench.store.memo import files_digest, remember

__all__ = [
    "ENCODER_CARD",
    "Adaptation",
    "Aggregator",
    "Array",
    "Combination",
    "Component",
    "Corpus",
    "CorpusMethod",
    "Dataset",
    "Encoder",
    "Harness",
    "InputError",
    "LearnedMetric",
    "Method",
    "Metric",
    "NotApplicableError",
    "Pair",
    "PairVectors",
    "Parse",
    "Recipe",
    "Scored",
    "Task",
    "TrainingJob",
    "UnavailableError",
    "Usage",
    "Word",
    "bare",
    "best_threshold",
    "files_digest",
    "hookimpl",
    "identity",
    "mean_absolute_differences",
    "meanwhile",
    "remember",
    "remember_arrays",
    "spread",
    "unit_rows",
    "write_atomically",
]
