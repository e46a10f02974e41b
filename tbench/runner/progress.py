"""Show a run's progress: a bar on a terminal, and otherwise a line now and then."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from tbench.terminal import notify, progress_bar

QUIET_SECONDS = 3  # A run that ends sooner than this prints no lines.
HEARTBEAT_SECONDS = 10  # After this long without a line, one says what is still running.


class Advance(Protocol):
    """A function that is told each further fraction done, and perhaps a count, such as "5 of 9 cases"."""

    def __call__(self, amount: float, count: str = "", /) -> None: ...


class Progress:
    """How much of a run is done, counted in trials and in fractions of a trial. Several threads may report to it."""

    def __init__(self, total: int, advance_bar: Advance) -> None:
        self._total = total
        self._advance_bar = advance_bar
        self._started = self._last_line = time.monotonic()
        self._finished = 0
        self._skipped = 0
        self._computed = 0.0
        self._running: dict[str, float] = {}
        self._counts: dict[str, str] = {}
        self._lock = threading.Lock()

    def skip(self) -> None:
        """Count a trial that needs no work, and so tells nothing about the time that is left."""
        with self._lock:
            self._finished += 1
            self._skipped += 1
        self._advance_bar(1)

    @contextmanager
    def trial(self, name: str) -> Iterator[Advance]:
        """Count a trial as running within the block. Yield a function that is told each further fraction done."""

        def advance(fraction: float, count: str = "") -> None:
            with self._lock:
                self._running[name] = self._running.get(name, 0) + fraction
                self._computed += fraction
                self._counts[name] = count
            self._advance_bar(fraction, count)

        advance(0)
        yield advance
        advance(1 - self._running.get(name, 0))
        with self._lock:
            self._running.pop(name, None)
            self._finished += 1
        if time.monotonic() - self._started > QUIET_SECONDS:
            self._print(f"Finished {name}")

    def heartbeat(self) -> None:
        """Say what is still running, if nothing has been printed for a while."""
        if time.monotonic() - self._last_line >= HEARTBEAT_SECONDS and (names := list(self._running)):
            count = f", at {self._counts[names[0]]}" if self._counts.get(names[0]) else ""
            self._print(f"Still running {names[0]}{count}, after {_duration(time.monotonic() - self._started)}")

    def _print(self, news: str) -> None:
        if sys.stderr.isatty():  # A terminal has the bar instead.
            return
        self._last_line = time.monotonic()
        estimate = ""
        if self._computed and self._finished < self._total:
            trials_left = self._total - self._skipped - self._computed
            seconds_a_trial = (self._last_line - self._started) / self._computed
            estimate = f"; about {_duration(trials_left * seconds_a_trial)} left"
        notify(f"[{self._finished}/{self._total}] {news}{estimate}.")


@contextmanager
def shown_progress(total: int) -> Iterator[Progress]:
    """Show the progress of this many trials within the block."""
    ended = threading.Event()
    with progress_bar("Running", total) as advance:
        progress = Progress(total, advance)

        def keep_beating() -> None:
            while not ended.wait(HEARTBEAT_SECONDS / 10):
                progress.heartbeat()

        threading.Thread(target=keep_beating, daemon=True).start()
        try:
            yield progress
        finally:
            ended.set()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
