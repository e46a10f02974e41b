"""Import a plugin, find the classifier in it, and make fresh copies of it with the user's parameters and a seed."""

import copy
import importlib
import importlib.util
import inspect
import sys
import tempfile
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from tbench.errors import TbenchError, first_few, suggest
from tbench.hashing import digest
from tbench.plugins import estimators
from tbench.plugins.registry import Reference, name_key
from tbench.privacy import hide, remember, remember_defaults, remember_words


class Plugin:
    """A loaded classifier, from which unfitted copies are made. Creating one runs the plugin's code.

    Attributes:
        module: The imported module, or None for a live object.
        target: What the reference names: a class, a function that returns a classifier, or a classifier to be copied.
        is_factory: Whether the target is called to make a classifier, rather than copied.
        example: An unfitted copy with the user's parameters, which can be inspected.
    """

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        # Secrets among the parameters and attributes are noted at each step, so that an error's message can hide them.
        remember(reference.parameters)
        self.module = None if reference.live is not None else _import_module(reference)
        self.target = _find_target(self.module, reference) if self.module else reference.live
        if not reference.built_in:  # A built-in's own code holds no secret.
            for owner in (self.module, self.target):
                remember(getattr(owner, "__dict__", {}))
        self.is_factory = inspect.isclass(self.target) or (callable(self.target) and not _is_classifier(self.target))
        self._signature = inspect.signature(self.target).parameters if self.is_factory else {}
        # A value that is written in the code is no secret, even if an environment variable happens to hold it too.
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
        if not _is_classifier(self.example):
            raise TbenchError(f"{reference.name} is not a classifier: it needs the methods fit and predict.")

    def make(self, seed: int) -> Any:
        """Return an unfitted classifier with the user's parameters. Each `random_state` that is None gets the seed."""
        classifier, remaining = self._construct(seed)
        current = self._get_params(classifier)
        for key in remaining:
            if key not in current:
                known = [*self._signature, *current]
                raise TbenchError(f"{self.reference.name}: unknown parameter '{key}'. {suggest(key, known)}")
        updates = {key: seed for key, value in current.items() if _is_unseeded(key, value)} | remaining
        if estimators.is_estimator(classifier):
            estimators.seed_parts(classifier, seed)
            if updates:
                classifier.set_params(**updates)
        else:
            for key, value in updates.items():
                setattr(classifier, key, value)
        return classifier

    @property
    def parameter_names(self) -> frozenset[str]:
        """The names of the parameters that a user can set or tune."""
        named = (key for key, each in self._signature.items() if each.kind not in _VARIADIC)
        return frozenset([*named, *self._get_params(self.example), *self.reference.parameters])

    @property
    def defaults(self) -> dict[str, Any]:
        """The value of each parameter if the user doesn't give it. One that would get the run's seed has no default."""
        current = self._get_params(self._unconfigured).items()
        inner = {key: value for key, value in current if key not in self._signature and not _is_unseeded(key, value)}
        # A built-in's default of None may stand for a value that depends on its other parameters.
        implied = getattr(self.example, "implied_defaults", {}) if self.reference.built_in else {}
        return inner | self._signature_defaults | implied

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters to show to a reader: those of the constructor or function, and an estimator's steps."""
        shown = self._signature_defaults
        if not inspect.isclass(self.target) and estimators.is_estimator(self.example):
            shown |= estimators.top_level_params(self._unconfigured)
            shown |= estimators.params_of_plain_parts(self._unconfigured)
        elif not self.is_factory:
            constructor = inspect.signature(type(self.example).__init__).parameters
            shown |= {key: value for key, value in self.defaults.items() if key in constructor}
        return shown | self.reference.parameters

    @property
    def _signature_defaults(self) -> dict[str, Any]:
        optional = (each for each in self._signature.values() if each.default is not each.empty)
        return {each.name: each.default for each in optional if each.name != "random_state"}

    @cached_property
    def _unconfigured(self) -> Any:
        """A classifier as it is constructed, before any further parameter is set on it."""
        return self._construct(0)[0]

    def _construct(self, seed: int) -> tuple[Any, dict[str, Any]]:
        """Return a new classifier, and those of the user's parameters that are still to be set on it."""
        given = copy.deepcopy(self.reference.parameters)
        if not self.is_factory:
            return estimators.clone(self.target), given
        takes_any = any(each.kind is each.VAR_KEYWORD for each in self._signature.values())
        arguments = {key: given.pop(key) for key in list(given) if takes_any or key in self._signature}
        if "random_state" in self._signature:
            arguments.setdefault("random_state", seed)
        classifier = self.target(**arguments)
        if not inspect.isclass(self.target) and estimators.is_estimator(classifier):
            # A function may use the same steps each time, and one copy's parameters or seed must not stick to them.
            with suppress(TypeError, RuntimeError):  # An object that holds a lock or a session can't be copied.
                classifier = copy.deepcopy(classifier)
        return classifier, given

    def _get_params(self, classifier: Any) -> dict[str, Any]:
        """Return the parameters that can be set on a classifier once it is constructed, with their values."""
        if estimators.is_estimator(classifier):
            return dict(classifier.get_params())
        current = {} if self.is_factory else dict(getattr(classifier, "__dict__", {}))
        if hasattr(classifier, "random_state"):
            current["random_state"] = classifier.random_state
        return current


_VARIADIC = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def _import_module(reference: Reference) -> ModuleType:
    if not reference.built_in:
        # The user's folders go last on the path, so that a plugin called xgboost.py can still import xgboost.
        folders = [reference.path.parent, Path.cwd()] if reference.path else [Path.cwd()]
        sys.path += [str(folder) for folder in folders if str(folder) not in sys.path]
    if reference.path:
        return _import_file(reference.path)
    name = str(reference.module)
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):  # Otherwise it is one of the plugin's own imports that failed.
            raise TbenchError(f"{reference.name}: there is no module '{name}'. For a file, write {name}.py.") from None
        raise


def _import_file(path: Path) -> ModuleType:
    """Import a file, with its folder as a package, so that relative imports work too."""
    name = _module_name(path)
    package = name.partition(".")[0]
    sys.modules.setdefault(package, ModuleType(package)).__path__ = [str(path.parent)]
    _make_importable(name, path)
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
    return sys.modules[name]


def _make_importable(name: str, path: Path) -> None:
    """Put a stub on the import path that loads the file under this name.

    A process that joblib or multiprocessing starts gets the import path, and imports the plugin's functions by name.
    """
    root, (package, module) = _stub_folder().name, name.split(".")
    stub = Path(root, package, f"{module}.py")
    if not stub.exists():
        stub.parent.mkdir(parents=True, exist_ok=True)
        stub.with_name("__init__.py").write_text(f"__path__.append({str(path.parent)!a})")
        stub.write_text(_STUB.format(path=str(path)))
    if root not in sys.path:
        sys.path.append(root)


_STUB = """import importlib.util, sys
spec = importlib.util.spec_from_file_location(__name__, {path!a})
sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[__name__])
"""


@cache
def _stub_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="tbench-", ignore_cleanup_errors=True)


def _module_name(path: Path) -> str:
    return f"tbench_plugins_{digest(str(path.parent))[:8]}.{path.stem.replace('.', '_')}"


def _find_target(module: ModuleType, reference: Reference) -> Any:
    """Return the attribute that the reference names, or else `classifier`, or else the module's only classifier."""
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    if reference.attribute:
        target: Any = module
        for part in reference.attribute.split("."):
            if not hasattr(target, part):
                choices = [name for name, value in public.items() if _is_classifier(value) or inspect.isfunction(value)]
                raise TbenchError(f"{reference.origin} has no '{part}'. {suggest(part, choices)}")
            target = getattr(target, part)
        return target
    if "classifier" in public:
        return public["classifier"]
    # An instance is preferred to a class that the module defines, and among several, the one named like the file.
    classifiers = {name: value for name, value in public.items() if _is_classifier(value)}
    instances = [name for name, value in classifiers.items() if not inspect.isclass(value)]
    found = instances or [name for name, value in classifiers.items() if value.__module__ == module.__name__]
    stem = name_key(Path(str(module.__file__)).stem).replace("-", "")
    found = [name for name in found if name_key(name).replace("-", "") == stem] or found
    if len(found) != 1:
        raise TbenchError(
            f"{reference.origin} must hold one classifier, with the methods fit and predict, and it holds "
            f"{first_few(found) or 'none'}. Choose one with file.py:Name, or call it `classifier`."
        )
    return public[found[0]]


def _is_classifier(candidate: object) -> bool:
    if steps := estimators.steps(candidate):
        return _is_classifier(steps[-1][1])
    # Some estimators, such as a stack, offer predict only once they are fitted.
    predict = getattr(candidate, "predict", None) or getattr(type(candidate), "predict", None)
    return callable(getattr(candidate, "fit", None)) and callable(predict)


def _is_unseeded(key: str, value: object) -> bool:
    return key.split("__")[-1] == "random_state" and value is None
