"""Runs token windows through a model in batches of similar length."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from scd_bench.api import Array, InputError

from .tokens import Tokens

# On a CPU the activations should stay in cache; an accelerator needs far more to be kept busy.
_CPU_BATCH_TOKENS = 1024
_ACCELERATOR_BATCH_TOKENS = 16_384
_MOST_CPU_WORKERS = 4


def load_model(folder: Path, pickled: bool) -> Any:
    from transformers import AutoModel
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        model, report = AutoModel.from_pretrained(
            folder,
            dtype=torch.float32,
            use_safetensors=not pickled,
            weights_only=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
    missing = sorted(
        key for key in report["missing_keys"] if not key.startswith(("pooler", "decoder"))
    )
    if missing:
        raise InputError(f"{folder} lacks {len(missing)} of its weights, such as {missing[0]}")
    return (model.get_encoder() if model.config.is_encoder_decoder else model).eval()


def batched(windows: Sequence[Tokens], budget: int) -> tuple[list[list[Tokens]], list[int]]:
    """Batches of at most `budget` tokens with padding, and each window's place among their rows."""
    order = sorted(range(len(windows)), key=lambda index: -len(windows[index].ids))
    batches, start = [], 0
    while start < len(order):
        size = max(1, budget // len(windows[order[start]].ids))
        batches.append([windows[index] for index in order[start : start + size]])
        start += size
    return batches, np.argsort(order).tolist()


class Network(ABC):
    def __init__(self, model: Any, layers: Sequence[int], precision: str, device: str) -> None:
        self.layers = layers
        self.dtype: torch.dtype = getattr(torch, precision)
        self.device = torch.device(device)
        # RoBERTa and its kin number positions from one past the padding index.
        padding = getattr(getattr(model, "embeddings", None), "padding_idx", None)
        self.first_position = 0 if padding is None else padding + 1
        positions = getattr(model.config, "max_position_embeddings", 1_000_000)
        self.max_positions: int = positions - self.first_position

    @abstractmethod
    def forward(self, batch: Sequence[Tokens]) -> torch.Tensor:
        """One pooled vector a window; the windows come longest first."""

    def pooled(self, windows: Sequence[Tokens]) -> Array:
        budget = _CPU_BATCH_TOKENS if self.device.type == "cpu" else _ACCELERATOR_BATCH_TOKENS
        batches, places = batched(windows, budget)
        forward = torch.inference_mode()(self.forward)
        with self.workers() as workers:
            vectors = torch.cat(list(workers.map(forward, batches)))
        return vectors.float().cpu().numpy()[places]

    @contextmanager
    def workers(self) -> Iterator[ThreadPoolExecutor]:
        """Batches side by side keep cores busier than one batch split between them."""
        threads = torch.get_num_threads()
        count = math.gcd(threads, _MOST_CPU_WORKERS) if self.device.type == "cpu" else 1
        workers = ThreadPoolExecutor(count, "encode", torch.set_num_threads, (threads // count,))
        try:
            yield workers
        finally:
            workers.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


class PaddedNetwork(Network):
    """Any architecture, through its own forward pass."""

    def __init__(self, model: Any, layers: Sequence[int], precision: str, device: str) -> None:
        super().__init__(model, layers, precision, device)
        self.model = model.to(self.device)
        self.padding = getattr(model.config, "pad_token_id", None) or 0

    def forward(self, batch: Sequence[Tokens]) -> torch.Tensor:
        gaps = [len(batch[0].ids) - len(window.ids) for window in batch]
        ids = [w.ids + [self.padding] * gap for w, gap in zip(batch, gaps, strict=True)]
        mask = [[1] * len(w.ids) + [0] * gap for w, gap in zip(batch, gaps, strict=True)]
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16):
            states = self.model(
                input_ids=torch.tensor(ids, device=self.device),
                attention_mask=torch.tensor(mask, device=self.device),
                output_hidden_states=True,
            ).hidden_states
        mean = torch.stack([states[layer].float() for layer in self.layers]).mean(0)
        return torch.stack([mean[row, w.start : w.end].mean(0) for row, w in enumerate(batch)])
