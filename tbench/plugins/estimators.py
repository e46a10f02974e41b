"""Inspect, copy, seed and fit scikit-learn's estimators, which may hold other estimators at any depth.

An estimator that cross-validates inside its own `fit`, such as a grid search, should keep works whole there, so it is
given them as `groups`. Nothing here imports scikit-learn for a classifier that doesn't use it.
"""

import copy
import inspect
import re
import reprlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

# A user may set these attributes, of these types, for tbench to read. scikit-learn's clone would drop them.
DECLARATIONS = {
    "abstains_on_ties": bool,
    "afresh": bool,
    "checkpoint_every": int,
    "citation": str,
    "depends_on": list,
    "dummy": bool,
    "numbered_labels": bool,
    "predicts_best_score": bool,
    "pretrained": object,  # This and the next are common names, so a value of another kind is no fault.
    "prompt_template": object,
    "sends_texts_to": str,
    "zero_shot": bool,
}


def is_estimator(candidate: object) -> bool:
    """Return whether this is an instance with scikit-learn's methods for parameters."""
    return hasattr(candidate, "get_params") and hasattr(candidate, "set_params") and not inspect.isclass(candidate)


def is_frozen(part: object) -> bool:
    """Return whether this is a `FrozenEstimator`, which keeps what it has learnt when it is cloned or fitted."""
    return any(cls.__name__ == "FrozenEstimator" for cls in type(part).__mro__)


def parts(value: Any, into_frozen: bool = True) -> Iterator[Any]:
    """Yield an object and all the objects among its parameters, such as steps, splitters and a search's candidates.

    If `into_frozen` is false, a frozen estimator is yielded without what it holds.
    """
    if isinstance(value, list | tuple | dict):
        inner = list(value.values() if isinstance(value, dict) else value)
    elif isinstance(value, str | int | float | None) or inspect.isclass(value):
        return
    else:
        yield value
        is_open = is_estimator(value) and (into_frozen or not is_frozen(value))
        inner = list(value.get_params(deep=False).values()) if is_open else []
    for each in inner:
        yield from parts(each, into_frozen)


def steps(classifier: Any) -> list[tuple[str, Any]]:
    """Return a pipeline's steps with their names. Any other classifier has none."""
    return list(classifier.steps) if hasattr(type(classifier), "named_steps") else []


def top_level_params(estimator: Any) -> dict[str, Any]:
    """Return a pipeline's steps, or else the estimator's own parameters, without a `random_state` that is None."""
    if named := steps(estimator):
        return dict(named)
    params = estimator.get_params(deep=False)
    return {key: value for key, value in params.items() if not (key == "random_state" and value is None)}


def params_of_plain_parts(estimator: Any) -> dict[str, Any]:
    """Return the parameters of the plain classes that an estimator wraps, which don't show them when printed."""
    params = estimator.get_params()
    printers = {key: type(part).__repr__.__qualname__ for key, part in params.items() if hasattr(part, "fit")}
    plain = {key for key, printer in printers.items() if printer == "object.__repr__"}
    own = ((key, value) for key, value in params.items() if key.rpartition("__")[0] in plain)
    return {key: value for key, value in own if not (key.endswith("__random_state") and value is None)}


def wants_numbered_labels(classifier: Any) -> bool:
    """Return whether any part needs its labels as numbers from 0, because it says so or is XGBoost's."""
    return any(
        getattr(part, "numbered_labels", False) is True or type(part).__module__.startswith("xgboost.")
        for part in parts(classifier, into_frozen=False)
    )


def declared(classifier: Any, name: str) -> Any:
    """Return an attribute of the classifier, or else of a pipeline's last step, or None if neither has it."""
    if hasattr(classifier, name) or not (named := steps(classifier)):
        return getattr(classifier, name, None)
    return declared(named[-1][1], name)


def parts_taking_task(classifier: Any, prefix: str = "") -> dict[str, Any]:
    """Return the parts whose `fit` takes `task`, by the keyword under which the classifier's own `fit` passes it on.

    They are the classifier itself, a pipeline's steps, and the estimator of a search. A wrapper whose `fit` only hands
    the task on says by `takes_task` whether anything wants it.
    """
    if _has_task_argument(classifier):
        return {f"{prefix}task": classifier}
    if hasattr(classifier, "param_grid") or hasattr(classifier, "param_distributions"):
        return parts_taking_task(getattr(classifier, "estimator", None), prefix)
    found: dict[str, Any] = {}
    for name, step in steps(classifier):
        found |= parts_taking_task(step, f"{prefix}{name}__")
    return found


def notices_about_task(classifier: Any) -> list[str]:
    """Return a notice for each part whose `fit` takes `task`, but which can't be given it."""
    reached = {id(each) for part in parts_taking_task(classifier).values() for each in parts(part)}
    missed = (each for each in parts(classifier, into_frozen=False) if _has_task_argument(each))
    return [
        f"the task can't be passed on to {name}, so it is fitted without. Run it alone, or as a pipeline's step."
        for name in _class_names(each for each in missed if id(each) not in reached)
    ]


def _has_task_argument(part: Any) -> bool:
    fit = getattr(part, "fit", None)
    return callable(fit) and "task" in inspect.signature(fit).parameters and getattr(part, "takes_task", True)


def is_one_vs_one(classifier: Any) -> bool:
    """Return whether `decision_function` has a column for each pair of classes.

    The shape of its output can't tell, because three classes also make three pairs.
    """
    for part in parts(classifier):
        if hasattr(part, "best_estimator_"):
            if is_one_vs_one(part.best_estimator_):
                return True
        elif getattr(part, "decision_function_shape", None) == "ovo":
            return True
    return False


def clone(classifier: Any) -> Any:
    """Return a copy that keeps its declarations. An estimator is cloned unfitted, and anything else is deep-copied."""
    if not hasattr(classifier, "__sklearn_clone__"):
        return copy.deepcopy(classifier)
    cloned = classifier.__sklearn_clone__()
    for original, copied in zip(parts(classifier), parts(cloned), strict=False):
        if type(original) is type(copied) and is_estimator(original):
            vars(copied).update({name: vars(original)[name] for name in DECLARATIONS if name in vars(original)})
    return cloned


def seed_parts(classifier: Any, seed: int) -> None:
    """Seed the unseeded parts that `set_params` can't reach, such as a splitter, or an estimator in a search's grid."""
    for part in parts(classifier, into_frozen=False):
        if getattr(part, "__dict__", {}).get("random_state", 0) is None:
            is_unshuffled_splitter = hasattr(part, "get_n_splits") and getattr(part, "shuffle", True) is False
            if not is_unshuffled_splitter:
                part.random_state = seed


def full_repr(value: Any) -> str:
    """Print a parameter's value without cutting any text in it, since half a secret would not be recognised.

    An object that has no form of its own is printed as its class's name, since its address differs from run to run.
    """
    printed = re.sub(r"<(?:[\w<>]+\.)*(\w+) object at 0x\w+>", r"\1", _FullRepr().repr(value))
    return re.sub(r" at 0x\w+|'\n +'", "", printed)


class _FullRepr(reprlib.Repr):
    """Shortens long containers, but not strings or estimators."""

    def __init__(self) -> None:
        super().__init__()
        self.maxlevel = 3
        self.maxlist = self.maxtuple = self.maxdict = 10
        self.maxstring = self.maxother = 100_000

    def repr_instance(self, x: Any, level: int) -> str:
        if type(x).__repr__.__qualname__ == "BaseEstimator.__repr__":
            with suppress(Exception):  # As in reprlib, an object that can't be printed is no fault.
                return str(x.__repr__(N_CHAR_MAX=self.maxother))
        return super().repr_instance(x, level)


def fit_with_groups(classifier: Any, texts: list[str], labels: list[Any], groups: list[str], task: object) -> None:
    """Fit a classifier, and pass the groups to each part that uses them: a `fit` that takes them, or a group splitter.

    A pipeline's steps see every case, so they are given the groups directly. A part that lies deeper sees only some
    cases, and needs scikit-learn's metadata routing. The task goes to each part that takes it.
    """
    takers = parts_taking_task(classifier)
    tasks = dict.fromkeys(takers, task)
    if _takes_groups(classifier):
        classifier.fit(texts, labels, groups=groups, **tasks)
        return
    with _precomputed_folds(classifier, texts, labels, groups):
        is_routed = _request_routing(classifier)
        if is_routed:
            keywords = ["groups"]
        else:
            keywords = [f"{prefix}groups" for prefix, step in _nested_steps(classifier) if _takes_groups(step)]
        if not keywords:
            classifier.fit(texts, labels, **tasks)
            return
        import sklearn

        with sklearn.config_context(enable_metadata_routing=is_routed):
            if is_routed and takers:
                tasks = {"task": task}
                for part in takers.values():
                    part.set_fit_request(task=True)
            classifier.fit(texts, labels, **dict.fromkeys(keywords, groups), **tasks)


def notices_about_groups(classifier: Any) -> list[str]:
    """Return a notice for each part whose inner folds would split works, or which can't be given its groups."""
    ungrouped = (part for part in _parts_with_cv(classifier) if not (_splits_by_group(part.cv) or _takes_groups(part)))
    splitting = [
        f"the inner folds of {name} split any work of several cases, which favours settings that memorise works. "
        "The test score stays valid. To keep works whole, give it cv=GroupKFold()."
        for name in _class_names(ungrouped)
    ]
    unreachable = [
        f"scikit-learn can't pass the works on to {name}, so it is fitted without its groups. "
        "The test score stays valid. Run it alone or as a pipeline's step, and choose its parameters with --tune."
        for name in _class_names(_unreachable_parts(classifier))
    ]
    return splitting + unreachable


@contextmanager
def _precomputed_folds(classifier: Any, texts: list[str], labels: list[Any], groups: list[str]) -> Iterator[None]:
    """Replace each step's group splitter by its list of folds, for the length of a fit.

    Every estimator takes such a list as its `cv`, while many can't pass groups on to a splitter.
    """
    splitters = [
        (part, part.cv)
        for part in _parts_with_cv(classifier)
        if _is_step(part, classifier) and _splits_by_group(part.cv) and not _takes_groups(part)
    ]
    try:
        for part, splitter in splitters:
            part.cv = list(splitter.split(texts, labels, groups))
        yield
    finally:
        for part, splitter in splitters:
            part.cv = splitter


def _request_routing(classifier: Any) -> bool:
    """Return whether a part that sees only some cases needs their groups, and can get them by metadata routing.

    Where routing is needed, this also makes each part that takes `groups` request them.
    """
    has_inner_splitter = any(
        _splits_by_group(part.cv) and not _is_step(part, classifier) for part in _parts_with_cv(classifier)
    )
    consumers = [part for part in _parts_taking_groups(classifier) if hasattr(part, "set_fit_request")]
    has_inner_consumer = not all(_is_step(part, classifier) for part in consumers)
    if not has_inner_splitter and (not has_inner_consumer or _would_misroute(classifier)):
        return False
    import sklearn
    from sklearn.utils.metadata_routing import get_routing_for_object

    with sklearn.config_context(enable_metadata_routing=True):
        for part in consumers:
            part.set_fit_request(groups=True)
        try:
            return has_inner_splitter or bool(get_routing_for_object(classifier).consumes("fit", ["groups"]))
        except NotImplementedError:
            return False


def _would_misroute(classifier: Any) -> bool:
    """Return whether routing would send the groups to a part that did not request them.

    A stack sends them to its final estimator, and a search to each estimator that its grid tries.
    """
    with_cv = list(_parts_with_cv(classifier))
    grids = [getattr(part, key, None) for part in with_cv for key in ("param_grid", "param_distributions")]
    has_stack = any(hasattr(part, "final_estimator") for part in with_cv)
    return has_stack or any(map(is_estimator, parts(grids)))


def _unreachable_parts(classifier: Any) -> list[Any]:
    """Return the parts that take `groups` and won't get them."""
    if _takes_groups(classifier) or not (consumers := _parts_taking_groups(classifier)):
        return []
    if _request_routing(clone(classifier)):
        return [part for part in consumers if not hasattr(part, "set_fit_request")]
    return [part for part in consumers if not _is_step(part, classifier)]


def _nested_steps(classifier: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the parts that see every case, each with the prefix by which a pipeline passes it an argument."""
    yield prefix, classifier
    for name, step in steps(classifier):
        yield from _nested_steps(step, f"{prefix}{name}__")


def _is_step(part: Any, classifier: Any) -> bool:
    return any(part is step for _, step in _nested_steps(classifier))


def _parts_with_cv(classifier: Any) -> Iterator[Any]:
    """Yield the parts that cross-validate inside their `fit`."""
    for part in parts(classifier, into_frozen=False):
        params = part.get_params(deep=False) if is_estimator(part) else {}
        is_prefit = isinstance(params.get("cv"), str) or is_frozen(params.get("estimator"))
        if "cv" in params and not is_prefit:
            yield part


def _parts_taking_groups(classifier: Any) -> list[Any]:
    return [part for part in parts(classifier, into_frozen=False) if _takes_groups(part)]


def _takes_groups(part: Any) -> bool:
    """Return whether the part's `fit` uses `groups` itself. scikit-learn's own only pass them on to their splitter."""
    fit = getattr(part, "fit", None)
    return callable(fit) and not _is_from_sklearn(part) and "groups" in inspect.signature(fit).parameters


def _splits_by_group(cv: Any) -> bool:
    """Return whether a splitter is to get the groups. scikit-learn's say if they use them, and any other gets them."""
    if not _is_from_sklearn(cv):
        return hasattr(cv, "get_n_splits")
    return bool(cv.get_metadata_routing().consumes("split", ["groups"]))


def _is_from_sklearn(part: Any) -> bool:
    return type(part).__module__.startswith("sklearn.")


def _class_names(objects: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(type(each).__name__ for each in objects))
