"""Read the `key=value,key=value` part of a classifier's name, and write a value in the one way that stands for it.

Turn what a user calls a classifier into a reference to it. Nothing here runs a plugin's code.
"""

import ast
import re
import reprlib
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, suggest
from tbench.privacy import hide, hide_in_name, hide_parameter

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


GROUP = "tbench.classifiers"
DROP_IN_FOLDER = Path("classifiers")
_PARAMETERS_BEGIN = re.compile(r":(?=\s*\w+\s*=)")
_COMMAND_LINES = {f"{GROUP}.command": "run"}  # A parameter that is taken as typed, to the end of the name.


class Reference(Struct, frozen=True):
    """Where a classifier is: in a `module`, in a file at `path`, or `live` in this process.

    Secrets are hidden in `name`, and not in `parameters`.
    """

    name: str
    module: str | None = None
    path: Path | None = None
    attribute: str | None = None
    live: Any = None
    parameters: dict[str, Any] = {}
    built_in: bool = False

    @property
    def base_name(self) -> str:
        """The name without its parameters."""
        return _PARAMETERS_BEGIN.split(self.name)[0] if self.module or self.path else self.name

    @property
    def origin(self) -> str:
        return "built in" if self.built_in else str(self.path or self.module or "a live object")


def registered() -> dict[str, list[Reference]]:
    """Every name, with all the plugins that claim it."""
    references = [
        Reference(point.name, point.module, attribute=point.attr, built_in=point.module.startswith(f"{GROUP}."))
        for point in metadata.entry_points(group=GROUP)
    ]
    if not is_tbench_checkout():
        files = sorted(path for path in DROP_IN_FOLDER.glob("*.py") if not path.name.startswith(("_", ".")))
        references += [Reference(path.stem, path=path.resolve()) for path in files]
    claims: dict[str, list[Reference]] = {}
    for reference in references:
        claims.setdefault(name_key(reference.name), []).append(reference)
    return claims


def is_tbench_checkout() -> bool:
    """There, ./classifiers holds the built-ins, which are registered by entry point."""
    return (DROP_IN_FOLDER / "markov.py").is_file() and Path("tbench", "version.py").is_file()


def name_key(name: str) -> str:
    return name.lower().replace("_", "-")


def require_unique(claims: list[Reference]) -> Reference:
    if len(claims) > 1:
        origins = " and ".join(reference.origin for reference in claims)
        raise TbenchError(f"Two plugins are called '{claims[0].name}': {origins}. Rename one.")
    return claims[0]


def resolve_all(texts: Iterable[str]) -> list[Reference]:
    return [reference for text in texts for reference in (_all_built_ins() if text == "all" else [resolve(text)])]


def _all_built_ins() -> list[Reference]:
    """Those that run as they are. One that needs an extra has that extra's name."""
    extras = metadata.metadata("tbench").get_all("Provides-Extra") or []
    return [
        require_unique(claims)
        for claims in registered().values()
        if claims[0].built_in and claims[0].name not in extras and claims[0].module not in _COMMAND_LINES
    ]


def resolve(text: str) -> Reference:
    """Parse `name`, `file.py`, `file.py:Name` or `module:Name`, and any `:key=value,key=value` after it."""
    target, *rest = _PARAMETERS_BEGIN.split(text, maxsplit=1)
    reference = _resolve_target(target)
    if not rest:
        return reference
    written: dict[str, str] = {}
    command_line = _COMMAND_LINES.get(str(reference.module))
    for key, value in split_settings(rest[0], takes_rest=command_line):
        if key in written:
            raise TbenchError(f"{hide(text)}: the parameter '{key}' is given twice.")
        written[key] = value
    suffix = ",".join(f"{key}={hide_parameter(key, written[key])}" for key in sorted(written))
    parameters = {key: (parse_text if key == command_line else parse_value)(value) for key, value in written.items()}
    return replace(reference, name=f"{reference.name}:{suffix}", parameters=parameters)


def _resolve_target(target: str) -> Reference:
    if match := re.fullmatch(r"(.+\.py)(?::([\w.]+))?", target):
        path, attribute = Path(match[1]).expanduser(), match[2]
        if not path.is_file():
            raise TbenchError(f"{path}: no such file.")
        return Reference(path.name + (f":{attribute}" if attribute else ""), path=path.resolve(), attribute=attribute)
    known = registered()
    if name_key(target) in known:
        return require_unique(known[name_key(target)])
    head, _, tail = target.partition(":")
    if name_key(head) in known and not (tail[:1].isupper() and tail.isidentifier()):
        raise TbenchError(f"{hide(target)}: write parameters as {head}:key=value,key=value.")
    if re.fullmatch(r"\w[\w.]*:[\w.]+", target):
        return Reference(target, module=head, attribute=tail)
    names = (claims[0].name for claims in known.values())
    shown = hide(head) if "=" in head or " " in head else head  # It may be a command, or parameters without a colon.
    raise TbenchError(f"Unknown classifier '{shown}'. {suggest(head, names)}")


def live_reference(classifier: Any, name: str | None = None) -> Reference:
    steps = getattr(classifier, "steps", None)
    parts = [step for _, step in steps] if hasattr(classifier, "named_steps") and steps else [classifier]
    default = "+".join(getattr(part, "__name__", type(part).__name__) for part in parts)
    return Reference(hide_in_name(name or default), live=classifier)


def distinct(references: Iterable[Reference]) -> list[Reference]:
    """Drop repeats, and refuse two classifiers whose results would be stored under one name."""
    by_name: dict[str, Reference] = {}
    for reference in references:
        first = by_name.setdefault(reference.name, reference)
        if first.origin != reference.origin or first.live is not reference.live:
            raise TbenchError(
                f"Two different classifiers are called '{reference.name}'. "
                "Rename one; in Python, pass a dict of names and classifiers."
            )
    return list(by_name.values())
