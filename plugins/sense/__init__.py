"""Sense-aware encoders: training them, and the ones that ship."""

from scd_bench.api import Component, hookimpl

from .recipes import Lora, Paper, SenseBaseRecipe, SenseLargeRecipe
from .shipped import Sense, SenseBase, SenseLarge
from .trained import Trained


@hookimpl
def scd_encoders() -> list[type[Component]]:
    return [SenseLarge, SenseBase, Trained]


@hookimpl
def scd_methods() -> list[type[Component]]:
    return [Sense]


@hookimpl
def scd_recipes() -> list[type[Component]]:
    return [Lora, Paper, SenseLargeRecipe, SenseBaseRecipe]
