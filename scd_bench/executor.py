"""Spreads work over this machine's cores, or over a Dask cluster."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import Any

from scd_bench.errors import InputError, UnavailableError

_client: ContextVar[Any] = ContextVar("dask client", default=None)
_SECONDS_TO_CONNECT = 10
_ITEMS_A_WORKER = 3
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# A worker that loads a library and a model grows by so much that loky would warn of a leak.
_WORKER_ENVIRONMENT = _ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "4e9"}


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Inside this block, `spread` uses the Dask scheduler at this address."""
    if not address:
        yield
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError('--scheduler needs Dask: pip install "scd-bench[dask]"') from error
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UnavailableError(f"no Dask scheduler answers at {address}") from error
    token = _client.set(client)
    try:
        yield
    finally:
        _client.reset(token)
        client.close()


def on_cluster() -> bool:
    return _client.get() is not None


def spread[Item, Outcome](
    function: Callable[[Item], Outcome], items: Iterable[Item], processes: bool = True
) -> Iterator[Outcome]:
    """Yields `function(item)` for each item in order, computed on all cores or on the cluster.

    Without a cluster, `processes=False` keeps the work in this process. That suits work that is
    quick, or that uses every core by itself.
    """
    if client := _client.get():
        yield from _in_order(
            lambda item: client.submit(function, item, pure=False),
            lambda: sum(client.nthreads().values()),
            items,
        )
        return
    pending = iter(items)
    first = list(islice(pending, 2 * processes))
    if len(first) < 2:
        yield from map(function, chain(first, pending))
        return
    import loky

    workers = loky.cpu_count()
    pool = loky.get_reusable_executor(
        workers, initializer=_start_worker, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
    )
    yield from _in_order(
        lambda item: pool.submit(function, item),
        lambda: workers,
        chain(first, pending),
        abandon=lambda: pool.shutdown(kill_workers=True),
    )


def meanwhile[Item, Outcome](
    function: Callable[[Item], Outcome], items: Iterable[Item]
) -> Iterator[Outcome]:
    """Yields `function(item)` for each item in order, computed ahead on a second thread.

    It suits libraries that release Python's lock, such as numpy, on data too large to send.
    """
    with ThreadPoolExecutor(1) as thread:
        yield from _in_order(lambda item: thread.submit(function, item), lambda: 1, items)


def _in_order[Item](
    submit: Callable[[Item], Any],
    workers: Callable[[], int],
    items: Iterable[Item],
    abandon: Callable[[], None] = lambda: None,
) -> Iterator[Any]:
    under_way: deque[Any] = deque()

    def oldest() -> Any:
        outcome = under_way[0].result()
        under_way.popleft()
        return outcome

    try:
        for item in items:
            under_way.append(submit(item))
            if len(under_way) >= _ITEMS_A_WORKER * max(1, workers()):  # workers come and go
                yield oldest()
        while under_way:
            yield oldest()
    finally:
        if not all(future.done() for future in under_way):
            abandon()


def _start_worker(parent: int) -> None:
    # Ctrl-C reaches every process of the terminal, and it is the parent that stops the workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with, args=[parent], daemon=True).start()


def _exit_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for that itself."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
