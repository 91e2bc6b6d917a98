"""Encoding speed on RuShiftEval's usages. Tokenising is timed; loading the model is not."""

import re
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from typing import Any

from peer import marked_checkpoint, word_transformer
from timing import Ratio, component, real_usages, seconds

from scd_bench.api import Usage
from scd_bench.modeling import XLM_R_BASE, XLM_R_LARGE

_ROUNDS = 3
_USAGES = 256
_USAGES_FOR_LARGE = 96
_SENTENCES = 40


def _rate(encode: Callable[[Any], object], inputs: Sequence[Any], repeats: int = 2) -> float:
    encode(inputs[:8])
    return len(inputs) / seconds(lambda: encode(inputs), repeats)


def _our_rate(spec: str, usages: Sequence[Usage]) -> float:
    return _rate(component("encoder", spec).encode, usages)


def _ratio(work: str, peer: str, theirs: float, ours: float) -> Ratio:
    return Ratio(work, f"{peer}: {theirs:.1f} usages/s", f"{ours:.1f} usages/s", ours / theirs)


def same_model() -> Iterator[Ratio]:
    import torch
    from sentence_transformers import SentenceTransformer

    usages, folder = real_usages("rushifteval-1", _USAGES), marked_checkpoint(XLM_R_BASE)
    work, rounds = "Encoding, XLM-R base", []
    for _ in range(_ROUNDS):  # in turn, as a shared machine's speed drifts
        theirs = _USAGES / word_transformer(folder, usages)["seconds"]
        rounds.append((theirs, _our_rate(f"xl-lexeme:model={folder}", usages)))
    theirs, ours = map(median, zip(*rounds, strict=True))
    yield _ratio(work, "WordTransformer", theirs, ours)
    marked = [f"{u.text[: u.start]}<t>{u.target}</t>{u.text[u.end :]}" for u in usages]
    model = SentenceTransformer(folder, device="cpu")
    yield _ratio(work, "sentence-transformers", _rate(model.encode, marked, repeats=1), ours)
    if torch.cpu._is_avx512_bf16_supported():
        model = model.to(torch.bfloat16)
        yield _ratio(work, "sentence-transformers, bf16", _rate(model.encode, marked), ours)


def shipped_encoders() -> Iterator[Ratio]:
    usages = real_usages("rushifteval-1", _USAGES)
    few = usages[:_USAGES_FOR_LARGE]
    theirs = len(few) / word_transformer(marked_checkpoint(XLM_R_LARGE), few)["seconds"]
    for spec in ("sense-large", "sense-base"):
        for each in (spec, f"{spec}:precision=int8"):
            ours = _our_rate(each, usages)
            yield _ratio(f"Encoding, `{each}`", "WordTransformer, XLM-R large", theirs, ours)


def every_word() -> Iterator[Ratio]:
    """The peer gets one usage of each text, so that none of them shares a pass."""
    targets = real_usages("dev-dwug-en", _SENTENCES)
    texts = [usage.text for usage in targets]
    usages = [Usage(x[0], 1, text, *x.span()) for text in texts for x in re.finditer(r"\w+", text)]
    theirs = _our_rate("sense-base", targets)
    ours = _our_rate("sense-base:window=sentence", usages)
    yield _ratio("Every word of a text, sense-base", "A pass for each usage", theirs, ours)
