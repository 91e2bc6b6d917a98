"""Any Hugging Face encoder, pooled over the target's subwords."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from scd_bench.api import Array, InputError, NotApplicableError, Usage
from scd_bench.modeling.checkpoint import XLM_R_BASE
from scd_bench.modeling.encoder import TokenCount, TransformerEncoder
from scd_bench.modeling.tokens import (
    TokenWindow,
    Window,
    load_tokenizer,
    sentence_windows,
    target_windows,
)

_LAYERS = r"(-?\d+)(?:-(\d+))?"
Layers = Annotated[str, Field(pattern=f"^{_LAYERS}([+,]{_LAYERS})*$")]


def layers_named(text: str, depth: int, model: str) -> list[int]:
    chosen: list[int] = []
    for first, last in re.findall(_LAYERS, text):
        start = int(first) + (depth + 1 if int(first) < 0 else 0)
        stop = int(last or start)
        if not 0 <= start <= stop <= depth:
            raise InputError(f"layer={text}: {model} has layers 0 to {depth}")
        chosen += range(start, stop + 1)
    return sorted(set(chosen))


def _narrowed(window: TokenWindow, subwords: str) -> TokenWindow:
    if subwords == "first":
        return window._replace(end=window.start + 1)
    return window._replace(start=window.end - 1) if subwords == "last" else window


class HuggingFace(TransformerEncoder):
    """Any Hugging Face model or local folder; the mean of the target's subwords."""

    name = "hf"
    default = True
    sweeps = ("layer", "subwords")
    added_parameters = ("window",)
    model: str = XLM_R_BASE
    layer: Layers = "-1"
    """One layer (0 is the embeddings, -1 the last), or several to average: `9-12`, `1+12`."""
    subwords: Literal["mean", "first", "last", "sum"] = "mean"
    """How to pool the target's subwords."""
    max_tokens: TokenCount = 512
    window: Window = "target"
    """With `sentence`, the targets in one text share a pass through the model."""

    def title(self) -> str:
        settings = [
            "standardised" if key == "standardise" else f"{key}={value}"
            for key, value in self.settings().items()
            if key != "model"
        ]
        return " ".join([PurePath(self.model).name, *settings])

    def for_many_words(self) -> Self:
        return super().for_many_words().with_parameters(window="sentence")

    def layers(self) -> list[int]:
        return layers_named(str(self.layer), self.depth, self.model)

    def encode(self, usages: Sequence[Usage]) -> Array:
        windows = self.tokenize(usages)
        return self._summed_if_asked(self.network.pooled(windows), windows)

    def encode_sweep(self, encoders: Sequence[Self], usages: Sequence[Usage]) -> list[Array]:
        layers = sorted({layer for encoder in encoders for layer in encoder.layers()})
        whole = self._with_layers("+".join(map(str, layers)))
        windows, kinds = whole.windows(usages, whole.limit), sorted({x.subwords for x in encoders})
        spans = [_narrowed(window, kind) for kind in kinds for window in windows]
        pooled = whole.network.pooled(spans, by_layer=True)
        rows = dict(zip(kinds, np.split(pooled, len(kinds)), strict=True))
        means = (rows[x.subwords][:, [*map(layers.index, x.layers())]].mean(1) for x in encoders)
        return [x._summed_if_asked(each, windows) for x, each in zip(encoders, means, strict=True)]

    @cached_property
    def _with_layers(self) -> Callable[[str], Self]:
        """Keeps the last of these encoders, so that its network is loaded only once."""
        kind, parameters = type(self), self.parameters()
        return lru_cache(maxsize=1)(lambda layer: kind(**parameters | {"layer": layer}))

    def _summed_if_asked(self, rows: Array, windows: Sequence[TokenWindow]) -> Array:
        return rows * [[w.end - w.start] for w in windows] if self.subwords == "sum" else rows

    def for_training(self) -> dict[str, Any]:
        """Returns the parameters with which a recipe trains this model."""
        if self.subwords in ("first", "last"):
            raise NotApplicableError("a trained encoder averages the subwords; leave out subwords=")
        return super().for_training()

    def tokenize(self, usages: Sequence[Usage]) -> list[TokenWindow]:
        return [_narrowed(window, self.subwords) for window in self.windows(usages, self.limit)]

    def windows(self, usages: Sequence[Usage], limit: int) -> list[TokenWindow]:
        cut = sentence_windows if self.window == "sentence" else target_windows
        return cut(self.tokenizer, usages, limit)

    @cached_property
    def tokenizer(self) -> Any:
        """The model's fast tokenizer."""
        return load_tokenizer(self.checkpoint)
