"""Gather what `tbench list`, `show` and `check` say about suites, problems and classifiers."""

import ast
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from msgspec import to_builtins

from tbench.data import catalogue
from tbench.data.catalogue import Entry, Suite
from tbench.data.download import DownloadCache
from tbench.errors import TbenchError, UnavailableError, suggest
from tbench.model import Setting
from tbench.model_selection.prepare import overview
from tbench.options import RunOptions
from tbench.plugins import registry
from tbench.plugins.checks import FEW_CASES, CheckResult, check_classifier
from tbench.plugins.registry import Reference
from tbench.runner.calls import Failure
from tbench.runner.executors import LocalExecutor
from tbench.terminal import notify

Facts = dict[str, Any]


def list_suites(suites: list[Suite]) -> list[Facts]:
    """Return each suite's name, number of problems and description."""
    return [
        {"name": suite.name, "problems": len(suite.members()), "description": suite.description} for suite in suites
    ]


def list_problems(suite: Suite) -> list[Facts]:
    """Return the main facts about each problem of the suite. No text is read."""
    fields = ("name", "suite", "kind", "fidelity", "family", "metric", "title")
    infos = (entry.info for entry in catalogue.entries_of(suite))
    return [{field: getattr(info, field) for field in fields} for info in infos]


def list_classifiers() -> list[Facts]:
    """Return each registered classifier's name and origin, and a built-in's description. No plugin's code is run."""
    references = map(registry.require_unique, registry.registered().values())
    return [{"name": each.name, "origin": each.origin, "description": _first_line(each)} for each in references]


def _first_line(reference: Reference) -> str:
    """Read the first line of a built-in's docstring from its source, since importing them all takes seconds."""
    if not reference.built_in or not (module := find_spec(str(reference.module))):
        return ""
    statements = ast.parse(Path(str(module.origin)).read_bytes()).body
    [definition] = (each for each in statements if isinstance(each, ast.ClassDef) and each.name == reference.attribute)
    line = (ast.get_docstring(definition) or "").partition("\n")[0]
    return f"Dummy: {line}" if "dummy = True" in map(ast.unparse, definition.body) else line


def names_a_problem(name: str) -> bool:
    """Return True if the name is a problem's, and False if it is a classifier's. Raise an error if it is neither."""
    plugins = registry.registered()
    is_plugin = registry.name_key(name.partition(":")[0]) in plugins or name.endswith(".py")
    if name.lower() in catalogue.built_in() or (Path(name).exists() and not is_plugin):
        return True
    if is_plugin or ":" in name:
        return False
    if name.lower() in catalogue.built_in_suites():
        raise TbenchError(f"'{name}' is a suite. For its problems, use `tbench list {name.lower()}`.")
    known = [*(entry.name for entry in catalogue.built_in().values()), *plugins]
    raise TbenchError(f"Unknown problem or classifier '{name}'. {suggest(name, known)}")


def describe_problem(entry: Entry, setting: Setting) -> Facts:
    """Return a problem's provenance and sizes. If its texts can't be had, the sizes are those that its spec states."""
    try:
        return overview(entry, DownloadCache(), setting)
    except UnavailableError as error:
        notify(f"The numbers of cases are not known: {error}")
    file = entry.spec_file()
    classes = [{"class": label, **works.model_dump(exclude_unset=True)} for label, works in file.spec.classes.items()]
    return {
        **to_builtins(entry.info),
        "pretext": to_builtins(file.outline().pretext),
        "totals": file.totals,
        "classes": classes,
    }


def describe_classifier(name: str) -> Facts:
    """Load a classifier, and return its description, parameters and citation."""
    reference = registry.resolve(name)
    with LocalExecutor() as executor:
        identity = executor.identify(reference)
    if isinstance(identity, Failure):
        raise UnavailableError(f"{reference.name} can't be loaded: {identity.reason}")
    info = identity.info
    return {
        "name": info.name,
        "origin": reference.origin,
        "dummy": info.dummy,
        "description": identity.docstring,
        "parameters": info.parameters,
        "citation": info.citation,
    }


def run_checks(name: str, options: RunOptions) -> list[CheckResult]:
    """Check a classifier where a run would fit it. If it can't be loaded, or it crashes, that is the one result."""
    reference = registry.resolve(name)
    with LocalExecutor(options) as executor:
        identity = executor.identify(reference)
        if isinstance(identity, Failure):
            return _failed_to_run(identity)
        for notice in identity.notices:
            notify(notice)
        is_short = identity.takes_task or identity.is_batched or identity.info.zero_shot
        if is_short:
            notify(f"{reference.name} will be asked for {FEW_CASES} short cases, since its answers may be costly.")
        if identity.destination:
            notify(f"The cases are generated texts, and go to {identity.destination}")
        results: list[CheckResult] | Failure = executor.call(
            reference, check_classifier, is_short, isolated=identity.isolated
        )
    return _failed_to_run(results) if isinstance(results, Failure) else results


def _failed_to_run(failure: Failure) -> list[CheckResult]:
    notify(failure.details)
    return [CheckResult("loads and runs", failure.reason)]
