"""Make calls on an existing Dask cluster. Cases and the user's own files travel with them."""

import pickle
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, UnavailableError
from tbench.plugins.fingerprints import is_library
from tbench.plugins.registry import Reference
from tbench.runner.calls import Call, Failure, guarded

WAIT_SECONDS = 20


class _File(Struct, frozen=True):
    contents: bytes
    mode: int


class ClusterExecutor:
    """It connects when it is first needed."""

    def __init__(self, address: str, timeout: float | None) -> None:
        self._address, self._timeout = address, timeout
        self._client: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._client:
            self._client.close()

    @cached_property
    def width(self) -> int:
        """Twice the cluster's cores, so that none waits for its next call to arrive."""
        try:
            import distributed
        except ImportError:
            cure = "Install it from tbench's checkout: pip install '.[dask]'"
            raise TbenchError(f"--scheduler needs Dask. {cure}") from None
        address = self._address
        try:
            self._client = distributed.Client(address, timeout=WAIT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            cure = "Start `dask scheduler`."
            raise UnavailableError(f"No Dask scheduler answers at {address} ({error}). {cure}") from None
        try:
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except TimeoutError:
            raise UnavailableError(f"The cluster has no workers. Start one: dask worker {address}") from None
        return max(2 * int(sum(self._client.nthreads().values())), 4)

    def run(self, call: Call) -> Any:
        import cloudpickle

        # As bytes, because a live classifier can be unpickled only where its files have been laid out.
        payload = guarded(cloudpickle.dumps, (call.reference.live, call.function, call.arguments))
        if isinstance(payload, Failure):
            return payload
        packed = Call(replace(call.reference, live=None), _unpack_and_call, (payload,), call.seconds)
        files = {
            name: _File(path.read_bytes(), path.stat().st_mode)
            for name, path in call.files.items()
            if not (is_library("", str(path)) or Path(name).is_absolute())
        }
        return guarded(self._client.submit(_run_here, packed, files, self._timeout, pure=False).result)


def _run_here(call: Call, files: dict[str, _File], timeout: float | None) -> Any:
    """On a Dask worker. The plugin gets a process of its own, so that it can't take the worker down."""
    from tbench.runner.worker import Worker

    with tempfile.TemporaryDirectory(prefix="tbench-") as name:
        folder = Path(name).resolve()
        for relative, file in files.items():
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            (folder / relative).write_bytes(file.contents)
            (folder / relative).chmod(file.mode)
        if path := call.reference.path:
            call = replace(call, reference=replace(call.reference, path=folder / path.name))
        worker = Worker(timeout, threads=1, folder=folder)  # Dask gives each task one core.
        try:
            return worker.run(call)
        except TbenchError as error:
            return Failure(f"on the cluster: {error}")
        finally:
            worker.stop()


def _unpack_and_call(reference: Reference, payload: bytes) -> Any:
    function: Callable[..., Any]
    live, function, arguments = pickle.loads(payload)
    return function(replace(reference, live=live), *arguments)
