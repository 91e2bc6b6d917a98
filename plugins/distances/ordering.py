import numpy as np
from numpy.typing import NDArray

from scd_bench.api import Array


def fixed_order(rows: Array) -> NDArray[np.intp]:
    """So that draws and ties do not depend on the order in which the rows came."""
    return np.argsort(rows @ np.sin(np.arange(1, rows.shape[1] + 1)), kind="stable")
