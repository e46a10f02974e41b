"""A call of a classifier's code, and the ways in which it can fail."""

import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from tbench.errors import TbenchError
from tbench.plugins.contract import ContractError
from tbench.plugins.registry import Reference
from tbench.privacy import hide

Value = TypeVar("Value")


class Failure(Struct, frozen=True):
    """Secrets are hidden in both fields, but they may quote texts and paths."""

    reason: str
    details: str = ""


class Call(Struct, frozen=True):
    """Stands for `function(reference, *arguments)`, which may take `seconds`. `files` are the plugin's own."""

    reference: Reference
    function: Callable[..., Any]
    arguments: tuple[Any, ...] = ()
    seconds: float | None = None
    isolated: bool = False
    files: dict[str, Path] = {}

    def make(self) -> Any:
        return self.function(self.reference, *self.arguments)


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many calls it can make at once."""

    def run(self, call: Call) -> Any:
        """Wait for the call's value, or its `Failure`. Several threads may do so at once."""


def guarded(function: Callable[..., Value], *arguments: Any) -> Value | Failure:
    """Call a plugin's code. Only a mistake in how the user named it gets through as an exception."""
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
    return Failure(f"timed out after {seconds:g} s", details)
