"""How the methods describe a classifier, in words that hold for the parameters with which it was run."""

import inspect
import re
from collections.abc import Callable
from importlib import import_module
from itertools import product

from tbench.compare.grid import Column
from tbench.errors import listed
from tbench.paths import short_paths
from tbench.plugins.registry import BUILT_IN_PACKAGE, parse_value
from tbench.reporting.citations import Parts, cited, keys_in

_END_OF_SENTENCE = re.compile(r"(?<=[a-z\d)]{3})\. (?=[A-Z])|\.$")


def described(column: Column) -> Parts:
    """Yield a classifier's name, what it is, and its citation."""
    changed = dict(column.classifier.parameters)
    descriptions = import_module(f"{BUILT_IN_PACKAGE}.shared.descriptions").DESCRIPTIONS
    if describe := column.info.version and descriptions.get(column.classifier.name):
        text, is_noun = _built_in(describe, column), True
        said = inspect.signature(describe).parameters
        changed = {key: value for key, value in changed.items() if key not in said and is_renamed(column)}
    else:
        text = "" if column.classifier.is_imported else _END_OF_SENTENCE.split(column.info.description)[0]
        # Any first word but an article may be a name, which must keep its capital.
        if is_noun := bool(re.match(r"(An?|The) ", text)):
            text = text[0].lower() + text[1:]
        changed = changed if is_renamed(column) else {}
    if changed:
        values = listed(short_paths([f"{key} = {value}" for key, value in changed.items()]))
        text = f"{text}, run with {values}" if text else f"run with {values}"
    name = f"{column.name}, {text}" if is_noun else f"{column.name} ({text})" if text else column.name
    return cited(name, *keys_in(column.info.citation))


def is_renamed(column: Column) -> bool:
    """Return whether the classifier is shown under a name that hides its own, and so its parameters."""
    classifier = column.classifier
    shows_parameters = all(f"{key}=" in column.name for key, _ in classifier.parameters)
    return classifier.origin == "plugin" and not (column.name.startswith(classifier.name) and shows_parameters)


def _built_in(describe: Callable[..., list[str]], column: Column) -> str:
    """Return a built-in's description, without the phrases that tuning could alter."""

    def phrases(tuned: dict[str, str]) -> list[str]:
        values, said = column.info.parameters | tuned, inspect.signature(describe).parameters
        return describe(**{key: parse_value(value) for key, value in values.items() if key in said})

    tuning = dict(column.classifier.tuning)
    candidates = [phrases(dict(zip(tuning, values, strict=True))) for values in product(*tuning.values())]
    return " ".join(phrase for phrase in phrases({}) if phrase and all(phrase in each for each in candidates))
