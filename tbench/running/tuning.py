"""Read what `--tune` is given."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tbench.errors import TbenchError
from tbench.plugins.parameters import parse_value, spell
from tbench.privacy import hide, remember

_PART = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)


def parse_tuning(given: str | Iterable[str] | Mapping[str, Iterable[Any]] | None) -> dict[str, list[Any]]:
    """Each parameter with its values, from a dict or from texts such as `c=0.1,1` and `ngram_range=(1,1),(1,2)`."""
    if isinstance(given, Mapping):
        pairs = [(key, _listed(values)) for key, values in given.items()]
    else:
        pairs = [_parse(text) for text in ([given] if isinstance(given, str) else given or ())]
    tuning: dict[str, list[Any]] = {}
    for key, values in pairs:
        if key in tuning:
            raise TbenchError(f"--tune gives '{key}' twice. Give all its values together, as {key}=A,B.")
        if not values:
            raise TbenchError(f"--tune gives no values for '{key}'.")
        for value in values:
            # A value is stored as it is spelt, and the classifier gets what is read back from that.
            if isinstance(parse_value(spell(value)), str) and not isinstance(value, str):
                raise TbenchError(f"tune: the values of '{key}' must be numbers, text, or tuples or lists of those.")
        tuning[key] = values
    return tuning


def _listed(values: Any) -> list[Any]:
    if isinstance(values, str):
        return _parse(f"key={values}")[1]
    return list(values) if isinstance(values, Iterable) else [values]


def _parse(text: str) -> tuple[str, list[Any]]:
    key, _, rest = (part.strip() for part in text.partition("="))
    values, depth = [""], 0
    for part in _PART.findall(rest):  # A comma within quotes or brackets belongs to its value.
        depth += (part in tuple("([{")) - (part in tuple(")]}"))
        if part == "," and not depth:
            values.append("")
        else:
            values[-1] += part
    remember({key: values})
    if not key.isidentifier() or not all(map(str.strip, values)):
        raise TbenchError(f"--tune takes KEY=V1,V2, such as c=0.1,1,10, and not '{hide(text)}'.")
    return key, [parse_value(value.strip()) for value in values]
