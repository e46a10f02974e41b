"""Read YAML into a strict schema, and say on which line a mistake is."""

import re
from pathlib import Path
from typing import Any, TypeVar

import yaml
from msgspec import Struct
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from tbench.errors import TbenchError, suggest
from tbench.files import MEGABYTE, read_text

SPEC_LIMIT = 2 * MEGABYTE
NESTING_LIMIT = 20
FORMAT = 2
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # Ten times as fast, where PyYAML was built with it.

_FORM_OF_SPEC = "a spec is a set of keys with values. `tbench new problem` writes one."

Location = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)

_STRAY_CHARACTERS = {
    " *\t": "is indented with a tab. Use spaces.",
    "( *|[^:]*:)\u00a0": "has a no-break space. Type a plain one in its place.",
    "```": "is a code fence. Remove it.",
}
_EXPECTED = {
    "string_type": "text",
    "list_type": "a list",
    "dict_type": "keys with values",
    "model_type": "keys with values",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
}


class Strict(BaseModel):
    """The base class of the parts of a spec. It refuses keys that it doesn't know."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                raise unknown_key("key", key, known)
        return given


class Origin(Struct, frozen=True):
    """A YAML file, the line of each of its values, and its format, which is 1 unless the file states another."""

    path: Path
    lines: dict[Location, int]
    format: int = 1

    def error(self, location: Location, message: str) -> TbenchError:
        """Return an error that names the file and the line nearest to a location."""
        found: Location = ()
        for part in location:  # Pydantic's locations also hold names of types, which are not in the file.
            if (*found, part) in self.lines:
                found = (*found, part)
        return TbenchError(f"{self.path}, line {self.lines.get(found, 1)}: {message}")


def read_yaml(path: Path, schema: type[Model], form: str = _FORM_OF_SPEC) -> tuple[Model, Origin]:
    """Return a file's contents as an instance of the schema, with the lines on which they stand.

    Every scalar is read as text and converted by the schema, so that labels such as `no` and `01` survive. `form`
    says what the file should hold, in case it has no keys at all.
    """
    text = read_text(path, limit=SPEC_LIMIT)
    origin = Origin(path, {})
    try:
        _check_events(text, path)
        root = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise TbenchError(f"{path}, line {line}: not valid YAML: {error.problem}.{_hint(text, line)}") from None
    except yaml.YAMLError as error:
        raise TbenchError(f"{path}: not valid YAML: {str(error).splitlines()[0]}.") from None
    if not isinstance(root, yaml.MappingNode):
        raise TbenchError(f"{path}, line 1: {form}")
    data = _as_data(root, (), origin)
    if (version := data.pop("format", "1")) not in map(str, range(1, FORMAT + 1)):
        message = f"this tbench reads spec formats up to {FORMAT}, not '{version}'. Upgrade tbench."
        raise origin.error(("format",), message)
    origin = Origin(path, origin.lines, int(version))
    try:
        return schema.model_validate(data), origin
    except ValidationError as error:
        raise origin.error(*explain(error.errors()[0])) from None


def unknown_key(what: str, key: str, choices: list[str]) -> PydanticCustomError:
    """Return the error for a key or step that is not among the choices. It is reported on the line of the key."""
    message = f"unknown {what} '{key}'. {suggest(key, choices)}"
    return PydanticCustomError("unknown_key", "{message}", {"message": message, "key": key})


def _hint(text: str, line: int) -> str:
    """Name a character that typing or pasting left on a faulty line, or on one before it, and that YAML won't take."""
    for number, content in enumerate(text.split("\n")[:line], 1):
        for pattern, hint in _STRAY_CHARACTERS.items():
            if re.match(pattern, content):
                return f" Line {number} {hint}"
    return ""


def _check_events(text: str, path: Path) -> None:
    """Raise an error for aliases, tags and deep nesting, before any tree is built from them."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        place = f"{path}, line {event.start_mark.line + 1 if event.start_mark else 1}"
        if depth > NESTING_LIMIT:
            raise TbenchError(f"{place}: nested deeper than the limit of {NESTING_LIMIT} levels.")
        if isinstance(event, yaml.AliasEvent):
            raise TbenchError(f"{place}: a spec can't use YAML aliases. Name shared steps under `recipes`.")
        if getattr(event, "tag", None):
            raise TbenchError(f"{place}: a spec can't use YAML tags. Put text that begins with '!' in quotes.")


def _as_data(node: yaml.Node, location: Location, origin: Origin) -> Any:
    """Convert a node to lists, dicts and strings, record each value's line, and refuse a repeated key."""
    origin.lines.setdefault(location, node.start_mark.line + 1)
    if isinstance(node, yaml.SequenceNode):
        return [_as_data(item, (*location, index), origin) for index, item in enumerate(node.value)]
    if isinstance(node, yaml.ScalarNode):
        return node.value
    mapping: dict[str, Any] = {}
    for key, value in node.value:
        place = f"{origin.path}, line {key.start_mark.line + 1}"
        if not isinstance(key, yaml.ScalarNode):
            raise TbenchError(f"{place}: a key must be text. Put it in quotes.")
        inner = (*location, key.value)
        if key.value in mapping:
            raise TbenchError(f"{place}: the key '{key.value}' is repeated from line {origin.lines[inner]}. Keep one.")
        origin.lines[inner] = key.start_mark.line + 1
        mapping[key.value] = _as_data(value, inner, origin)
    return mapping


def explain(error: ErrorDetails) -> tuple[Location, str]:
    """Return the place of one of pydantic's errors, and its message in the words of a spec's author."""
    location, kind, given = error["loc"], error["type"], error["input"]
    key = next((part for part in reversed(location) if isinstance(part, str)), "the spec")
    if kind == "unknown_key":
        return (*location, error["ctx"]["key"]), error["msg"]
    if kind == "missing":
        return location, f"the key '{key}' is missing."
    if kind in _EXPECTED:
        shown = "a list" if isinstance(given, list) else "keys with values" if isinstance(given, dict) else f"'{given}'"
        return location, f"{key} must be {_EXPECTED[kind]}, not {shown}."
    return location, f"{key}: {error['msg'].removeprefix('Value error, ').rstrip('.')}.".replace("?.", "?")
