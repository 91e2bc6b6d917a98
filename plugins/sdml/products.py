import torch
from torch import Tensor


def times_transposed(a: Tensor, b: Tensor) -> Tensor:
    """`a @ b.T`. In float32, oneDNN is up to three times as fast as the BLAS behind `@`."""
    if a.dtype == torch.float32 and torch.backends.mkldnn.is_available():
        return torch.ops.mkldnn._linear_pointwise(a, b, None, "none", [], "")
    return a @ b.T
