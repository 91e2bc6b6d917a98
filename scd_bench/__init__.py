"""A benchmark harness for lexical semantic change detection."""

from typing import TYPE_CHECKING, Any

from scd_bench.errors import InputError, ScdBenchError
from scd_bench.version import VERSION as __version__

if TYPE_CHECKING:
    from scd_bench.calls import Results, discover, explain, load, robustness, run

__all__ = [
    "InputError",
    "Results",
    "ScdBenchError",
    "__version__",
    "discover",
    "explain",
    "load",
    "robustness",
    "run",
]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'scd_bench' has no attribute {name!r}")
    from scd_bench import calls

    return getattr(calls, name)
