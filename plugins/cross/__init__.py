"""DeepMistake: a cross-encoder, which reads two usages together."""

from scd_bench.api import Component, hookimpl

from .method import DeepMistake
from .recipes import Cross, CrossPaper


@hookimpl
def scd_methods() -> list[type[Component]]:
    return [DeepMistake]


@hookimpl
def scd_recipes() -> list[type[Component]]:
    return [Cross, CrossPaper]
