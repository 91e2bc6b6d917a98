"""What sits on the pooled vectors: a shift and scale for each dimension, and the losses."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .batches import Batch

_FIRST_SHARPNESS, _FIRST_BOUNDARY = 6.0, 0.45
_ACROSS_WORDS = 0.25


class Head(nn.Module):
    shift: Tensor
    scale: Tensor

    def __init__(self, width: int, sets: int) -> None:
        super().__init__()
        self.register_buffer("shift", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        # Sets draw the line between senses in different places, so each has its own.
        self.boundary = nn.Parameter(torch.full((sets,), _FIRST_BOUNDARY))
        self.log_sharpness = nn.Parameter(torch.full((sets,), _FIRST_SHARPNESS).log())

    def standardise_on(self, rows: Tensor) -> None:
        self.shift, self.scale = rows.mean(0), 1 / rows.std(0, correction=0).clamp(min=1e-3)

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.shift) * self.scale

    def logistic(self, rows: Tensor, batch: Batch) -> Tensor:
        cosines, same = _cosines(rows, batch)
        logits = (cosines - self.boundary[batch.sets]) * self.log_sharpness[batch.sets].exp()
        return functional.binary_cross_entropy_with_logits(logits, same)


def _cosines(rows: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    cosines = functional.cosine_similarity(rows[batch.first], rows[batch.second])
    return cosines, cosines.new_tensor(batch.same)


def contrastive(rows: Tensor, batch: Batch, margin: float) -> Tensor:
    """Equation 1 of the SDML paper."""
    cosines, same = _cosines(rows, batch)
    distances = 1 - cosines
    return 0.5 * (same * distances**2 + (1 - same) * (margin - distances).relu() ** 2).mean()


def distillation(rows: Tensor, teacher: Tensor, batch: Batch) -> Tensor:
    """How far the cosines are from the teacher's: those of the pairs, and less so all others."""
    ours, theirs = functional.normalize(rows), functional.normalize(teacher)
    gaps = (ours @ ours.T - theirs @ theirs.T).square()
    return gaps[batch.first, batch.second].mean() + _ACROSS_WORDS * gaps.mean()
