"""The pluggy hooks. Each returns classes, so registering loads nothing."""

from collections.abc import Iterable
from pathlib import Path

import pluggy

from scd_bench.api.components import (
    Aggregator,
    Combination,
    Dataset,
    Encoder,
    Method,
    Metric,
    Recipe,
)

PROJECT = "scd_bench"
hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec
def scd_encoders() -> Iterable[type[Encoder]]:
    raise NotImplementedError


@hookspec
def scd_metrics() -> Iterable[type[Metric]]:
    raise NotImplementedError


@hookspec
def scd_aggregators() -> Iterable[type[Aggregator]]:
    raise NotImplementedError


@hookspec
def scd_methods() -> Iterable[type[Method] | type[Combination]]:
    raise NotImplementedError


@hookspec
def scd_recipes() -> Iterable[type[Recipe]]:
    raise NotImplementedError


@hookspec
def scd_datasets() -> Iterable[type[Dataset] | Path]:
    """Datasets with their own reader, and paths of TOML cards."""
    raise NotImplementedError
