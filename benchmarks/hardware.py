"""Encoding against the machine's own matrix-product rate."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import torch
from timing import Ratio, real_usages, seconds

from scd_bench.modeling import HuggingFace
from scd_bench.modeling.linear import FixedLinear

_ROWS, _REPEATS = 1024, 100


def _product_rate(width: int, dtype: torch.dtype) -> float:
    """Operations a second, the better of one product on all cores and one on each."""
    linear = FixedLinear(torch.randn(4 * width, width), None, dtype)
    rows, cores = torch.randn(_ROWS, width).to(dtype), torch.get_num_threads()

    def products(_: object = None) -> None:
        for _ in range(_REPEATS):
            linear(rows)

    together = seconds(products, 3)
    with ThreadPoolExecutor(cores, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        apart = seconds(lambda: list(pool.map(products, range(cores))), 3) / cores
    torch.set_num_threads(cores)
    return 8 * _ROWS * width**2 * _REPEATS / min(together, apart)


def share_of_the_product_rate() -> Iterator[Ratio]:
    """Only the products that are carried out count: the last layer is mostly the target's alone."""
    encoder, usages = HuggingFace(), real_usages("rushifteval-1", 512)
    windows, width = encoder.tokenize(usages), encoder.checkpoint.config["hidden_size"]
    tokens, targets = sum(len(w.ids) for w in windows), sum(w.end - w.start for w in windows)
    linear = 2 * width**2 * (12 * (encoder.depth - 1) * tokens + 2 * tokens + 10 * targets)
    attention = 4 * width * (encoder.depth - 1) * sum(len(w.ids) ** 2 for w in windows)
    ours = (linear + attention) / seconds(lambda: encoder.encode(usages), 3)
    limit = _product_rate(width, encoder.network.dtype)
    peer = f"Matrix products alone: {limit / 1e9:.0f} GFLOP/s"
    yield Ratio("Encoding, XLM-R base", peer, f"{ours / 1e9:.0f} GFLOP/s", ours / limit)
