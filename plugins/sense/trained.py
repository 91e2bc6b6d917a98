"""The encoder that reads what `scd-bench train` wrote."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from scd_bench.api import ENCODER_CARD, Array, InputError, Usage, files_digest

from ..encoders.base import TransformerEncoder
from ..encoders.checkpoint import Checkpoint
from ..encoders.hf import HuggingFace
from ..encoders.tokens import Tokens
from .backbone import Backbone
from .card import WEIGHTS, Card, read_card


class Trained(TransformerEncoder):
    """A folder that `scd-bench train` wrote."""

    name = "trained"
    revision: str = ""
    max_tokens: Annotated[int, Field(ge=8)] | None = None  # type: ignore[assignment]

    @property
    def home(self) -> Path:
        return Path(self.model).expanduser()

    @cached_property
    def card(self) -> Card:
        return read_card(self.home)

    @cached_property
    def backbone(self) -> Backbone:
        card = self.card
        return Backbone(
            card, HuggingFace(model=card.base_model, revision=self.revision or card.base_revision)
        )

    @property
    def checkpoint(self) -> Checkpoint:
        return self.backbone.base.checkpoint

    def trusts_pickle(self) -> bool:
        return self.allow_pickle or self.card.allow_pickle

    def learned_from(self) -> Sequence[str]:
        return self.card.training.get("trained_on", ())

    def layers(self) -> list[int]:
        return [self.card.layer]

    def resolve(self) -> Mapping[str, str]:
        if self.checkpoint.revision != self.card.base_revision and not self.revision:
            raise InputError(f"{self.card.base_model} has changed since {self.home} was trained")
        weights = files_digest([self.home / ENCODER_CARD, self.home / WEIGHTS])
        return {**super().resolve(), "weights": weights}

    def tokenize(self, usages: Sequence[Usage]) -> list[Tokens]:
        limit = min(self.max_tokens or self.card.max_tokens, self.network.max_positions)
        return self.backbone.tokenize(usages, limit)

    def load(self) -> Any:
        from .adapters import merge

        model = self.backbone.load()
        merge(model, self._weights)
        return model

    def encode(self, usages: Sequence[Usage]) -> Array:
        shift, scale = (self._weights[name].numpy() for name in ("head.shift", "head.scale"))
        return (super().encode(usages) - shift) * scale

    @cached_property
    def _weights(self) -> Mapping[str, Any]:
        from safetensors import SafetensorError
        from safetensors.torch import load_file

        try:
            return load_file(self.home / WEIGHTS)
        except SafetensorError as error:
            raise InputError(f"{self.home / WEIGHTS} is damaged: {error}") from error
