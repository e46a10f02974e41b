"""Signs of life: a bar on a terminal, and otherwise a line now and then."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tbench.terminal import notify, progress_bar

QUIET_SECONDS = 3
HEARTBEAT_SECONDS = 10


class Progress:
    """Counts in trials, and in shares of one."""

    def __init__(self, total: int, advance_bar: Callable[[float], None]) -> None:
        self._total, self._advance_bar = total, advance_bar
        self._started = self._last_line = time.monotonic()
        self._finished, self._computed, self._passed_over = 0, 0.0, 0
        self._running: dict[str, float] = {}
        self._lock = threading.Lock()

    def pass_over(self) -> None:
        """A trial needs no work."""
        with self._lock:
            self._finished += 1
            self._passed_over += 1
        self._advance_bar(1)

    @contextmanager
    def trial(self, name: str) -> Iterator[Callable[[float], None]]:
        def advance(share: float) -> None:
            with self._lock:
                self._running[name] = self._running.get(name, 0) + share
                self._computed += share
            self._advance_bar(share)

        advance(0)
        yield advance
        advance(1 - self._running.get(name, 0))
        with self._lock:
            self._running.pop(name, None)
            self._finished += 1
        if time.monotonic() - self._started > QUIET_SECONDS:
            self._say(f"Finished {name}")

    def beat(self) -> None:
        if time.monotonic() - self._last_line >= HEARTBEAT_SECONDS and (names := list(self._running)):
            self._say(f"Still running {names[0]}, after {_duration(time.monotonic() - self._started)}")

    def _say(self, news: str) -> None:
        if sys.stderr.isatty():
            return
        self._last_line = time.monotonic()
        left = self._total - self._passed_over - self._computed
        estimate = ""
        if self._computed and self._finished < self._total:
            estimate = f"; about {_duration((self._last_line - self._started) * left / self._computed)} left"
        notify(f"[{self._finished}/{self._total}] {news}{estimate}.")


@contextmanager
def shown_progress(total: int) -> Iterator[Progress]:
    ended = threading.Event()
    with progress_bar("Running", total) as advance:
        progress = Progress(total, advance)

        def keep_beating() -> None:
            while not ended.wait(HEARTBEAT_SECONDS / 10):
                progress.beat()

        threading.Thread(target=keep_beating, daemon=True).start()
        try:
            yield progress
        finally:
            ended.set()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
