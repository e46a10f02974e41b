"""A call of a classifier's code, and the ways in which it can fail. Executors and workers exchange these values."""

import traceback
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from tbench.errors import TbenchError
from tbench.plugins.contract import ContractError
from tbench.plugins.registry import Reference
from tbench.plugins.watching import watching
from tbench.privacy import hide

Value = TypeVar("Value")
Listener = Callable[[Any], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Call(Struct, frozen=True):
    """The call `function(reference, *arguments)`, in a form that can be sent to another process.

    Attributes:
        seconds: How long the call may take, or None for no limit.
        isolated: Whether it needs a worker process that no other classifier uses, even if the classifier is built in.
        files: The classifier's own files, by relative name, which must be sent along to a cluster.
        listener: A function that gets whatever the call passes to `send_back`. It stays in the run's process.
    """

    reference: Reference
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    seconds: float | None = None
    isolated: bool = False
    files: dict[str, Path] = {}
    listener: Listener | None = None

    def make(self) -> Any:
        """Make the call in this process, and watch which files the classifier reads."""
        previous = _listener.set(self.listener)
        try:
            with watching(self.reference):
                return self.function(self.reference, *self.arguments)
        finally:
            _listener.reset(previous)


def send_back(part: object) -> None:
    """Pass a finished part of a call's work to its listener, without waiting for the call to end."""
    if listener := _listener.get():
        listener(part)


class Failure(Struct, frozen=True):
    """Why a call gave no value: a short reason, and details such as a traceback.

    Secrets are hidden in both fields, but they may quote texts and paths.
    """

    reason: str
    details: str = ""


class Executor(Protocol):
    """Something that makes calls, on this machine or elsewhere."""

    @property
    def concurrency(self) -> int:
        """The number of calls that it can take at once."""

    def run(self, call: Call) -> Any:
        """Wait for a call, and return its value or its `Failure`. Several threads may do so at once."""


def guarded(function: Callable[..., Value], *arguments: Any) -> Value | Failure:
    """Call a function that runs a plugin's code, and return any error as a `Failure`.

    A `TbenchError` is raised as it is, because it reports the user's mistake in naming the classifier or a parameter.
    """
    try:
        return function(*arguments)
    except TbenchError:
        raise
    except MemoryError as error:
        return Failure(f"it ran out of memory ({hide(str(error)) or 'MemoryError'})", hide(traceback.format_exc()))
    except (Exception, SystemExit) as error:
        message = hide(str(error))
        reason = message if isinstance(error, ContractError) else f"{type(error).__name__}: {message}"
        return Failure(reason.strip().removesuffix(":"), hide(traceback.format_exc()))


def timed_out(seconds: float | None, details: str = "") -> Failure:
    """Return the failure of a trial that went past its timeout."""
    return Failure(f"timed out after {seconds:g} s", details)
