"""Fitted metrics, as safetensors files."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from scd_bench.arrays import Array
from scd_bench.errors import ScdBenchError
from scd_bench.store.files import entry_path, write_atomically

FORMAT_VERSION = "1"


def stored_fit(key: str, fit: Callable[[], Mapping[str, Array]]) -> Mapping[str, Array]:
    from safetensors import SafetensorError
    from safetensors.numpy import save

    path = entry_path("metrics", key)
    with suppress(FileNotFoundError, SafetensorError):
        return read_fit(path)
    state = {name: np.asarray(array, order="C") for name, array in fit().items()}
    write_atomically(path, save(state, metadata={"format_version": FORMAT_VERSION}))
    return state


def is_fitted(key: str) -> bool:
    return entry_path("metrics", key).exists()


def read_fit(path: Path) -> dict[str, Array]:
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        if file.metadata()["format_version"] != FORMAT_VERSION:
            raise ScdBenchError(f"{path} was written by a newer scd-bench")
        return {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
