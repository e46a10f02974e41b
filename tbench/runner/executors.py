"""Make calls on this machine. Workers start only when a call needs one.

Let as many trials and fits go on at once as an executor can take.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tbench.options import RunOptions
from tbench.plugins.fingerprints import Identity, identify, own_file
from tbench.plugins.registry import Reference
from tbench.runner.calls import Call, Executor, Failure, guarded

if TYPE_CHECKING:
    from tbench.runner.worker import Worker

Value = TypeVar("Value")
_SPARE_WORKERS = 3  # Plugins take turns on each problem, and importing one afresh can take seconds.


class LocalExecutor:
    """Built-in and live classifiers run in this process, unless there is a timeout or more than one job."""

    def __init__(self, options: RunOptions | None = None) -> None:
        self._options = options or RunOptions()
        self.width = self._options.jobs or _cores()
        self._workers: dict[Worker, str] = {}
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._closed = True
        for worker in self._workers:
            worker.stop()

    def identify(self, reference: Reference) -> Identity | Failure:
        if self._options.debug and reference.path:
            _forget_modules(reference.path.parent)
            sys.dont_write_bytecode = True  # A .pyc file can hide an edit made within the same second.
        if _is_trusted(reference) and not self._options.debug:
            return guarded(identify, reference)
        return self.call(reference, identify)

    def call(
        self, reference: Reference, function: Callable[..., Value], *arguments: Any, isolated: bool = False
    ) -> Value | Failure:
        """`function(reference, *arguments)`."""
        value: Value | Failure = self.run(Call(reference, function, arguments, self._options.timeout, isolated))
        return value

    def run(self, call: Call) -> Any:
        if self._options.debug:
            return call.make()
        if _is_trusted(call.reference) and self.width == 1 and not (call.isolated or call.seconds):
            return guarded(call.make)
        # A plugin has its process to itself, so that none can disturb another.
        shares_a_process = call.reference.built_in and not call.isolated
        worker = self._take("" if shares_a_process else f"{call.reference.origin} {call.reference.base_name}")
        if worker is None:
            return Failure("the run was stopped")
        try:
            return worker.run(call)
        finally:
            self._give_back(worker)

    def _take(self, owner: str) -> "Worker | None":
        from tbench.runner.worker import Worker

        with self._lock:
            if self._closed:
                return None
            if worker := next((each for each in self._idle if self._workers[each] == owner), None):
                self._idle.remove(worker)
                return worker
            if self._idle and len(self._workers) >= self.width + _SPARE_WORKERS:
                last_used = self._idle.pop()  # Its turn is the furthest off.
                last_used.stop()
                del self._workers[last_used]
            worker = Worker(self._options.timeout, max(_cores() // self.width, 1) if self.width > 1 else None)
            self._workers[worker] = owner
            return worker

    def _give_back(self, worker: "Worker") -> None:
        with self._lock:
            if worker.is_running:
                self._idle.append(worker)
            elif not self._closed:
                del self._workers[worker]


def _forget_modules(folder: Path) -> None:
    """A session that debugs a plugin twice must see the edits between, or old code's results would get the new key."""
    for name, module in list(sys.modules.items()):
        if name != "__main__" and own_file(module, folder):
            del sys.modules[name]


def _is_trusted(reference: Reference) -> bool:
    return reference.built_in or reference.live is not None


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def scheduler_for(options: RunOptions, local: Executor) -> Iterator["Scheduler"]:
    with _executor_for(options, local) as executor, Scheduler(executor) as scheduler:
        yield scheduler


@contextmanager
def _executor_for(options: RunOptions, local: Executor) -> Iterator[Executor]:
    """A cluster's, if the options name one."""
    if not options.scheduler:
        yield local
        return
    from tbench.runner.cluster import ClusterExecutor

    with ClusterExecutor(options.scheduler, options.timeout) as cluster:
        yield cluster


class Scheduler:
    """Its threads only wait for the executor. With a width of one there are none, and all happens in turn."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self._pools: list[ThreadPoolExecutor] = []
        self._error: BaseException | None = None
        self.is_stopped = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.is_stopped = True
        for pool in self._pools:
            pool.shutdown(wait=False, cancel_futures=True)

    def start(self, trial: Callable[[], Value]) -> Future[Value]:
        """This waits for room, so that problems are not loaded far ahead of their turn."""
        if self.executor.width == 1:
            future: Future[Value] = Future()
            future.set_result(trial())
            return future
        self._pools = self._pools or [ThreadPoolExecutor(self.executor.width) for _ in ("trials", "fits")]
        self._room.acquire()
        if self._error:
            raise self._error
        future = self._pools[0].submit(copy_context().run, trial)  # The context says which notices are wanted.
        future.add_done_callback(self._make_room)
        return future

    def each(self, fit: Callable[[Any], Value], items: Iterable[Any]) -> Iterator[Value]:
        return self._pools[1].map(fit, items) if self._pools else map(fit, items)

    @cached_property
    def _room(self) -> threading.Semaphore:
        return threading.Semaphore(self.executor.width)

    def _make_room(self, finished: Future[Any]) -> None:
        if not finished.cancelled():
            self._error = self._error or finished.exception()
        self._room.release()
