"""Compares two embedding spaces after rotating one onto the other."""

from collections.abc import Sequence

import numpy as np

from scd_bench.api import Array


def unit(rows: Array) -> Array:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return rows / np.where(lengths > 0, lengths, 1)


def centred(rows: Array) -> Array:
    """Scaled to unit length, then centred on the whole vocabulary, and not scaled again."""
    rows = unit(rows)
    return rows - rows.mean(0)


def aligned_distances(old: Array, new: Array, shared: Sequence[tuple[int, int]]) -> Array:
    """The cosine distance of each shared pair of rows, under the rotation that suits them best."""
    first, second = np.transpose(shared)
    a, b = centred(old)[first], centred(new)[second]
    left, _, right = np.linalg.svd((a.T @ b).astype(float))
    return 1 - (unit(a @ (left @ right)) * unit(b)).sum(1)
