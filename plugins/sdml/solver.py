"""ITML by blocks of constraints.

ITML visits one constraint at a time and adds a rank-one term to the matrix A. For a block of
pair differences V, everything those visits read lies in the small Gram matrix V A V', so they
run on that, and A takes all their terms in one product. The iterates are those of the plain
algorithm.

Throughout, inverse(A) = I + sum of sign * dual * v v'. So the large products can run in
float32: A is rebuilt from the duals in float64 at intervals and at the end.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.linalg.blas import dger
from scipy.linalg.lapack import dtrtri
from torch import Tensor

from scd_bench.api import Array

from .products import times_transposed

_BLOCK = 90  # small enough that BLAS updates the Gram matrix without waking its threads
_TOLERANCE = 1e-3
_SWEEPS_BETWEEN_REBUILDS = 25
_MOST_FLOAT32_DRIFT = 1e-4
_FLOAT32_FROM_OPERATIONS = 2e8


class BlockSolver:
    def __init__(
        self, differences: Array, same: NDArray[np.bool_], bounds: tuple[float, float]
    ) -> None:
        order = np.argsort(~same, kind="stable")
        self._differences = torch.tensor(differences[order], dtype=torch.float64)
        self._signs = np.where(same[order], 1.0, -1.0)
        self._inverse_bounds = 1 / np.where(same[order], *bounds)
        count, width = differences.shape
        large = count * width * width > _FLOAT32_FROM_OPERATIONS
        self._rows = self._differences.float() if large else self._differences
        self._matrix = torch.eye(width, dtype=self._rows.dtype)
        self.duals: Array = np.zeros(count)
        self.sweeps = 0

    def solve(self, gamma: float, most_sweeps: int, shuffle: bool = False) -> Array:
        """Sweeps on from the present duals, which suit any gamma as large as the last.

        The problem has one optimum. metric-learn's order, all same-sense pairs and then the
        others, swings about it; shuffling each sweep reaches it in a small share of the sweeps.
        """
        draw = np.random.default_rng(self.sweeps)
        for sweep in range(1, most_sweeps + 1):
            order = draw.permutation(len(self.duals)) if shuffle else np.arange(len(self.duals))
            before = self.duals.copy()
            for start in range(0, len(order), _BLOCK):
                self._visit(order[start : start + _BLOCK], gamma)
            self.sweeps += 1
            size = np.sqrt(np.square(self.duals).sum()) + np.sqrt(np.square(before).sum())
            if np.abs(self.duals - before).sum() <= _TOLERANCE * size:
                break
            if sweep % _SWEEPS_BETWEEN_REBUILDS == 0 and self._rows.dtype == torch.float32:
                self._rebuild()
        return self._rebuild().numpy()

    def restart(self, duals: Array) -> None:
        self.duals = duals.copy()
        self._matrix = self._exact_matrix().to(self._rows.dtype)

    def _visit(self, block: NDArray[np.intp], gamma: float) -> None:
        rows = self._rows[torch.from_numpy(block)]
        mapped = times_transposed(rows, self._matrix)
        gram = times_transposed(mapped, rows).numpy().astype(np.float64).T
        signs, duals = self._signs[block], self.duals[block]
        inverse_slacks = self._inverse_bounds[block] - signs * duals / gamma
        step = gamma / (gamma + 1)
        active, alphas, betas = [], [], []
        scalars = zip(signs.tolist(), duals.tolist(), inverse_slacks.tolist(), strict=True)
        for i, (sign, dual, inverse_slack) in enumerate(scalars):
            distance = gram.item(i, i)
            alpha = min(dual, sign * step * (1 / distance - inverse_slack)) if distance > 0 else 0
            if alpha:
                beta = sign * alpha / (1 - sign * alpha * distance)
                active.append(i)
                alphas.append(alpha)
                betas.append(beta)
                if i + 1 < len(block):
                    # In place on the later columns; positional, as keywords cost a third more.
                    dger(beta, gram[:, i], gram[i + 1 :, i], 1, 1, gram[:, i + 1 :], 1, 1, 1)
        if active:
            self.duals[block[active]] -= alphas
            self._add_terms(mapped[active], gram[np.ix_(active, active)], np.array(betas))

    def _add_terms(self, mapped: Tensor, gram: Array, betas: Array) -> None:
        """Each term is along A v for the A of its own visit, a mix of the block's earlier rows."""
        mixing = dtrtri(np.eye(len(betas)) - np.tril(gram, -1) * betas, lower=1)[0]
        directions = times_transposed(mapped.T, torch.tensor(mixing, dtype=mapped.dtype))
        weighted = directions * torch.tensor(betas, dtype=mapped.dtype)
        self._matrix += times_transposed(weighted, directions)

    def _exact_matrix(self) -> Tensor:
        used = np.flatnonzero(self.duals)
        rows = self._differences[torch.from_numpy(used)]
        inverse = rows.T @ (rows * torch.from_numpy((self._signs * self.duals)[used, None]))
        inverse.diagonal().add_(1)
        matrix = torch.linalg.inv(inverse)
        return (matrix + matrix.T) / 2

    def _rebuild(self) -> Tensor:
        exact = self._exact_matrix()
        probe = self._differences[:: max(1, len(self.duals) // _BLOCK)]
        running, true = ((probe @ a * probe).sum(1) for a in (self._matrix.double(), exact))
        if not (running / true - 1).abs().max() < _MOST_FLOAT32_DRIFT:
            self._rows = self._differences  # too ill-conditioned for float32
        self._matrix = exact.to(self._rows.dtype, copy=True)
        return exact
