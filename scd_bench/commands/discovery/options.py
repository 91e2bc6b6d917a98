"""What `discover` is asked to do."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, FiniteFloat, PositiveInt

from scd_bench.commands.timeline.options import SenseOptions
from scd_bench.corpora.parts_of_speech import SUFFIXES
from scd_bench.types.options import Help, Texts

MinCount = Annotated[PositiveInt, Help("N", "The occurrences that a word needs in each period.")]


class DiscoverOptions(SenseOptions):
    method: Annotated[Any, Help("M", "Ranks the vocabulary alone, without the encoder.")] = None
    aggregator: Annotated[Any, Help("A", "Scores the change of each candidate.")] = None
    max_words: Annotated[
        int, Field(ge=2), Help("N", "The words that the encoder ranks; counts choose among more.")
    ] = 10_000
    min_count: MinCount = 10
    deviations: Annotated[FiniteFloat, Help("X", "The threshold, in standard deviations.")] = 1.0
    frequency_correction: Annotated[
        bool, Help("", "Judge a word against those of like frequency.")
    ] = True
    agree_with: Annotated[
        Texts, Help("PATH", "A second pair of corpora that must agree, named like the first.")
    ] = []
    dictionary: Annotated[
        Annotated[Literal["none"] | Path, Field(union_mode="left_to_right")] | None,
        Help("FILE|none", "The well-formed words, in place of the language's."),
    ] = None
    names: Annotated[
        Literal["usages", "words", "keep"],
        Help("usages|words|keep", "What to drop where a word is a name."),
    ] = "usages"
    pos: Annotated[
        Literal["noun", "verb", "adjective", "adverb"] | None,
        BeforeValidator(lambda name: SUFFIXES.get(str(name).lower(), str(name).lower())),
        Help("noun|verb|adjective|adverb", "Use only the usages with this part of speech."),
    ] = None
    shortlist: Annotated[
        int, Field(ge=0), Help("N", "The candidates to rerank and test; 0 for no test.")
    ] = 150
    max_usages: Annotated[
        int, Field(ge=2, le=1000), Help("N", "The usages of a candidate in each period.")
    ] = 100
    fdr: Annotated[
        float, Field(gt=0, le=1), Help("X", "The false-discovery rate; 1 keeps all.")
    ] = 0.05
    plain: Annotated[bool, Help("", "Use the pipeline that was published for DIACR-Ita.")] = False

    @property
    def encoder_ranks(self) -> bool:
        return bool(self.shortlist) and not self.method and not self.plain

    def choices(self) -> dict[str, Any]:
        return super().choices() | {"aggregator": self.aggregator}

    def in_effect(self) -> DiscoverOptions:
        """`plain` gives the published pipeline's settings to the options that were left out."""
        published = {"names": "words", "shortlist": 0, "frequency_correction": False}
        changes = {key: x for key, x in published.items() if key not in self.model_fields_set}
        return self.model_copy(update=changes) if self.plain else self
