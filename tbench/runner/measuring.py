"""Measure the time and memory of one fit, in the process that makes it, and describe the machine."""

import ctypes
import os
import platform
import re
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Self

import psutil

from tbench.results.cost import Cost, Machine

_SAMPLE_SECONDS = 0.005
# Other processes did part of the work if they took more than this share of the processor time.
_SHARE_OF_CHILDREN = 0.05


def cpu_count() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def this_machine() -> Machine:
    """Return the kind of machine on which this process runs."""
    cpuinfo = Path("/proc/cpuinfo").read_text(errors="replace") if sys.platform == "linux" else ""
    model = re.search(r"^model name\s*:(.+)", cpuinfo, re.MULTILINE)
    processor = " ".join(model[1].split()) if model else platform.machine()
    return Machine(processor, cpu_count(), round(psutil.virtual_memory().total / 2**30), platform.system())


class Meter:
    """Measures the work in a `with` block, and then has its `seconds` and its `cost`.

    The block calls `end_fit` between fitting and predicting, if it can tell them apart. `may_keep_children` is for
    code that may leave processes running, as joblib does. Finding those is too slow to do for every fit.
    """

    seconds: float
    cost: Cost

    def __init__(self, may_keep_children: bool) -> None:
        self._may_keep_children = may_keep_children
        self._fit_seconds: float | None = None

    def __enter__(self) -> Self:
        self._memory = _MemoryWatch() if sys.platform == "linux" else None
        self._children_before = self._cpu_seconds_of_children()
        self._cpu_before, self._started = time.process_time(), time.perf_counter()
        return self

    def end_fit(self) -> None:
        """Count all further time as predicting."""
        self._fit_seconds = time.perf_counter() - self._started

    def __exit__(self, *exception: object) -> None:
        self.seconds = time.perf_counter() - self._started
        own = time.process_time() - self._cpu_before
        megabytes = self._memory.stop() if self._memory else None
        children = max(self._cpu_seconds_of_children() - self._children_before, 0)
        self.cost = Cost(
            fit_seconds=self._fit_seconds,
            predict_seconds=None if self._fit_seconds is None else self.seconds - self._fit_seconds,
            cpu_seconds=own + children,
            peak_megabytes=None if children > _SHARE_OF_CHILDREN * (own + children) else megabytes,
            machine=this_machine(),
        )

    def _cpu_seconds_of_children(self) -> float:
        seconds = os.times().children_user + os.times().children_system  # These are of the children that have ended.
        for child in psutil.Process().children(recursive=True) if self._may_keep_children else ():
            with suppress(psutil.Error):
                seconds += sum(child.cpu_times()[:4])
        return seconds


class _MemoryWatch:
    """Follows how far the resident memory of this process rises. It needs Linux.

    The kernel's high-water mark is exact, but it shows only a peak above all earlier ones, so a thread takes samples
    too. Resetting the mark would hide the earlier peaks from `time -v` and from a cluster's accounting.
    """

    def __init__(self) -> None:
        _release_free_memory()
        self._before, self._mark_before = _resident_and_mark()
        self._highest = self._before
        self._is_stopped = threading.Event()
        self._thread = threading.Thread(target=self._sample, daemon=True)
        self._thread.start()

    def _sample(self) -> None:
        process = psutil.Process()
        while not self._is_stopped.wait(_SAMPLE_SECONDS):
            self._highest = max(self._highest, process.memory_info().rss)

    def stop(self) -> float:
        """Stop watching, and return the greatest rise in megabytes."""
        self._is_stopped.set()
        self._thread.join()
        resident, mark = _resident_and_mark()
        return (max(self._highest, resident, mark if mark > self._mark_before else 0) - self._before) / 1e6


def _resident_and_mark() -> tuple[int, int]:
    """Return the bytes that this process has in memory, and the most that it has ever had."""
    kilobytes = dict(re.findall(rb"(VmRSS|VmHWM):\s*(\d+)", Path("/proc/self/status").read_bytes()))
    return 1024 * int(kilobytes[b"VmRSS"]), 1024 * int(kilobytes.get(b"VmHWM", 0))


def _release_free_memory() -> None:
    """Give back what earlier work has freed. A fit could otherwise use it again, and seem to need none."""
    with suppress(AttributeError):  # Only the GNU C library has this function.
        ctypes.CDLL(None).malloc_trim(0)
