"""The encoder that reads what `scd-bench train` wrote."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from scd_bench.api import Array, EncoderTraits, InputError, Usage, files_digest, identity
from scd_bench.modeling.backbone import Backbone
from scd_bench.modeling.card import WEIGHTS, EncoderCard, read_card
from scd_bench.modeling.checkpoint import Checkpoint
from scd_bench.modeling.encoder import TransformerEncoder
from scd_bench.modeling.hugging_face import HuggingFace, Layers, layers_named
from scd_bench.modeling.tokens import TokenWindow, Window

_SENTENCE_TOKENS = 128


class Trained(TransformerEncoder):
    """A folder that `scd-bench train` wrote."""

    name = "trained"
    backbone_kind: ClassVar[type[Backbone]] = Backbone
    shipped: ClassVar[Mapping[str, Path]] = {}
    """The folders inside a package, by the names that `model` gives them."""
    added_parameters = ("window",)
    revision: str = ""
    layer: Layers = "-1"
    """One layer, or several to average, as for `hf`."""
    window: Window = "target"
    """With `sentence`, the targets in one text share a pass through the model."""

    @property
    def home(self) -> Path:
        return self.shipped.get(self.model) or Path(self.model).expanduser()

    @cached_property
    def card(self) -> EncoderCard:
        """What the folder's `scd-bench.json` says."""
        return read_card(self.home)

    @cached_property
    def backbone(self) -> Backbone:
        if self.card.time != "none" and self.backbone_kind is Backbone:
            raise InputError(f"{self.home} reads periods; name the folder itself as the encoder")
        if self.window == "sentence" and self.card.pooling != "target":
            raise InputError(f"window=sentence: {self.home} marks one target in each window")
        revision = self.revision or self.card.base_revision
        base = HuggingFace(model=self.card.base_model, revision=revision, window=self.window)
        return self.backbone_kind(self.card, base)

    @property
    def checkpoint(self) -> Checkpoint:
        return self.backbone.base.checkpoint

    def trusts_pickle(self) -> bool:
        return self.allow_pickle or self.card.allow_pickle

    def learned_from(self) -> Sequence[str]:
        return self.card.training.get("trained_on", ())

    def traits(self) -> EncoderTraits:
        return self.card.traits()

    def for_many_words(self) -> Self:
        is_plain = self.backbone_kind is Backbone and self.card.pooling == "target"
        quick = super().for_many_words()
        return quick.with_parameters(window="sentence") if is_plain else quick

    def layers(self) -> list[int]:
        return layers_named(str(self.layer), self.card.layer, self.model)

    def network_kind(self, packable: bool) -> Any:
        return self.backbone.network_kind(packable)

    def resolve(self) -> Mapping[str, str]:
        if self.checkpoint.revision != self.card.base_revision and not self.revision:
            raise InputError(f"{self.card.base_model} has changed since {self.home} was trained")
        weights = identity(file=files_digest([self.home / WEIGHTS]), reading=self.card.reading())
        return {**super().resolve(), "weights": weights}

    @property
    def window_size(self) -> int:
        fewest = _SENTENCE_TOKENS if self.window == "sentence" else 0
        return self.max_tokens or max(self.card.max_tokens, fewest)

    def tokenize(self, usages: Sequence[Usage]) -> list[TokenWindow]:
        return self.backbone.tokenize(usages, self.limit)

    def load(self, weights_only: bool) -> Any:
        from scd_bench.modeling.adapters import merge

        model = self.backbone.load(weights_only)
        merge(model, self.weights)
        return model

    def encode(self, usages: Sequence[Usage]) -> Array:
        rows, head = super().encode(usages), self.head
        return (rows - head["shift"].numpy()) * head["scale"].numpy() if "shift" in head else rows

    @cached_property
    def weights(self) -> Mapping[str, Any]:
        """The tensors that were learned, by name."""
        from scd_bench.modeling.weights import read_tensors

        return read_tensors(self.home / WEIGHTS)

    @property
    def head(self) -> Mapping[str, Any]:
        """The tensors of the objective's head. Its `shift` and `scale` are applied to the rows."""
        named = self.weights.items()
        return {name.removeprefix("head."): x for name, x in named if name.startswith("head.")}

    def export(self, folder: Path) -> None:
        """Writes the adapters into a folder, in the form that peft loads."""
        from scd_bench.modeling.export import export_adapters

        export_adapters(self.card, self.weights, self.head, Path(folder))
