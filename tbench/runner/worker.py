"""A call on a plugin's code, and how it can fail.

A process in which a plugin may print, hang, grow or die without harm to the run.

What a worker process does: read calls from standard input, and answer each.
"""

import faulthandler
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle

from tbench.errors import TbenchError
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.runner.calls import Call, Failure, guarded, timed_out

IMPORT_ALLOWANCE = 20  # Seconds beyond the timeout for starting the process and importing the plugin's libraries.
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_SERVE = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from tbench.runner.worker import serve; serve()"
_GUARDIAN = Path(__file__).with_name("guardian.py")


class Worker:
    """It stops after any failure. `timeout` is only for the message, since each call says how long it may take."""

    def __init__(self, timeout: float | None, threads: int | None = None, folder: Path | None = None) -> None:
        self._timeout, self._is_loaded = timeout, False
        scratch = tempfile.mkdtemp(prefix="tbench-")
        self._stack = Path(scratch, "stack")
        environment = os.environ | {"PYTHONHASHSEED": "0", "TMPDIR": scratch}
        if threads:
            environment |= dict.fromkeys(_THREAD_VARIABLES, str(threads))
        path = json.dumps([str(each) for each in (*sys.path, folder) if each is not None])
        # Without -B, a .pyc file can hide an edit made within the same second.
        self._process = subprocess.Popen(
            [sys.executable, "-B", "-P", "-c", _SERVE, path, self._stack],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=environment,
            start_new_session=True,
        )
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", _GUARDIAN, str(self._process.pid), scratch],
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def run(self, call: Call) -> Any:
        value = None
        if not self._is_loaded:
            value = self._ask(Call(call.reference, _load, seconds=call.seconds and call.seconds + IMPORT_ALLOWANCE))
            self._is_loaded = not call.reference.built_in  # Built-ins share a worker, and each has its own imports.
        if value is None:
            value = self._ask(call)
        if isinstance(value, Failure):
            self.stop()
        return value

    def stop(self) -> None:
        assert self._guardian.stdin and self._process.stdin
        with suppress(OSError, ValueError):
            self._guardian.stdin.write(b"stop")
            self._guardian.stdin.close()
        self._guardian.wait()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _ask(self, call: Call) -> Any:
        payload = guarded(cloudpickle.dumps, call)
        if isinstance(payload, Failure):
            return Failure(f"it can't be sent to a worker process ({payload.reason})", payload.details)
        assert self._process.stdin
        with suppress(OSError, ValueError):  # If it has died, that is found below.
            pickle.dump(payload, self._process.stdin)
            self._process.stdin.flush()
        # The worker writes its stack when the time is up, and is given a moment to do so.
        deadline = time.monotonic() + call.seconds + 0.25 if call.seconds else float("inf")
        while time.monotonic() < deadline:
            try:
                value = pickle.loads(self._replies.get(timeout=0.05))
            except queue.Empty:
                if not self.is_running:
                    return Failure(_cause_of_death(self._process.returncode), self._read_stack())
            else:
                if isinstance(value, TbenchError):
                    raise value
                return value
        return timed_out(self._timeout, self._read_stack())

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(stream))

    def _read_stack(self) -> str:
        with suppress(OSError):
            return self._stack.read_text(errors="replace")
        return ""


def _load(reference: Reference) -> None:
    if reference.module or reference.path:
        Plugin(reference)


def _cause_of_death(status: int) -> str:
    name = next((each.name for each in signal.Signals if each == -status), f"exit status {status}")
    hint = ", as one does when it runs out of memory" if name == "SIGKILL" else ""
    return f"its process died ({name}){hint}"


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The two pipes are hidden from the plugin, and what it prints goes to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    stack = os.open(sys.argv[2], os.O_WRONLY | os.O_CREAT)
    del sys.argv[1:]
    faulthandler.enable(stack)
    while requests.peek(1):
        pickle.dump(cloudpickle.dumps(_answer(pickle.load(requests), stack)), replies)
        replies.flush()


def _answer(payload: bytes, stack: int) -> Any:
    def unpack_and_make() -> Any:
        call: Call = pickle.loads(payload)
        if call.seconds:
            faulthandler.dump_traceback_later(call.seconds, file=stack)
        return call.make()

    try:
        return guarded(unpack_and_make)
    except TbenchError as error:
        return error
    except BaseException as error:  # A plugin's own KeyboardInterrupt must not pass for the user's.
        return Failure(type(error).__name__)
    finally:
        faulthandler.cancel_dump_traceback_later()
