"""Read the `key=value,key=value` part of a classifier's name, and write a value in the one way that stands for it."""

import ast
import re
import reprlib
import warnings
from contextlib import suppress
from typing import Any

_WORDS = {"true": True, "false": False, "none": None}
_NEXT_SETTING = re.compile(r",(?=\s*\w+\s*=)")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")


def split_settings(text: str, takes_rest: str | None = None) -> list[tuple[str, str]]:
    """Each key, with its value as written. The value of the key `takes_rest` runs to the end of the text."""
    settings = []
    while text:
        key, _, rest = (part.strip() for part in text.partition("="))
        end = len(rest) if key == takes_rest else _end_of_value(rest)
        settings.append((key, rest[:end].strip()))
        text = rest[end + 1 :]
    return settings


def _end_of_value(text: str) -> int:
    """At the next `,key=` that is not inside a quoted or bracketed value."""
    ends = [*(match.start() for match in _NEXT_SETTING.finditer(text)), len(text)]
    if text.startswith(tuple("'\"([{")):
        return next((end for end in ends if parse_value(text[:end]) != text[:end]), ends[0])
    return ends[0]


def parse_value(written: str) -> Any:
    """A Python literal, or else the text itself."""
    if written.lower() in _WORDS:
        return _WORDS[written.lower()]
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as of '\w' in a pattern.
            return ast.literal_eval(written)
    except (ValueError, SyntaxError, TypeError):
        return written


def parse_text(written: str) -> str:
    """The text itself, less one pair of quotes around the whole."""
    return str(parse_value(written)) if _QUOTED.fullmatch(written) else written


def spell(value: Any) -> str:
    """Equal values get one spelling, which `parse_value` reads back, alone or inside a name."""
    if not isinstance(value, str):
        return _literal(value)
    is_plain = value and value == value.strip() and value.isprintable() and value[0] not in "'\"([{"
    return value if is_plain and parse_value(value) == value and not _NEXT_SETTING.search(value) else repr(value)


def _literal(value: Any) -> str:
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, float):
        return repr(value).replace("inf", "1e999")
    if isinstance(value, list):
        return f"[{','.join(map(_literal, value))}]"
    if isinstance(value, tuple):
        return f"({_literal(value[0])},)" if len(value) == 1 else f"({','.join(map(_literal, value))})"
    if isinstance(value, dict):
        return "{" + ",".join(sorted(f"{_literal(key)}:{_literal(item)}" for key, item in value.items())) + "}"
    if isinstance(value, set) and value:
        return "{" + ",".join(sorted(map(_literal, value))) + "}"
    return repr(value)


def printed_whole(value: Any) -> str:
    """Print a value without cutting any text in it, since half a secret would not be recognised.

    An object's place in memory is left out, because it differs from run to run.
    """
    return re.sub(r" at 0x\w+|'\n +'", "", _Printer().repr(value))


class _Printer(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxlist, self.maxtuple, self.maxdict = 3, 10, 10, 10
        self.maxstring = self.maxother = 100_000

    def repr_instance(self, x: Any, level: int) -> str:
        if type(x).__repr__.__qualname__ == "BaseEstimator.__repr__":
            with suppress(Exception):  # As in reprlib, an object that can't be printed is no fault.
                return str(x.__repr__(N_CHAR_MAX=self.maxother))
        return super().repr_instance(x, level)


def whole_if_possible(value: Any) -> Any:
    """1.0 as 1, for classifiers that make no difference between them."""
    if isinstance(value, tuple | list):
        return type(value)(map(whole_if_possible, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
