"""What a method that scores words itself can ask of the harness."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from scd_bench.arrays import Array

if TYPE_CHECKING:
    from scd_bench.api.components import Encoder
    from scd_bench.api.types import Parse, Usage, Word


class Harness(Protocol):
    """All that it returns is stored and reused. A spec must be one that the method `uses`."""

    def vectors(self, encoder: "str | Encoder", usages: Sequence["Usage"]) -> Array:
        """The rows of an encoder: a spec, or an object of the plugin's own."""

    def scores(self, method: str) -> Mapping[str, float]:
        """Another method's scores for this task."""

    def trained(self, recipe: str) -> Path:
        """The folder of what a recipe trains, on its own pairs or on this task's corpora."""

    def parses(self, usages: Sequence["Usage"]) -> list["Parse"]:
        """For a method that needs "parse"."""

    def words(self, lemmas: Sequence[str], most: int) -> Mapping[str, "Word"]:
        """For a method that needs "corpus": usages of other words, if both periods have some."""

    def progress(
        self, description: str, total: float
    ) -> AbstractContextManager[Callable[[float], None]]:
        """A bar, and the function that advances it."""
