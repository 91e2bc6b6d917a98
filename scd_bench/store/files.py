"""Where the stores live, and how a file gets there whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

SUFFIXES = {
    "vectors": ".sqlite",
    "metrics": ".safetensors",
    "scores": ".json",
    "memos": ".json",
    "corpora": ".sqlite",
    "lemmas": ".txt",
    "arrays": ".safetensors",
    "models": "",
}


def cache_folder() -> Path:
    moved = os.environ.get("SCD_BENCH_CACHE")
    return Path(moved).expanduser() if moved else platformdirs.user_cache_path("scd-bench")


def entry_path(store: str, key: str) -> Path:
    """The file for a key. Asking for it counts as a use, which is what pruning goes by."""
    path = cache_folder() / store / f"{key}{SUFFIXES[store]}"
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):
        os.utime(path)
    return path


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yields a file to write, which becomes `path` if nothing goes wrong."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        error.filename = error.filename or str(path)  # a full disk names no file
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with atomically(path) as partial:
        partial.write_bytes(content)
