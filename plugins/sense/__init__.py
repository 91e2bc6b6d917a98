"""Sense-aware encoders: training them, and the ones that ship."""

from scd_bench.api import Component, hookimpl

from .recipes import Lora, Paper, SenseBaseRecipe, SenseLargeRecipe
from .trained import Trained


@hookimpl
def scd_encoders() -> list[type[Component]]:
    return [Trained]


@hookimpl
def scd_recipes() -> list[type[Component]]:
    return [Lora, Paper, SenseLargeRecipe, SenseBaseRecipe]
