"""How the methods describe a classifier, in words that hold for the parameters with which it was run."""

import dataclasses
import re
from importlib import import_module
from itertools import product
from typing import Any

from tbench.compare.grid import Column
from tbench.paths import short_paths
from tbench.plugins import registry
from tbench.reporting.blocks import listed
from tbench.reporting.citations import Parts, cited, keys_in


def described(column: Column) -> Parts:
    """Yield a classifier's name, what it is, and its citation."""
    keys, changed = keys_in(column.info.citation), dict(column.classifier.parameters)
    if built_in := _built_in(column):
        text, unsaid = _describe_built_in(built_in, column)
        changed = {key: value for key, value in changed.items() if key in unsaid and is_renamed(column)}
    else:
        text = "" if column.classifier.is_imported else column.info.description.removesuffix(".")
        changed = changed if text or is_renamed(column) else {}
    if changed:
        values = listed(short_paths([f"{key} = {value}" for key, value in changed.items()]))
        text = f"{text}, run with {values}" if text else f"run with {values}"
    if built_in or re.match(r"(An?|The) ", text):
        return cited(f"{column.name}, {text[0].lower() if not built_in else text[0]}{text[1:]}", *keys)
    # Any other first word may be a name, which must keep its capital.
    return cited(f"{column.name} ({text})" if text else column.name, *keys)


def is_renamed(column: Column) -> bool:
    """Return whether the classifier is shown under a name that hides its own, and so its parameters."""
    return column.classifier.origin == "plugin" and not column.name.startswith(column.classifier.name)


def _built_in(column: Column) -> Any:
    """Return the class of a built-in, if it describes itself and is still of the version that made the results."""
    if column.info.version is None:
        return None
    for reference in registry.registered().get(registry.name_key(column.classifier.name), []):
        if reference.built_in:
            found = getattr(import_module(str(reference.module)), str(reference.attribute))
            return found if hasattr(found, "describe") and found.version == column.info.version else None
    return None


def _describe_built_in(built_in: Any, column: Column) -> tuple[str, set[str]]:
    """Return a built-in's description, without the phrases that tuning could alter, and the parameters it omits."""
    defaults = {field.name: field.default for field in dataclasses.fields(built_in)}
    stored = defaults | {key: registry.parse_value(value) for key, value in column.info.parameters.items()}
    tuning = dict(column.classifier.tuning)
    grid = (dict(zip(tuning, map(registry.parse_value, values), strict=True)) for values in product(*tuning.values()))
    phrases, tuned = built_in.describe(stored), [built_in.describe(stored | values) for values in grid]
    unsaid = {key for key in defaults if built_in.describe(stored | {key: defaults[key]}) == phrases}
    return " ".join(phrase for phrase in phrases if phrase and all(phrase in each for each in tuned)), unsaid
