"""Methods with one vector for each word and period."""

from scd_bench.api import Component, hookimpl

from .context_mean import ContextMean
from .counting import Count
from .op_sgns import OpSgns


@hookimpl
def scd_methods() -> list[type[Component]]:
    return [OpSgns, Count, ContextMean]
