"""A process in which a plugin may print, hang, grow or die without harm to the run.

`Worker` is the run's handle on such a process, and `serve` is what the process does. They exchange pickled calls and
replies over its standard input and output. A second process, guardian.py, ends the worker however the run ends.
"""

import ctypes
import faulthandler
import json
import os
import pickle
import queue
import signal
import struct
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle
import psutil
from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.runner.calls import Call, Failure, Listener, guarded, timed_out
from tbench.terminal import print_in_utf8

_IMPORT_SECONDS = 20  # The time allowed, beyond the timeout, to start the process and import the plugin's libraries.
_STACK_SECONDS = 0.25  # The time allowed, beyond the timeout, for the worker to write where it is stuck.
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_SERVE = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from tbench.runner.worker import serve; serve()"
_GUARDIAN = Path(__file__).with_name("guardian.py")
# Ctrl-C must reach only the run, or a guardian would die before its worker. The flag is CREATE_NEW_PROCESS_GROUP.
_APART_FROM_TERMINAL: dict[str, Any] = {"creationflags": 0x200} if os.name == "nt" else {"start_new_session": True}


class _Part(Struct, frozen=True):
    """What a call sends back before its reply."""

    value: Any


class Worker:
    """A process that makes one call at a time, and is stopped after any failure.

    Args:
        timeout: The run's timeout. It is only for the message, since each call says how long it may take.
        threads: The number of threads that numerical libraries may use, or None to leave that to them.
        folder: The working folder, which is also put on the import path, or None for the run's own.
    """

    def __init__(self, timeout: float | None, threads: int | None = None, folder: Path | None = None) -> None:
        self._timeout = timeout
        self._loaded: set[str | Path] = set()
        scratch = tempfile.mkdtemp(prefix="tbench-")
        self._stack_file = Path(scratch, "stack")
        # A .pyc file can hide an edit made within the same second, so none is written here or by a plugin's processes.
        environment = os.environ | {"PYTHONHASHSEED": "0", "PYTHONDONTWRITEBYTECODE": "1"}
        environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch)
        if threads:
            environment |= dict.fromkeys(_THREAD_VARIABLES, str(threads))
        import_path = json.dumps([str(each) for each in (*sys.path, folder) if each is not None])
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, import_path, self._stack_file],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=environment,
            **_APART_FROM_TERMINAL,
        )
        self._guardian = subprocess.Popen(
            [sys.executable, "-I", "-S", _GUARDIAN, str(self._process.pid), scratch, Path(psutil.__file__).parents[1]],
            stdin=subprocess.PIPE,
            **_APART_FROM_TERMINAL,
        )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_replies, daemon=True).start()

    @property
    def is_running(self) -> bool:
        """Whether the process is alive, and so can take another call."""
        return self._process.poll() is None

    def run(self, call: Call) -> Any:
        """Make a call in the process, and return its value or its `Failure`."""
        value = self._load(call) or self._exchange(call)
        if isinstance(value, Failure):
            self.stop()
        return value

    def stop(self) -> None:
        """End the process and all that it started, and remove its temporary folder."""
        assert self._guardian.stdin and self._process.stdin
        with suppress(OSError, ValueError):
            self._guardian.stdin.write(b"stop")
            self._guardian.stdin.close()
        self._guardian.wait()
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()

    def _load(self, call: Call) -> Failure | None:
        """Import a plugin in a call of its own before its first use, so that the import isn't held to the timeout."""
        reference = call.reference
        source = reference.path or reference.module or reference.name
        if source in self._loaded:
            return None
        seconds = call.seconds and call.seconds + _IMPORT_SECONDS
        failure: Failure | None = self._exchange(Call(reference, _import_plugin, seconds=seconds))
        self._loaded.add(source)
        return failure

    def _exchange(self, call: Call) -> Any:
        """Send a call, and wait until the reply comes, the process dies or the time is up."""
        payload = guarded(cloudpickle.dumps, replace(call, listener=None))
        if isinstance(payload, Failure):
            return Failure(f"it can't be sent to a worker process ({payload.reason})", payload.details)
        assert self._process.stdin
        with suppress(OSError, ValueError):  # If the process has died, that is found below.
            pickle.dump((payload, call.seconds), self._process.stdin)
            self._process.stdin.flush()
        deadline = time.monotonic() + call.seconds + _STACK_SECONDS if call.seconds else float("inf")
        while time.monotonic() < deadline:
            try:
                value = pickle.loads(self._replies.get(timeout=0.05))
            except queue.Empty:
                if not self.is_running:
                    return Failure(_describe_exit(self._process.returncode), self._read_stack())
            else:
                if isinstance(value, TbenchError):
                    raise value
                if not isinstance(value, _Part):
                    return value
                if call.listener:
                    call.listener(value.value)
        return timed_out(self._timeout, self._read_stack())

    def _read_replies(self) -> None:
        assert self._process.stdout
        with self._process.stdout as stream, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(stream))

    def _read_stack(self) -> str:
        """Return the traceback that the process wrote when it crashed or ran out of time."""
        try:
            return self._stack_file.read_text(errors="replace")
        except OSError:
            return ""


def _describe_exit(status: int) -> str:
    name = next((each.name for each in signal.Signals if each == -status), f"exit status {status}")
    hint = ", as one does when it runs out of memory" if name == "SIGKILL" else ""
    return f"its process died ({name}){hint}"


def serve() -> None:
    """Be a worker process: read calls from standard input, and reply to each, until that input ends."""
    _bind_children_on_windows()
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The two pipes are hidden from the plugin, and what it prints goes to standard error.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    print_in_utf8()
    stack_file = os.open(sys.argv[2], os.O_WRONLY | os.O_CREAT)
    del sys.argv[1:]
    faulthandler.enable(stack_file)

    def send(reply: Any) -> None:
        pickle.dump(cloudpickle.dumps(reply), replies)
        replies.flush()

    while requests.peek(1):
        payload, seconds = pickle.load(requests)
        if seconds:  # The run's clock has started already, and unpickling the call may take time to import modules.
            faulthandler.dump_traceback_later(seconds, file=stack_file)
        reply = _reply_to(payload, lambda part: send(_Part(part)))
        faulthandler.cancel_dump_traceback_later()
        send(reply)


def _bind_children_on_windows() -> None:
    """Have Windows end all that this process starts when it ends, even a process whose own parent is gone.

    Elsewhere the guardian kills the process group for this purpose. Windows has a job object in its place.
    """
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = struct.pack("16xI124x", 0x2000)  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with KILL_ON_JOB_CLOSE.
        kernel.SetInformationJobObject(job, 9, limits, len(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))


def _reply_to(payload: bytes, listener: Listener) -> Any:
    """Make a pickled call, and return its value, its `Failure`, or a `TbenchError` for the run to raise."""
    try:  # Unpickling a live classifier may fail too.
        return guarded(lambda: replace(pickle.loads(payload), listener=listener).make())
    except TbenchError as error:
        return error
    except BaseException as error:  # A plugin's own KeyboardInterrupt must not pass for the user's.
        return Failure(type(error).__name__)


def _import_plugin(reference: Reference) -> None:
    if reference.module or reference.path:  # A live classifier's libraries are imported by unpickling it.
        Plugin(reference)
