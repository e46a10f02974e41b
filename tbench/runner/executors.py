"""Decide where and when calls are made: in this process, in worker processes, or on a cluster.

Workers, threads and Dask are imported only when a run needs them, so that a plain run of a built-in starts quickly.
"""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tbench.options import RunOptions
from tbench.plugins.dependencies import own_file
from tbench.plugins.fingerprints import Identity, identify
from tbench.plugins.registry import Reference
from tbench.plugins.watching import forget_files_read
from tbench.runner.calls import Call, Executor, Failure, guarded
from tbench.runner.measuring import cpu_count

if TYPE_CHECKING:
    from tbench.runner.worker import Worker

Value = TypeVar("Value")

_SPARE_WORKERS = 3  # Idle workers are kept, as plugins take turns on each problem and importing one can take seconds.


class LocalExecutor:
    """An executor that makes calls on this machine, and starts worker processes as they are needed.

    Built-in and live classifiers run in this process, unless there is a timeout or more than one job. Under `debug`
    every classifier does, and its errors are raised.
    """

    def __init__(self, options: RunOptions | None = None) -> None:
        self._options = options or RunOptions()
        self.concurrency = self._options.jobs or cpu_count()
        self._owners: dict[Worker, str] = {}  # Every worker, with the classifier that it is reserved for.
        self._idle: list[Worker] = []
        self._lock = threading.Lock()
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._is_closed = True
        for worker in self._owners:
            worker.stop()

    def identify(self, reference: Reference) -> Identity | Failure:
        """Load a classifier wherever its code may run, and return its identity or why it can't be loaded."""
        if self._options.debug and reference.path:
            _forget_modules(reference.path.parent)
            sys.dont_write_bytecode = True  # A .pyc file can hide an edit made within the same second.
        forget_files_read(reference)
        if reference.is_trusted and not self._options.debug:
            identity: Identity | Failure = guarded(Call(reference, identify).make)
            return identity
        return self.call(reference, identify)

    def call(
        self, reference: Reference, function: Callable[..., Value], *arguments: Any, isolated: bool = False
    ) -> Value | Failure:
        """Return `function(reference, *arguments)`, or its `Failure`. The call may take the run's whole timeout."""
        value: Value | Failure = self.run(Call(reference, function, arguments, self._options.timeout, isolated))
        return value

    def run(self, call: Call) -> Any:
        """Wait for a call, and return its value or its `Failure`."""
        if self._options.debug:
            return call.make()
        reference = call.reference
        if reference.is_trusted and self.concurrency == 1 and not (call.isolated or call.seconds):
            return guarded(call.make)
        # The built-ins share workers. Any other classifier has its own, so that none can disturb another.
        owner = "" if reference.built_in and not call.isolated else f"{reference.origin} {reference.base_name}"
        worker = self._acquire(owner)
        if worker is None:
            return Failure("the run was stopped")
        try:
            return worker.run(call)
        finally:
            self._release(worker)

    def _acquire(self, owner: str) -> "Worker | None":
        """Return an idle worker of this owner's, or else a new one. Return None if the executor has been closed."""
        from tbench.runner.worker import Worker

        with self._lock:
            if self._is_closed:
                return None
            for worker in self._idle:
                if self._owners[worker] == owner:
                    self._idle.remove(worker)
                    return worker
            if self._idle and len(self._owners) >= self.concurrency + _SPARE_WORKERS:
                last_used = self._idle.pop()  # Its next turn is the furthest off.
                last_used.stop()
                del self._owners[last_used]
            threads = max(cpu_count() // self.concurrency, 1) if self.concurrency > 1 else None
            worker = Worker(self._options.timeout, threads)
            self._owners[worker] = owner
            return worker

    def _release(self, worker: "Worker") -> None:
        with self._lock:
            if worker.is_running:
                self._idle.append(worker)
            elif not self._is_closed:
                del self._owners[worker]


def _forget_modules(folder: Path) -> None:
    """Make Python import the user's modules in a folder afresh.

    A program that debugs a plugin twice must see the edits between, or the old code's results would get the new key.
    """
    for name, module in list(sys.modules.items()):
        if name != "__main__" and own_file(module, folder):
            del sys.modules[name]


class Scheduler:
    """Keeps as many trials, and as many of their fits, under way as an executor can take.

    Its threads only wait for the executor. If that takes one call at a time there are no threads, and all happens in
    turn. `is_stopped` turns true when the run ends, even by an error or an interrupt.
    """

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.is_stopped = False
        self._pools: _ThreadPools | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.is_stopped = True
        if self._pools:
            self._pools.shut_down()

    def start(self, trial: Callable[[], Value]) -> Future[Value]:
        """Start a trial as soon as there is room for it. Waiting keeps problems from being loaded far ahead."""
        if self.executor.concurrency == 1:
            future: Future[Value] = Future()
            future.set_result(trial())
            return future
        self._pools = self._pools or _ThreadPools(self.executor.concurrency)
        return self._pools.start(trial)

    def map(self, fit: Callable[[Any], Value], items: Iterable[Any]) -> Iterator[Value]:
        """Apply `fit` to each item, side by side if there are threads. The values come in the order of the items."""
        return self._pools.fits.map(fit, items) if self._pools else map(fit, items)


class _ThreadPools:
    """A pool of threads for trials, and another for their fits, which a single pool full of trials would never run."""

    def __init__(self, size: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self.trials, self.fits = ThreadPoolExecutor(size), ThreadPoolExecutor(size)
        self._room = threading.Semaphore(size)
        self._error: BaseException | None = None

    def start(self, trial: Callable[[], Value]) -> Future[Value]:
        """Wait for a free thread and start the trial, unless an earlier one has raised an error."""
        self._room.acquire()
        if self._error:
            raise self._error
        future = self.trials.submit(copy_context().run, trial)  # The context says which notices are wanted.
        future.add_done_callback(self._on_done)
        return future

    def shut_down(self) -> None:
        for pool in (self.trials, self.fits):
            pool.shutdown(wait=False, cancel_futures=True)

    def _on_done(self, future: Future[Any]) -> None:
        if not future.cancelled():
            self._error = self._error or future.exception()
        self._room.release()


@contextmanager
def scheduler_for(options: RunOptions, local: Executor) -> Iterator[Scheduler]:
    """Yield a scheduler for the cluster that the options name, or else for the local executor."""
    with ExitStack() as stack:
        executor = local
        if options.scheduler:
            from tbench.runner.cluster import ClusterExecutor

            executor = stack.enter_context(ClusterExecutor(options.scheduler, options.timeout))
        yield stack.enter_context(Scheduler(executor))
