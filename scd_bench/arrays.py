"""Rows of numbers, below both the API and what the API offers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


def unit_rows(rows: Array, order: int = 2) -> Array:
    """Each row scaled to length one in the L1 or L2 norm; a zero row stays as it is."""
    lengths = np.linalg.norm(rows, order, axis=-1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)
