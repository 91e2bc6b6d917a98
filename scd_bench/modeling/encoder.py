"""What the transformer encoders share: the checkpoint, the precision and the network."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from scd_bench.api import Array, Encoder, InputError, NotApplicableError, UnavailableError, Usage
from scd_bench.modeling.checkpoint import SMALL_PUBLIC_MODEL, Checkpoint, find_checkpoint
from scd_bench.modeling.hardware import device_for, has_fast_bfloat16, has_int8
from scd_bench.modeling.tokens import TokenWindow

if TYPE_CHECKING:
    from scd_bench.modeling.network import Network

TokenCount = Annotated[int, Field(ge=8)]
_PACKED_ARCHITECTURES = {"bert", "camembert", "roberta", "xlm-roberta"}


class TransformerEncoder(Encoder):
    """The mean of some tokens' hidden states. A subclass says which tokens and which layers."""

    version = "1"
    instead: ClassVar[str] = f"hf:model={SMALL_PUBLIC_MODEL}"
    """The encoder to offer where the model cannot be had."""
    model: str
    """A model on the Hugging Face hub, or a local folder."""
    revision: str = "main"
    """The model's branch, tag or commit."""
    max_tokens: TokenCount | None = None
    """A longer text is cut around the target."""
    precision: Literal["auto", "float32", "bfloat16", "int8"] = "auto"
    """`auto` is `bfloat16` where the model and the hardware allow it, and otherwise `float32`."""
    device: Annotated[str, Field(pattern=r"^(auto|cpu|mps|cuda(:\d+)?)$")] = "auto"
    """One of `auto`, `cpu`, `mps`, `cuda` or `cuda:N`."""
    allow_pickle: bool = False
    """Whether to read weights that are not in the safetensors format."""

    @abstractmethod
    def layers(self) -> list[int]:
        """Returns the hidden states to average, where 0 is the embedding output."""

    @abstractmethod
    def tokenize(self, usages: Sequence[Usage]) -> list[TokenWindow]:
        """Returns a window of at most `limit` tokens for each usage."""

    @property
    def window_size(self) -> int:
        return self.max_tokens or 512

    @property
    def limit(self) -> int:
        """The most tokens in a window."""
        return min(self.window_size, self.network.max_positions)

    def resolve(self) -> Mapping[str, str]:
        if self.checkpoint.pickled and not self.trusts_pickle():
            raise InputError(
                f"{self.model} has only pickled weights, which are not read unless asked for: "
                "convert them to safetensors, or add allow_pickle=true if you trust their source"
            )
        return {
            "revision": self.checkpoint.revision,
            "layer": "+".join(map(str, self.layers())),
            "precision": self.chosen_precision,
        }

    def trusts_pickle(self) -> bool:
        return self.allow_pickle

    def encode(self, usages: Sequence[Usage]) -> Array:
        return self.network.pooled(self.tokenize(usages))

    @cached_property
    def checkpoint(self) -> Checkpoint:
        """The model's files and settings."""
        try:
            return find_checkpoint(self.model, self.revision)
        except UnavailableError as error:
            raise UnavailableError(str(error), instead=self.instead) from error

    @property
    def depth(self) -> int:
        config = self.checkpoint.config
        for key in ("num_hidden_layers", "n_layers", "n_layer", "num_layers"):
            if key in config:
                return config[key]
        raise InputError(f"the config.json of {self.model} does not give its number of layers")

    @property
    def packable(self) -> bool:
        config = self.checkpoint.config
        return (
            config.get("model_type") in _PACKED_ARCHITECTURES
            and config.get("hidden_act", "gelu") == "gelu"
            and config.get("position_embedding_type", "absolute") == "absolute"
            and not config.get("is_decoder")
        )

    @property
    def chosen_precision(self) -> str:
        if self.precision == "int8" and not self._suits_int8():
            raise UnavailableError(
                "precision=int8 needs a BERT or RoBERTa model, and an x86 processor as the device"
            )
        if self.precision != "auto":
            return self.precision
        # Reduced precision has been checked against float32 on the packed network only.
        reduced = self.packable and has_fast_bfloat16(self.device)
        return "bfloat16" if reduced else "float32"

    def _suits_int8(self) -> bool:
        is_packed = self.network_kind(self.packable).needs_weights_only
        return is_packed and has_int8(self.device)

    def for_many_words(self) -> Self:
        is_slow = self.precision == "auto" and self.chosen_precision == "float32"
        return self.with_parameters(precision="int8") if is_slow and self._suits_int8() else self

    @cached_property
    def network(self) -> Network:
        """The loaded model. Its `pooled(windows)` returns their rows."""
        kind = self.network_kind(self.packable)
        model = self.load(kind.needs_weights_only)
        return kind(model, self.layers(), self.chosen_precision, device_for(self.device))

    def network_kind(self, packable: bool) -> type[Network]:
        from scd_bench.modeling.network import PaddedNetwork
        from scd_bench.modeling.packed import PackedNetwork

        return PackedNetwork if packable else PaddedNetwork

    def for_training(self) -> dict[str, Any]:
        """Returns the parameters with which a recipe starts from this encoder."""
        if self.precision == "int8":
            raise NotApplicableError("a model cannot be trained in int8; leave out precision=")
        shared = {key: getattr(self, key) for key in ("model", "precision", "device")}
        return shared | {"revision": self.revision or "main", "allow_pickle": self.trusts_pickle()}

    def load(self, weights_only: bool) -> Any:
        from scd_bench.modeling.network import load_model
        from scd_bench.modeling.weights import BertWeights

        return (BertWeights if weights_only else load_model)(self.checkpoint)
