"""The base class of recipes that train a transformer, with the settings that they share."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal

from pydantic import Field

from scd_bench.api import Component, InputError, Recipe, TrainingJob
from scd_bench.modeling.backbone import Backbone
from scd_bench.modeling.card import EncoderCard
from scd_bench.modeling.checkpoint import XLM_R_BASE
from scd_bench.modeling.encoder import TokenCount
from scd_bench.modeling.hugging_face import HuggingFace
from scd_bench.modeling.objective import Objective

if TYPE_CHECKING:
    from scd_bench.modeling.trainable import TrainableModel

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Rank = Annotated[int, Field(ge=0)]
Preset = Literal["reduced", "paper"]


def title_with_preset(component: Component, preset: str) -> str:
    """Returns a name for tables that says at which budget the component was trained."""
    others = [f"{key}={value}" for key, value in component.settings().items() if key != "preset"]
    return f"{component.name} ({', '.join([preset, *others])})"


class TransformerRecipe(Recipe):
    """Trains a Hugging Face model on the `objective` that a subclass gives."""

    version = "1"
    backbone_kind: ClassVar[type[Backbone]] = Backbone
    """The class that loads the model and tokenises for it."""
    model: str = XLM_R_BASE
    """The model to train: a name on the Hugging Face hub, or a folder."""
    revision: str = "main"
    """The model's branch, tag or commit."""
    layer: Count | None = None
    """The layers above this one are dropped. By default none is."""
    trained_layers: Count | None = None
    """How many of the top layers learn. By default all do."""
    rank: Rank = 16
    """The rank of the adapters. With 0, the weights themselves are trained."""
    max_tokens: TokenCount = 48
    """A longer text is cut around the target."""
    clean: bool = True
    """Whether markup is taken out of the texts."""
    learning_rate: Positive = 5e-4
    """The peak learning rate of AdamW."""
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    """The weight decay of AdamW."""
    dropout: bool = False
    """Whether to train with the model's dropout."""
    epochs: Count = 1
    """The passes over the training data."""
    steps: Count | None = None
    """Training ends after this many steps at the latest."""
    minutes: Positive | None = None
    """Training ends after this many minutes at the latest."""
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    """`auto` is `bfloat16` where the model and the hardware allow it."""
    device: str = "auto"
    """One of `auto`, `cpu`, `mps`, `cuda` or `cuda:N`."""
    allow_pickle: bool = False
    """Whether to read weights that are not in the safetensors format."""

    @abstractmethod
    def objective(self, job: TrainingJob) -> Objective:
        """Returns the batches and the loss to train on."""

    def base_settings(self) -> dict[str, Any]:
        """Returns the parameters of the plain `hf` model that is trained."""
        chosen = {key: getattr(self, key) for key in ("model", "revision", "allow_pickle")}
        return chosen | {"layer": str(self.layer or -1)}

    @cached_property
    def base(self) -> HuggingFace:
        return HuggingFace(precision=self.precision, device=self.device, **self.base_settings())

    def resolve(self) -> Mapping[str, str]:
        if self.rank and self.base.checkpoint.config.get("model_type") == "gpt2":
            raise InputError(f"{self.model} has no linear maps to adapt; train it with rank=0")
        return self.base.resolve()

    def trainable(
        self, job: TrainingJob, parent: Mapping[str, Any] | None = None, **card: Any
    ) -> TrainableModel:
        """Loads a model to train, from a `parent`'s weights if given. `card` sets card fields."""
        from scd_bench.modeling.trainable import TrainableModel

        local = Path(self.base.model).expanduser()
        fields = {
            "base_model": str(local.resolve()) if local.is_dir() else self.base.model,
            "base_revision": self.base.checkpoint.revision,
            "allow_pickle": self.base.allow_pickle,
            "layer": self.base.layers()[0],
            "max_tokens": self.max_tokens,
            "clean": self.clean,
            "training": dict(job.record),
        }
        backbone = self.backbone_kind(EncoderCard.model_validate(fields | card), self.base)
        return TrainableModel(backbone, self.rank, self.trained_layers, parent or {})

    def train(self, job: TrainingJob) -> None:
        import torch

        from scd_bench.modeling.trainer import Schedule, Trainer

        torch.manual_seed(job.seed)
        schedule = Schedule(*(getattr(self, key) for key in Schedule._fields))
        Trainer(self.objective(job), schedule, job).run()
