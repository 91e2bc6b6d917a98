"""Encoders, which turn usages into vectors."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple, Self

from numpy.typing import ArrayLike

from scd_bench.api.component import Component
from scd_bench.errors import NotApplicableError
from scd_bench.types.usage import Usage


class EncoderTraits(NamedTuple):
    """What an encoder knows about its own vectors, so that metrics and aggregators can suit it."""

    unit_length: bool = False
    """Whether only a vector's direction carries meaning, as after training on the cosine."""
    pairs: Sequence[str] = ()
    """The word-in-context sets on which to fit a metric for it."""
    reliability: Mapping[str, float] = {}
    """For each language in which it was measured, how well it tells senses apart (AUC)."""


class Encoder(Component, ABC):
    """Turns usages into rows of numbers.

    A stored row is reused for every usage that agrees in the fields that `encode` has read. So an
    encoder that reads only `text`, `start` and `end` is not run again when usages are relabelled.
    """

    kind = "encoder"
    sweeps: ClassVar[Sequence[str]] = ()
    """The parameters whose values `encode_sweep` serves in one pass. It is not inherited."""
    standardise: bool = False
    """Whether each dimension gets zero mean and unit variance over the whole dataset."""

    @abstractmethod
    def encode(self, usages: Sequence[Usage]) -> ArrayLike:
        """Returns one row for each usage, in order. A row must not depend on the other usages."""

    def encode_sweep(
        self, encoders: Sequence[Self], usages: Sequence[Usage]
    ) -> Sequence[ArrayLike]:
        """Returns the rows of each of the encoders, which differ from this one only in `sweeps`."""
        return [encoder.encode(usages) for encoder in encoders]

    def encode_pairs(self, pairs: Sequence[tuple[Usage, Usage]]) -> ArrayLike:
        """Returns one row for each pair. Only a cross-encoder, which reads both at once, has it."""
        raise NotApplicableError(f"{self.name} is not a cross-encoder")

    def for_many_words(self) -> Self:
        """Returns the form of this encoder in which the usages of a sentence share their work."""
        return self

    def traits(self) -> EncoderTraits:
        """Returns what metrics, aggregators and clusterers should know about its vectors."""
        return EncoderTraits()
