"""Lists and prunes the stores."""

import re
import time
from pathlib import Path

from scd_bench.identity import KEY_LENGTH
from scd_bench.store.files import SUFFIXES, cache_folder

_SECONDS_A_DAY = 86_400


def entries(store: str) -> list[Path]:
    """The files of a store that the harness made, with what a killed run left beside them."""
    ours = re.compile(rf"[0-9a-f]{{{KEY_LENGTH}}}\{SUFFIXES[store]}(\.[0-9a-f]{{8}}\.partial)?")
    return [path for path in (cache_folder() / store).glob("*") if ours.fullmatch(path.name)]


def sizes() -> dict[str, tuple[int, int]]:
    """How many files and bytes each store has, and the downloaded data."""
    files = {store: entries(store) for store in SUFFIXES}
    files["data"] = [path for path in (cache_folder() / "data").rglob("*") if path.is_file()]
    return {name: (len(each), sum(p.stat().st_size for p in each)) for name, each in files.items()}


def prune(unused_days: float) -> tuple[int, int]:
    """Removes what no run has used for that long, and returns how many files and bytes."""
    limit = time.time() - unused_days * _SECONDS_A_DAY
    stale = [path for store in SUFFIXES for path in entries(store) if path.stat().st_mtime <= limit]
    size = sum(path.stat().st_size for path in stale)
    for path in stale:
        path.unlink(missing_ok=True)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    return len(stale), size
