"""Make calls on an existing Dask cluster. The cases and the user's own files are sent with each call."""

import pickle
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import cloudpickle
from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, UnavailableError
from tbench.plugins.dependencies import is_installed
from tbench.plugins.registry import Reference
from tbench.runner.batches import Batch
from tbench.runner.calls import Call, Failure, guarded
from tbench.runner.trial import FitResult
from tbench.runner.worker import Worker

WAIT_SECONDS = 20  # How long to wait for the scheduler, and then for its first worker.
_POLL_SECONDS = 0.2


class ClusterExecutor:
    """An executor that submits calls to the Dask scheduler at an address.

    It connects when `concurrency` is first read, so a run that reuses all its results needs no cluster.
    """

    def __init__(self, address: str, timeout: float | None) -> None:
        self._address = address
        self._timeout = timeout
        self._client: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._client:
            self._client.close()

    @cached_property
    def concurrency(self) -> int:
        """Twice the number of the cluster's cores, so that none waits for its next call to arrive."""
        self._connect()
        return max(2 * int(sum(self._client.nthreads().values())), 4)

    def run(self, call: Call) -> Any:
        """Wait for a call, and return its value or its `Failure`."""
        # These travel as bytes, because a live classifier can be unpickled only where its files have been written.
        payload = guarded(cloudpickle.dumps, (call.reference.live, call.function, call.arguments))
        if isinstance(payload, Failure):
            return payload
        packed = Call(replace(call.reference, live=None), _unpickle_and_call, (payload,), call.seconds)
        files = {
            name: _File(path.read_bytes(), path.stat().st_mode)
            for name, path in call.files.items()
            if not (is_installed(path) or Path(name).is_absolute())
        }
        home = call.reference.path.parent if call.reference.path else Path.cwd()
        parts = self._queue() if call.listener else None
        future = self._client.submit(_run_on_dask_worker, packed, files, self._timeout, home, parts, pure=False)
        if parts and call.listener:
            while not future.done() or parts.qsize():
                with suppress(TimeoutError):
                    call.listener(pickle.loads(parts.get(timeout=_POLL_SECONDS)))
            parts.close()
        return guarded(future.result)

    def _queue(self) -> Any:
        """Return a queue on the scheduler, by which a call can send parts back."""
        import distributed

        return distributed.Queue(client=self._client)

    def _connect(self) -> None:
        try:
            import distributed
        except ImportError:
            advice = 'Install it from tbench\'s checkout: pip install ".[dask]"'
            raise TbenchError(f"--scheduler needs Dask. {advice}") from None
        address = self._address
        try:
            self._client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            advice = "Start `dask scheduler`."
            raise UnavailableError(f"No Dask scheduler answers at {address} ({error}). {advice}") from None
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"The cluster has no workers. Start one: dask worker {address}") from None


class _File(Struct, frozen=True):
    contents: bytes
    mode: int


def _run_on_dask_worker(call: Call, files: dict[str, _File], timeout: float | None, home: Path, parts: Any) -> Any:
    """Write the user's files to a temporary folder, which stands for the folder `home`, and make the call there.

    The plugin gets a process of its own, so that it can't take the Dask worker down. What it sends back goes on
    the queue `parts`.
    """
    with tempfile.TemporaryDirectory(prefix="tbench-") as temporary:
        folder = Path(temporary).resolve()
        for name, file in files.items():
            copy = folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.contents)
            copy.chmod(file.mode)
        if path := call.reference.path:
            call = replace(call, reference=replace(call.reference, path=folder / path.name))
        if parts:
            call = replace(call, listener=lambda part: parts.put(pickle.dumps(_as_seen_from_home(part, folder, home))))
        worker = Worker(timeout, threads=1, folder=folder)  # Dask gives each task one core.
        try:
            return _as_seen_from_home(worker.run(call), folder, home)
        except TbenchError as error:
            return Failure(f"on the cluster: {error}")
        finally:
            worker.stop()


def _as_seen_from_home(value: Any, folder: Path, home: Path) -> Any:
    """Take the temporary folder out of what a fit read. The run knows the files that it sent, but not those missed."""
    if not isinstance(value, FitResult | Batch):
        return value
    inside = [each for each in value.reads if Path(each.path).is_relative_to(folder)]
    missed = [each.relative_to(folder).found_in(home) for each in inside if each.kind == "absent"]
    return replace(value, reads=[*set(value.reads).difference(inside), *missed])


def _unpickle_and_call(reference: Reference, payload: bytes) -> Any:
    function: Callable[..., Any]
    live, function, arguments = pickle.loads(payload)
    return function(replace(reference, live=live), *arguments)
