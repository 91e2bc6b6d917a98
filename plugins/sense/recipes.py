"""Settings for the one trainer."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from scd_bench.api import InputError, Recipe, TrainingJob

from ..encoders.hf import HuggingFace
from .card import Pooling

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_MULTILINGUAL = (
    "mcl-wic-en",
    "mcl-wic-ru",
    "mcl-wic-fr",
    "mcl-wic-zh",
    "wic",
    "xl-wic-part-de",
    "swewic",
    "rusemshift-pairs-1",
    "rusemshift-pairs-2",
    "latin-senses",
)


class Lora(Recipe):
    """Low-rank adapters, the target's subwords, and a logistic loss on the cosine."""

    name = "lora"
    pairs: ClassVar[Sequence[str]] = ("mcl-wic-en",)
    model: str = "FacebookAI/xlm-roberta-base"
    revision: str = "main"
    layer: Count | None = None
    trained_layers: Count | None = None
    rank: Annotated[int, Field(ge=0)] = 16
    """0 trains the weights themselves."""
    pooling: Pooling = "target"
    max_tokens: Annotated[int, Field(ge=8)] = 48
    clean: bool = True
    loss: Literal["logistic", "contrastive"] = "logistic"
    margin: Positive = 0.5
    distillation: Positive = 10
    learning_rate: Positive = 5e-4
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    dropout: bool = False
    batch_pairs: Count = 28
    epochs: Count = 1
    steps: Count | None = None
    minutes: Positive | None = None
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    device: str = "auto"
    allow_pickle: bool = False

    @cached_property
    def base(self) -> HuggingFace:
        shared = ("model", "revision", "precision", "device", "allow_pickle")
        settings = {key: getattr(self, key) for key in shared}
        return HuggingFace(layer=str(self.layer or -1), **settings)

    def resolve(self) -> Mapping[str, str]:
        if self.rank and self.base.checkpoint.config.get("model_type") == "gpt2":
            raise InputError(f"{self.model} has no linear maps to adapt; train it with rank=0")
        return self.base.resolve()

    def train(self, job: TrainingJob) -> None:
        from .trainer import Trainer

        Trainer(self, job).run()


class Paper(Lora):
    """XL-LEXEME's, as the SDML paper gives it: markers, a contrastive loss, all weights."""

    name = "paper"
    pairs = ("mcl-wic-en", "xl-wic-de", "xl-wic-fr", "xl-wic-it", "am2ico-de", "am2ico-ru")
    model: str = "FacebookAI/xlm-roberta-large"
    rank: Annotated[int, Field(ge=0)] = 0
    pooling: Pooling = "markers"
    max_tokens: Annotated[int, Field(ge=8)] = 128
    clean: bool = False
    loss: Literal["logistic", "contrastive"] = "contrastive"
    learning_rate: Positive = 1e-5
    dropout: bool = True


class SenseLargeRecipe(Lora):
    """How `sense-large` was made."""

    name = "sense-large"
    pairs = _MULTILINGUAL
    model: str = "FacebookAI/xlm-roberta-large"
    layer: Count | None = 18
    trained_layers: Count | None = 10


class SenseBaseRecipe(Lora):
    """How `sense-base` was made."""

    name = "sense-base"
    pairs = _MULTILINGUAL
    layer: Count | None = 11
    trained_layers: Count | None = 9
