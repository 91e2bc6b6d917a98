"""Compares two embedding spaces after rotating one onto the other."""

from collections.abc import Sequence

import numpy as np

from scd_bench.api import Array, unit_rows


def centred(rows: Array) -> Array:
    """Scaled to unit length, then centred on the whole vocabulary, and not scaled again."""
    rows = unit_rows(rows)
    return rows - rows.mean(0)


def aligned_distances(old: Array, new: Array, shared: Sequence[tuple[int, int]]) -> Array:
    """The cosine distance of each shared pair of rows, under the rotation that suits them best."""
    first, second = np.transpose(shared)
    a, b = centred(old)[first], centred(new)[second]
    left, _, right = np.linalg.svd((a.T @ b).astype(float))
    return 1 - (unit_rows(a @ (left @ right)) * unit_rows(b)).sum(1)
