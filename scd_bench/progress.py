"""Progress bars and notices, on stderr."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console

_SECONDS_BETWEEN_LOG_LINES = 15


class Progress:
    def __init__(self, visible: bool = True) -> None:
        self._console = Console(stderr=True, quiet=not visible, markup=False, highlight=False)

    def say(self, message: str) -> None:
        self._console.print(message, soft_wrap=True, emoji=False)

    @contextmanager
    def task(self, description: str, total: float | None) -> Iterator[Callable[[float], None]]:
        """Yields a function that advances the bar. A log file gets a line now and then instead."""
        if not (self._console.is_terminal or self._console.is_jupyter):
            yield self._logger(description, total)
            return
        from rich import progress

        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(),
            console=self._console,
            transient=True,
            speed_estimate_period=300,
        ) as bar:
            task = bar.add_task(description, total=total)
            yield lambda amount: bar.advance(task, amount)

    def _logger(self, description: str, total: float | None) -> Callable[[float], None]:
        started = logged = time.monotonic()
        done = 0.0

        def advance(amount: float) -> None:
            nonlocal done, logged
            done, now = done + amount, time.monotonic()
            if total and done and now - logged > _SECONDS_BETWEEN_LOG_LINES:
                left = timedelta(seconds=round((now - started) * max(0, total - done) / done))
                self.say(f"{description}: {done / total:.0%}, {left} left")
                logged = now

        return advance
