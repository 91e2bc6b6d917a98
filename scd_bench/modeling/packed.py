"""The BERT family's forward pass with no padding, and no work that pooling would discard.

A batch is one matrix with a row for each real token. Only attention needs to know where a
window ends. Matrix products use the chosen precision; the residual stream and the normalisation
stay in float32.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from scd_bench.modeling.attention import Attention
from scd_bench.modeling.int8 import Int8Linear
from scd_bench.modeling.linear import FixedLinear
from scd_bench.modeling.network import Network, indices, span_means, span_rows
from scd_bench.modeling.tokens import TokenWindow

_ROWS_IN_MULTIPLES_OF = 16
_CALIBRATION_WINDOWS, _CALIBRATION_TOKENS, _COMMON_TOKENS = 12, 32, 20_000


class _Layer:
    def __init__(self, layer: Any, dtype: torch.dtype, in_int8: bool, is_last: bool) -> None:
        def joined(*parts: Any, gelu: bool = False) -> Callable[[Tensor], Tensor]:
            weight, bias = torch.cat([x.weight for x in parts]), torch.cat([x.bias for x in parts])
            if in_int8:
                return Int8Linear(weight, bias, gelu)
            return FixedLinear(weight, bias, dtype, gelu)

        attention = layer.attention.self
        maps = [attention.query, attention.key, attention.value]
        self.dtype = dtype
        self.query = joined(maps[0]) if is_last else None
        self.projection = joined(*maps[1:] if is_last else maps)
        self.attention_out = joined(layer.attention.output.dense)
        self.attention_norm = layer.attention.output.LayerNorm
        self.up = joined(layer.intermediate.dense, gelu=True)
        self.down = joined(layer.output.dense)
        self.output_norm = layer.output.LayerNorm

    def __call__(self, hidden: Tensor, attend: Attention, keep: Tensor) -> Tensor:
        """Returns the next hidden state. The last layer returns only the rows in `keep`."""
        projected = self.projection(hidden.to(self.dtype))
        if not self.query:
            return self._updated(hidden, attend(projected))
        hidden = _padded(hidden.index_select(0, keep))
        context = attend(projected, self.query(hidden.to(self.dtype))[: len(keep)])
        return self._updated(hidden, _padded(context))[: len(keep)]

    def _updated(self, hidden: Tensor, context: Tensor) -> Tensor:
        hidden = self.attention_norm(hidden.add_(self.attention_out(context)))
        return self.output_norm(hidden.add_(self.down(self.up(hidden.to(self.dtype)))))


def _padded(rows: Tensor) -> Tensor:
    """oneDNN compiles and keeps a kernel for each number of rows, so fewer numbers save memory."""
    return functional.pad(rows, (0, 0, 0, -len(rows) % _ROWS_IN_MULTIPLES_OF))


class PackedNetwork(Network):
    needs_weights_only = True

    def __init__(self, model: Any, layers: Sequence[int], precision: str, device: str) -> None:
        in_int8 = precision == "int8"
        super().__init__(model, layers, "float32" if in_int8 else precision, device)
        self.embeddings = model.embeddings.to(self.device)
        self.heads: int = model.config.num_attention_heads
        needed = model.encoder.layer[: max(layers)]
        self.stack = [
            _Layer(layer.to(self.device), self.dtype, in_int8, layer is needed[-1])
            for layer in needed
        ]
        if in_int8:
            self._calibrate(model.config.vocab_size)

    @torch.inference_mode()
    def _calibrate(self, vocabulary: int) -> None:
        """Seeded random tokens favour no language, and keep a vector independent of the data."""
        length = min(_CALIBRATION_TOKENS, self.max_positions)
        draw, shape = np.random.default_rng(0), (_CALIBRATION_WINDOWS, length)
        tokens = draw.integers(min(_COMMON_TOKENS, vocabulary), size=shape)
        self.by_layer([TokenWindow(ids, 0, length) for ids in tokens.tolist()])

    def by_layer(self, batch: Sequence[TokenWindow]) -> Tensor:
        lengths = [len(window.ids) for window in batch]
        offsets = np.cumsum([0, *lengths[:-1]])
        rows, span_lengths = span_rows(batch, offsets.tolist())
        keep = indices(rows, self.device)
        attention = partial(Attention, lengths, self.heads, self.dtype, self.device)

        hidden = self._embed(batch, np.arange(sum(lengths)) - np.repeat(offsets, lengths))
        states = [hidden[keep]] if 0 in self.layers else []
        if lower := self.stack[:-1]:
            attend = attention()
            for depth, layer in enumerate(lower, start=1):
                hidden = layer(hidden, attend, keep)
                if depth in self.layers:
                    states.append(hidden[keep])
        if self.stack:
            asking = [sum(end - start for start, end in window.spans) for window in batch]
            states.append(self.stack[-1](hidden, attention(asking), keep))
        return span_means(states, span_lengths)

    def _embed(self, batch: Sequence[TokenWindow], positions: Any) -> Tensor:
        ids = np.fromiter(chain.from_iterable(window.ids for window in batch), int)
        tables, places = self.embeddings, indices(positions + self.first_position, self.device)
        rows = tables.word_embeddings(indices(ids, self.device))
        rows += tables.token_type_embeddings.weight[0]
        return tables.LayerNorm(rows.add_(tables.position_embeddings(places)))
