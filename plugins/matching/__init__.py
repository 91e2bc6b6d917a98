"""Aggregators that match earlier usages with later ones, or group them into senses."""

from scd_bench.api import Component, hookimpl

from .clusters import ApJsd, Widid
from .nearest import Amd, Samd
from .transport import OptimalTransport, Sus


@hookimpl
def scd_aggregators() -> list[type[Component]]:
    return [Amd, Samd, OptimalTransport, Sus, ApJsd, Widid]
