"""Import a plugin's module or file, and find the classifier in it.

Make fresh copies of a classifier, with its parameters and a seed.
"""

import copy
import importlib
import importlib.util
import inspect
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from tbench.errors import TbenchError, first_few, suggest
from tbench.hashing import digest
from tbench.plugins import estimators
from tbench.plugins.registry import Reference, name_key
from tbench.privacy import hide, remember, remember_defaults, remember_words


def is_classifier(candidate: object) -> bool:
    if named := estimators.steps(candidate):
        return is_classifier(named[-1][1])
    # Some estimators, such as a stack, offer predict only once they are fitted.
    predict = getattr(candidate, "predict", None) or getattr(type(candidate), "predict", None)
    return callable(getattr(candidate, "fit", None)) and callable(predict)


def import_module(reference: Reference) -> ModuleType:
    if not reference.built_in:
        # Last on the path, so that a plugin called xgboost.py can still import xgboost.
        folders = [reference.path.parent, Path.cwd()] if reference.path else [Path.cwd()]
        sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
    if reference.path:
        return _import_file(reference.path)
    name = str(reference.module)
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise TbenchError(f"{reference.name}: there is no module '{name}'. For a file, write {name}.py.") from None
        raise


def _import_file(path: Path) -> ModuleType:
    """The file's folder is imported as a package, so that relative imports work too."""
    name = _module_name(path)
    package = name.partition(".")[0]
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(path.parent)]
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def forget_file(reference: Reference) -> None:
    """The plugin's file is run again when it is next imported."""
    if reference.path:
        sys.modules.pop(_module_name(reference.path), None)


def _module_name(path: Path) -> str:
    return f"tbench_plugins_{digest(str(path.parent))[:8]}.{path.stem.replace('.', '_')}"


def find_target(module: ModuleType, reference: Reference) -> Any:
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    if reference.attribute:
        target: Any = module
        for part in reference.attribute.split("."):
            if not hasattr(target, part):
                choices = [name for name, value in public.items() if is_classifier(value) or inspect.isfunction(value)]
                raise TbenchError(f"{reference.origin} has no '{part}'. {suggest(part, choices)}")
            target = getattr(target, part)
        return target
    if "classifier" in public:
        return public["classifier"]
    found = [name for name, value in public.items() if is_classifier(value) and not inspect.isclass(value)] or [
        name for name, value in public.items() if is_classifier(value) and value.__module__ == module.__name__
    ]
    stem = name_key(Path(str(module.__file__)).stem).replace("-", "")
    found = [name for name in found if name_key(name).replace("-", "") == stem] or found
    if len(found) != 1:
        raise TbenchError(
            f"{reference.origin} must hold one classifier, with the methods fit and predict, and it holds "
            f"{first_few(found) or 'none'}. Choose one with file.py:Name, or call it `classifier`."
        )
    return public[found[0]]


_VARIABLE = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


class Plugin:
    """A class, a function that returns a classifier, or a classifier to be copied."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        remember(reference.parameters)
        self.module = None if reference.live is not None else import_module(reference)
        self.target = find_target(self.module, reference) if self.module else reference.live
        for owner in (self.module, self.target):
            remember(getattr(owner, "__dict__", {}))
        self.is_factory = inspect.isclass(self.target) or (callable(self.target) and not is_classifier(self.target))
        self._signature = inspect.signature(self.target).parameters if self.is_factory else {}
        if reference.built_in:
            remember_defaults(parameter.default for parameter in self._signature.values())
        elif reference.path:
            remember_words(reference.path.read_text("utf-8", errors="replace"))
        try:
            self.example = self.make(0)
        except (TypeError, ValueError) as error:
            if not reference.parameters:
                raise
            raise TbenchError(f"{reference.name}: {hide(str(error))}") from None
        for part in estimators.parts(self.example):
            remember(getattr(part, "__dict__", {}))
        if not is_classifier(self.example):
            raise TbenchError(f"{reference.name} is not a classifier: it needs the methods fit and predict.")

    @property
    def defaults(self) -> dict[str, Any]:
        """What each parameter is if the user doesn't give it. One that would get the run's seed has no default."""
        settable = self._settable(self._unconfigured)
        defaults = {key: value for key, value in settable.items() if not _is_unseeded(key, value)}
        return {key: value for key, value in defaults.items() if key not in self._signature} | self._own_defaults

    @property
    def accepts(self) -> frozenset[str]:
        named = (key for key, each in self._signature.items() if each.kind not in _VARIABLE)
        return frozenset([*named, *self._settable(self.example), *self.reference.parameters])

    @property
    def parameters(self) -> dict[str, Any]:
        """For a reader: a constructor's parameters, or an estimator with those that aren't its library's defaults."""
        described = self._own_defaults
        if not inspect.isclass(self.target) and estimators.is_estimator(self.example):
            described |= estimators.outline(self._unconfigured)
        elif not self.is_factory:
            constructor = inspect.signature(type(self.example).__init__).parameters
            described |= {key: value for key, value in self.defaults.items() if key in constructor}
        return described | self.reference.parameters

    @cached_property
    def _unconfigured(self) -> Any:
        return self._construct(0)[0]

    @property
    def _own_defaults(self) -> dict[str, Any]:
        optional = (each for each in self._signature.values() if each.default is not each.empty)
        return {each.name: each.default for each in optional if each.name != "random_state"}

    def make(self, seed: int) -> Any:
        classifier, given = self._construct(seed)
        current = self._settable(classifier)
        for key in given:
            if key not in current:
                known = [*self._signature, *current]
                raise TbenchError(f"{self.reference.name}: unknown parameter '{key}'. {suggest(key, known)}")
        settings = {key: seed for key, value in current.items() if _is_unseeded(key, value)} | given
        if estimators.is_estimator(classifier):
            estimators.seed_parts(classifier, seed)
            if settings:
                classifier.set_params(**settings)
        else:
            for key, value in settings.items():
                setattr(classifier, key, value)
        return classifier

    def _construct(self, seed: int) -> tuple[Any, dict[str, Any]]:
        """A new classifier, and the given parameters that are still to be set on it."""
        given = copy.deepcopy(self.reference.parameters)
        if not self.is_factory:
            return estimators.fresh_copy(self.target), given
        takes_any = any(each.kind is each.VAR_KEYWORD for each in self._signature.values())
        arguments = {key: given.pop(key) for key in list(given) if takes_any or key in self._signature}
        if "random_state" in self._signature:
            arguments.setdefault("random_state", seed)
        classifier = self.target(**arguments)
        if not inspect.isclass(self.target) and estimators.is_estimator(classifier):
            # A function may use the same steps each time, and one copy's parameters or seed must not stick to them.
            with suppress(TypeError, RuntimeError):  # What holds a lock or a session can't be copied.
                classifier = copy.deepcopy(classifier)
        return classifier, given

    def _settable(self, classifier: Any) -> dict[str, Any]:
        if estimators.is_estimator(classifier):
            return dict(classifier.get_params())
        current = {} if self.is_factory else dict(getattr(classifier, "__dict__", {}))
        if hasattr(classifier, "random_state"):
            current["random_state"] = classifier.random_state
        return current


def _is_unseeded(key: str, value: object) -> bool:
    return key.split("__")[-1] == "random_state" and value is None
