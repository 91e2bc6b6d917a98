"""Untrained BERT, with the word's form taken out of its input."""

import re
from typing import Annotated, Literal

from pydantic import Field

from scd_bench.api import Combination, Component, NotApplicableError, Usage, bare, hookimpl
from scd_bench.modeling import MULTILINGUAL_BERT

_MODELS = {
    "en": "google-bert/bert-base-cased",
    "de": "google-bert/bert-base-german-cased",
    "sv": "KB/bert-base-swedish-cased",
}
_WORD = re.compile(r"[^\W\d_]+")


class LaicherApd(Combination):
    """The language's own BERT, layers 1 and 12 together; the average pairwise cosine distance."""

    name = "laicher-apd"
    added_parameters = ("multilingual",)
    encoder = f"hf:model={MULTILINGUAL_BERT},layer=1+12"
    metric = "cosine"
    aggregator = "apd"
    citation = """@inproceedings{laicher2021explaining,
  author = {Laicher, Severin and Kurtyigit, Sinan and Schlechtweg, Dominik and Kuhn, Jonas and
            Schulte im Walde, Sabine},
  title = {Explaining and Improving {BERT} Performance on Lexical Semantic Change Detection},
  booktitle = {Proceedings of the EACL Student Research Workshop},
  year = {2021}
}"""
    input: Literal["auto", "token", "lemma", "toklem"] = "auto"
    """The text as it is, all lemmatised, or with the target alone as its lemma."""
    multilingual: Annotated[str, Field(pattern=r"^((en|de|sv)(\+(en|de|sv))*)?$")] = ""
    """The languages, as in `sv+de`, for which mBERT stands in for their own BERT."""

    def encoder_for(self, language: str | None) -> str:
        if language not in _MODELS or language in self.multilingual.split("+"):
            return self.encoder
        return self.encoder.replace(MULTILINGUAL_BERT, _MODELS[language])

    def rewrite(self, usage: Usage, language: str | None) -> Usage:
        if self.input == "token" or (self.input == "auto" and language != "de"):
            return usage
        left, target, right = usage.text[: usage.start], bare(usage.word), usage.text[usage.end :]
        if self.input == "lemma":
            left, right = _lemmatised(left, language), _lemmatised(right, language)
        return usage._replace(text=left + target + right, start=len(left), end=len(left + target))


def _lemmatised(text: str, language: str | None) -> str:
    from simplemma import lemmatize

    try:
        return _WORD.sub(lambda word: lemmatize(word[0], lang=language or "none"), text)
    except ValueError as error:
        raise NotApplicableError("input=lemma needs a --language that simplemma has") from error


@hookimpl
def scd_methods() -> list[type[Component]]:
    return [LaicherApd]
