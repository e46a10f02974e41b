"""Turn the name of a classifier, such as `markov:order=2` or `mine.py:Mine`, into a reference to it.

This module also defines how a parameter's value is written in such a name. Nothing here runs a plugin's code.
"""

import ast
import importlib.util
import os
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from itertools import product
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, suggest
from tbench.hashing import plain_source
from tbench.model import Package
from tbench.naming import parse_classifier_name
from tbench.privacy import hide, hide_in_name, hide_parameter

GROUP = "tbench.classifiers"  # The group of entry points under which any package may register a classifier.
BUILT_IN_PACKAGE = "tbench.classifiers"
DROP_IN_FOLDER = Path("classifiers")

# These modules have a parameter that is a command line. It is taken as typed, and runs to the end of the name.
_COMMAND_PARAMETERS = {f"{BUILT_IN_PACKAGE}.command": "run"}

_FIRST_PARAMETER = re.compile(r":(?=\s*\w+\s*=)")
_NEXT_PARAMETER = re.compile(r",(?=\s*\w+\s*=)")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
_QUOTES_AND_BRACKETS = tuple("'\"([{")
_INIT = "__init__.py"
_CONSTANTS = {"true": True, "false": False, "none": None}


class Reference(Struct, frozen=True):
    """Where to find a classifier, and which parameters to give it. One of `module`, `path` and `live` is set.

    Attributes:
        name: The name to show, with its parameters. Secrets are hidden in it.
        module, path: The importable module or the file that holds the classifier.
        attribute: The classifier's name within that module or file, or None if it is to be looked for.
        live: An object or class that was passed from Python.
        parameters: The parameters that the user gave. Secrets are not hidden in them.
        built_in: Whether the classifier comes with tbench.
        package: The package that registers it, unless that is tbench.
    """

    name: str
    module: str | None = None
    path: Path | None = None
    attribute: str | None = None
    live: Any = None
    parameters: dict[str, Any] = {}
    built_in: bool = False
    package: Package | None = None

    @property
    def base_name(self) -> str:
        """The name without its parameters."""
        return _FIRST_PARAMETER.split(self.name)[0] if self.module or self.path else self.name

    @property
    def origin(self) -> str:
        """Where the classifier comes from, in words for a message."""
        return "built in" if self.built_in else str(self.path or self.module or "a live object")

    @property
    def is_trusted(self) -> bool:
        """Whether the classifier may run in this process, because it is tbench's own or is already loaded here."""
        return self.built_in or self.live is not None


def resolve(text: str) -> Reference:
    """Parse `name`, `file.py`, `file.py:Name` or `module:Name`, and any `:key=value,key=value` after it.

    The marks that tbench prints after a name are allowed, except those of results that the name alone can't make.
    """
    first, *others = _resolve_sweep(text)
    if others:
        raise TbenchError(f"'{hide(text)}' names {len(others) + 1} classifiers. Give one here, such as {first.name}.")
    return first


def split_sweep(text: str) -> list[str]:
    """Return a name for each classifier of a sweep such as `svm:c=0.1,1`. Any other text is returned as it is."""
    with suppress(TbenchError):
        if "," in text and len(references := _resolve_sweep(text)) > 1:
            return [reference.name for reference in references]
    return [text]


def _resolve_sweep(text: str) -> list[Reference]:
    """Return a reference for each combination of the values that the name lists for a built-in's parameters.

    Only a built-in is known to take no sequence. To any other classifier, `ngram_range=1,2` is one tuple.
    """
    text = _without_marks(text)
    target, *rest = _FIRST_PARAMETER.split(text, maxsplit=1)
    reference = _resolve_target(target)
    if not rest:
        return [reference]
    command_key = _COMMAND_PARAMETERS.get(str(reference.module))
    choices: dict[str, list[str]] = {}
    for key, value in split_settings(rest[0], takes_rest=command_key):
        if key in choices:
            raise TbenchError(f"{hide(text)}: the parameter '{key}' is given twice.")
        choices[key] = _listed_values(value) if reference.built_in and not command_key else [value]
    return [_with_parameters(reference, dict(zip(choices, each, strict=True))) for each in product(*choices.values())]


def _listed_values(written: str) -> list[str]:
    """Split a value at its commas, unless it is in quotes or brackets, or is a file's name."""
    values = [value.strip() for value in written.split(",")]
    is_one = written.startswith(_QUOTES_AND_BRACKETS) or not all(values) or os.path.exists(os.path.expanduser(written))  # noqa: PTH110, PTH111
    return [written] if is_one else values


def _with_parameters(reference: Reference, written: dict[str, str]) -> Reference:
    command_key = _COMMAND_PARAMETERS.get(str(reference.module))
    suffix = ",".join(f"{key}={hide_parameter(key, written[key])}" for key in sorted(written))
    parameters = {key: _unquote(value) if key == command_key else parse_value(value) for key, value in written.items()}
    return replace(reference, name=f"{reference.name}:{suffix}", parameters=parameters)


def resolve_all(texts: Iterable[str]) -> list[Reference]:
    """Resolve several names, among which `all` stands for every built-in that runs as it is, and a sweep for many."""
    references = []
    for text in texts:
        references += _all_built_ins() if text == "all" else _resolve_sweep(text)
    return references


def live_reference(classifier: Any, name: str | None = None) -> Reference:
    """Return a reference to a Python object. By default it is named after its class, or a pipeline after its steps."""
    steps = getattr(classifier, "steps", None)
    parts = [step for _, step in steps] if hasattr(classifier, "named_steps") and steps else [classifier]
    default = "+".join(getattr(part, "__name__", type(part).__name__) for part in parts)
    return Reference(hide_in_name(name or default), live=classifier)


def distinct(references: Iterable[Reference]) -> list[Reference]:
    """Drop repeats, and raise an error if two different classifiers would store their results under one name."""
    by_name: dict[str, Reference] = {}
    for reference in references:
        first = by_name.setdefault(reference.name, reference)
        if first.origin != reference.origin or first.live is not reference.live:
            raise TbenchError(
                f"Two different classifiers are called '{reference.name}'. "
                "Rename one; in Python, pass a dict of names and classifiers."
            )
    return list(by_name.values())


def registered() -> dict[str, list[Reference]]:
    """Return the entry points and the files in ./classifiers, by `name_key`. Several may have the same name."""
    references = []
    for point in metadata.entry_points(group=GROUP):
        built_in = point.module.startswith(f"{BUILT_IN_PACKAGE}.")
        package = Package(point.dist.name, point.dist.version) if point.dist and not built_in else None
        references.append(Reference(point.name, point.module, attribute=point.attr, built_in=built_in, package=package))
    if not is_tbench_checkout():
        files = sorted(path for path in DROP_IN_FOLDER.glob("*.py") if not path.name.startswith(("_", ".")))
        references += [Reference(path.stem, path=path.resolve()) for path in files]
    by_name: dict[str, list[Reference]] = {}
    for reference in references:
        by_name.setdefault(name_key(reference.name), []).append(reference)
    return by_name


def require_unique(namesakes: list[Reference]) -> Reference:
    """Return the one plugin that is registered under a name, or raise an error if there are several.

    An installed copy of a file in ./classifiers is the same plugin, and the file is taken.
    """
    files = [each.path for each in namesakes if each.path]
    others = [each for each in namesakes if not any(_is_installed_copy(each, file) for file in files)]
    if len(others) > 1:
        origins = " and ".join(reference.origin for reference in others)
        raise TbenchError(f"Two plugins are called '{others[0].name}', and their code differs: {origins}. Rename one.")
    return others[0]


def _is_installed_copy(reference: Reference, file: Path) -> bool:
    """Return whether a registered plugin's package holds this file, and no other version of a file beside it."""
    if not reference.module or reference.built_in:
        return False
    spec = importlib.util.find_spec(reference.module.partition(".")[0])  # At the top level, this runs no code.
    if not spec:
        return False
    folders = spec.submodule_search_locations
    installed = [path for each in folders for path in Path(each).rglob("*.py")] if folders else [Path(str(spec.origin))]

    def is_same(one: Path, other: Path) -> bool:
        return plain_source(one.read_bytes()) == plain_source(other.read_bytes())

    def has_same_neighbours(copy: Path) -> bool:
        others = (each for each in installed if each.parent == copy.parent and each.name not in (copy.name, _INIT))
        return all(is_same(each, own) for each in others if (own := file.with_name(each.name)).is_file())

    return any(is_same(each, file) and has_same_neighbours(each) for each in installed)


def name_key(name: str) -> str:
    """Return the form in which names are compared, which ignores letter case and takes `_` for `-`."""
    return name.lower().replace("_", "-")


def is_tbench_checkout() -> bool:
    """Return whether the working folder is tbench's own source, where ./classifiers holds the built-ins.

    Those are registered by entry point, and must not be found a second time as files.
    """
    return (DROP_IN_FOLDER / "markov.py").is_file() and Path("tbench", "version.py").is_file()


def _without_marks(text: str) -> str:
    name = parse_classifier_name(text)
    if name.is_imported:
        raise TbenchError(f"'{hide(text)}' names imported predictions, which tbench can't run.")
    if name.tuned_over:
        options = " ".join(f"--tune {key}=A,B" for key in name.tuned_over)
        raise TbenchError(f"'{hide(text)}' doesn't say which values to tune over. Run it with {options}.")
    return name.plain


def _resolve_target(target: str) -> Reference:
    """Resolve a name that has no parameters."""
    if match := re.fullmatch(r"(.+\.py)(?::([\w.]+))?", target):
        path, attribute = Path(match[1]).expanduser(), match[2]
        if not path.is_file():
            raise TbenchError(f"{path}: no such file.")
        name = f"{path.name}:{attribute}" if attribute else path.name
        return Reference(name, path=path.resolve(), attribute=attribute)
    known = registered()
    if name_key(target) in known:
        return require_unique(known[name_key(target)])
    head, _, tail = target.partition(":")
    names_a_class = tail[:1].isupper() and tail.isidentifier()
    if name_key(head) in known and not names_a_class:
        raise TbenchError(f"{hide(target)}: write parameters as {head}:key=value,key=value.")
    if re.fullmatch(r"\w[\w.]*:[\w.]+", target):
        return Reference(target, module=head, attribute=tail)
    names = (namesakes[0].name for namesakes in known.values())
    shown = hide(head) if "=" in head or " " in head else head  # It may be a command, or parameters without a colon.
    raise TbenchError(f"Unknown classifier '{shown}'. {suggest(head, names)}")


def _all_built_ins() -> list[Reference]:
    """Return the built-ins that need neither a command line nor an extra. An extra is named in those that need it."""
    extras = set(metadata.metadata("tbench").get_all("Provides-Extra") or [])
    references = []
    for namesakes in registered().values():
        first = namesakes[0]
        if first.built_in and extras.isdisjoint(first.name.split("-")) and first.module not in _COMMAND_PARAMETERS:
            references.append(require_unique(namesakes))
    return references


def split_settings(text: str, takes_rest: str | None = None) -> list[tuple[str, str]]:
    """Split `key=value,key=value` into its keys, each with its value as written.

    The value of the key `takes_rest` runs to the end of the text.
    """
    pairs = []
    while text:
        key, _, rest = (part.strip() for part in text.partition("="))
        end = len(rest) if key == takes_rest else _end_of_value(rest)
        pairs.append((key, rest[:end].strip()))
        text = rest[end + 1 :]
    return pairs


def parse_value(written: str) -> Any:
    """Return the Python literal that the text spells, or else the text itself."""
    if written.lower() in _CONSTANTS:
        return _CONSTANTS[written.lower()]
    try:
        with warnings.catch_warnings(action="ignore"):  # Python would warn of '\w' in a pattern, for example.
            return ast.literal_eval(written)
    except (ValueError, SyntaxError, TypeError):
        return written


def spell(value: Any) -> str:
    """Write a value so that `parse_value` reads it back, alone or inside a name. Equal values get the same text."""
    if not isinstance(value, str):
        return _literal(value)
    is_plain = value and value == value.strip() and value.isprintable() and not value.startswith(_QUOTES_AND_BRACKETS)
    needs_no_quotes = is_plain and parse_value(value) == value and not _NEXT_PARAMETER.search(value)
    return value if needs_no_quotes else repr(value)


def _end_of_value(text: str) -> int:
    """Return where the first value ends, which is at the next `,key=` that is not inside its quotes or brackets."""
    ends = [*(match.start() for match in _NEXT_PARAMETER.finditer(text)), len(text)]
    if text.startswith(_QUOTES_AND_BRACKETS):
        return next((end for end in ends if parse_value(text[:end]) != text[:end]), ends[0])
    return ends[0]


def _unquote(written: str) -> str:
    """Remove one pair of quotes, if they enclose the whole text."""
    return str(parse_value(written)) if _QUOTED.fullmatch(written) else written


def _literal(value: Any) -> str:
    """Write a Python literal without spaces, and with dicts and sets in sorted order."""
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
