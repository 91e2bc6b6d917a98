"""A linear map that multiplies 8-bit whole numbers, on x86 processors.

A few of a transformer's dimensions are far larger than the rest, and would use up the 8 bits. So
each dimension is centred and scaled, and a Hadamard rotation spreads what still stands out over
its neighbours. The weights take the inverse steps, and so only the rounding changes the result.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

_ROTATED_TOGETHER = 32
_LARGEST_INPUT, _ZERO = 127, 128
# Without VNNI, two products are added in 16 bits, which weights of the full 8 bits can overflow.
_LARGEST_WEIGHT = 63
_TINY = 1e-12


class Int8Linear:
    """The first rows that it gets set the centre and scale, so they should be typical ones."""

    def __init__(self, weight: Tensor, bias: Tensor, gelu: bool = False) -> None:
        from scipy.linalg import hadamard

        self._weight, self._bias, self._gelu = weight.detach().float(), bias.detach().float(), gelu
        size = math.gcd(weight.shape[1], _ROTATED_TOGETHER)
        self._rotation = torch.tensor(hadamard(size) / math.sqrt(size), dtype=torch.float32)
        self._is_calibrated = False

    def __call__(self, rows: Tensor) -> Tensor:
        if not self._is_calibrated:
            self._calibrate(rows)
        rows = self._rotated(torch.addcmul(self._shift, rows, self._factors))
        # Each row has a step of its own, so that it does not depend on the others in its batch.
        largest = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = largest.clamp_min_(_TINY) / _LARGEST_INPUT
        whole = rows.mul_(1 / steps).add_(_ZERO + 0.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, *self._packed, None, 1.0, 0, torch.float32, "none", [], ""
        )
        result = torch.addcmul(self._bias, products, steps, out=products)
        return functional.gelu(result) if self._gelu else result

    def _rotated(self, rows: Tensor) -> Tensor:
        return (rows.view(-1, len(self._rotation)) @ self._rotation).view(rows.shape)

    def _calibrate(self, rows: Tensor) -> None:
        """Shares each dimension's size evenly between the rows and the weights."""
        centre, spread = rows.mean(0), rows.std(0)
        # A dimension that is quiet in these rows may not be so in others.
        spread = spread + spread.median() + _TINY
        scales = (spread / (self._weight.square().mean(0).sqrt() + _TINY)).sqrt()
        self._factors, self._shift = 1 / scales, -centre / scales
        self._bias = self._bias + self._weight @ centre
        weight = self._rotated(self._weight * scales)
        steps = weight.abs().amax(1).clamp_min(_TINY) / _LARGEST_WEIGHT
        whole = (weight / steps[:, None]).round().to(torch.int8)
        zeros = torch.zeros(len(whole), dtype=torch.int64)
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None), steps, zeros
        self._is_calibrated = True
        del self._weight
