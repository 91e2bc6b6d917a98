"""The type of rows of numbers, below both the API and what the API offers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
