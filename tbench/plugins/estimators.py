"""Look inside a scikit-learn estimator, without importing scikit-learn for a classifier that is not one.

Estimators that cross-validate inside their own `fit`, such as a grid search, and should keep works whole there.
"""

import copy
import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

# What a user may set on an estimator for tbench to read. scikit-learn's clone would drop them.
DECLARATIONS = {
    "citation": str,
    "depends_on": list,
    "dummy": bool,
    "numbered_labels": bool,
    "predicts_best_score": bool,
}


def is_estimator(candidate: object) -> bool:
    return hasattr(candidate, "get_params") and hasattr(candidate, "set_params") and not inspect.isclass(candidate)


def is_frozen(part: object) -> bool:
    return any(cls.__name__ == "FrozenEstimator" for cls in type(part).__mro__)


def parts(value: Any, into_frozen: bool = True) -> Iterator[Any]:
    """The object and those among its parameters, at any depth: steps, splitters, and a search's candidates."""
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
    """A pipeline's named steps. Anything else has none."""
    return list(classifier.steps) if hasattr(type(classifier), "named_steps") else []


def wants_numbered_labels(classifier: Any) -> bool:
    return any(
        getattr(part, "numbered_labels", False) is True or type(part).__module__.startswith("xgboost.")
        for part in parts(classifier, into_frozen=False)
    )


def scores_pairs(classifier: Any) -> bool:
    """Whether `decision_function` has a column for each pair of classes, which with three looks like one a class."""
    return any(
        scores_pairs(part.best_estimator_)
        if hasattr(part, "best_estimator_")
        else getattr(part, "decision_function_shape", None) == "ovo"
        for part in parts(classifier)
    )


def fresh_copy(classifier: Any) -> Any:
    if not hasattr(classifier, "__sklearn_clone__"):
        return copy.deepcopy(classifier)
    clone = classifier.__sklearn_clone__()
    for original, copied in zip(parts(classifier), parts(clone), strict=False):
        if type(original) is type(copied) and is_estimator(original):
            vars(copied).update({name: vars(original)[name] for name in DECLARATIONS if name in vars(original)})
    return clone


def outline(estimator: Any) -> dict[str, Any]:
    """A pipeline's steps, or else the estimator's own parameters. A step prints only what differs from its defaults."""
    if named := steps(estimator):
        return dict(named)
    settings = estimator.get_params(deep=False)
    return {key: value for key, value in settings.items() if not (key == "random_state" and value is None)}


def seed_parts(classifier: Any, seed: int) -> None:
    """Seed what `set_params` can't reach, such as a splitter, or an estimator in a search's grid."""
    for part in parts(classifier, into_frozen=False):
        if getattr(part, "__dict__", {}).get("random_state", 0) is None and not _is_unshuffled_splitter(part):
            part.random_state = seed


def _is_unshuffled_splitter(part: Any) -> bool:
    return hasattr(part, "get_n_splits") and getattr(part, "shuffle", True) is False


def notices(classifier: Any) -> list[str]:
    splitting = (part for part in _validators(classifier) if not (_takes_works(part.cv) or _has_groups(part)))
    return [
        f"the inner folds of {name} split any work of several cases, which favours settings that memorise works. "
        "The test score stays valid. To keep works whole, give it cv=GroupKFold()."
        for name in _class_names(splitting)
    ] + [
        f"scikit-learn can't pass the works on to {name}, so it is fitted without its groups. "
        "The test score stays valid. Run it alone or as a pipeline's step, and choose its parameters with --tune."
        for name in _class_names(_out_of_reach(classifier))
    ]


def fit_with_works(classifier: Any, texts: list[str], labels: list[Any], works: list[str]) -> None:
    """Fit, and give the works to whatever asks for them: a `groups` argument, or a splitter by group."""
    if _has_groups(classifier):
        classifier.fit(texts, labels, groups=works)
        return
    with _ready_folds(classifier, texts, labels, works):
        is_routed = _request_routing(classifier)
        keywords = ["groups"] if is_routed else [f"{at}groups" for at, step in _steps(classifier) if _has_groups(step)]
        if not keywords:
            classifier.fit(texts, labels)
            return
        import sklearn

        with sklearn.config_context(enable_metadata_routing=is_routed):
            classifier.fit(texts, labels, **dict.fromkeys(keywords, works))


@contextmanager
def _ready_folds(classifier: Any, texts: list[str], labels: list[Any], works: list[str]) -> Iterator[None]:
    """Every estimator takes a list of folds for its `cv`, while many can't pass groups on to a splitter."""
    asking = [
        (part, part.cv)
        for part in _validators(classifier)
        if _is_step(part, classifier) and _takes_works(part.cv) and not _has_groups(part)
    ]
    try:
        for part, splitter in asking:
            part.cv = list(splitter.split(texts, labels, works))
        yield
    finally:
        for part, splitter in asking:
            part.cv = splitter


def _request_routing(classifier: Any) -> bool:
    """Whether a part that sees only some cases needs their works, and can get them by metadata routing.

    The parts that take `groups` are told to ask for them.
    """
    has_inner_splitter = any(_takes_works(p.cv) and not _is_step(p, classifier) for p in _validators(classifier))
    takers = [part for part in _takers(classifier) if hasattr(part, "set_fit_request")]
    has_inner_taker = not all(_is_step(part, classifier) for part in takers)
    if not has_inner_splitter and (not has_inner_taker or _would_misroute(classifier)):
        return False
    import sklearn
    from sklearn.utils.metadata_routing import get_routing_for_object

    with sklearn.config_context(enable_metadata_routing=True):
        for part in takers:
            part.set_fit_request(groups=True)
        try:
            return has_inner_splitter or bool(get_routing_for_object(classifier).consumes("fit", ["groups"]))
        except NotImplementedError:
            return False


def _out_of_reach(classifier: Any) -> list[Any]:
    """The parts that take `groups` and won't get them."""
    if _has_groups(classifier) or not (takers := _takers(classifier)):
        return []
    if _request_routing(fresh_copy(classifier)):
        return [part for part in takers if not hasattr(part, "set_fit_request")]
    return [part for part in takers if not _is_step(part, classifier)]


def _would_misroute(classifier: Any) -> bool:
    """A stack sends groups to its final estimator unasked, and a search to each estimator that its grid tries."""
    validators = list(_validators(classifier))
    grids = [getattr(part, key, None) for part in validators for key in ("param_grid", "param_distributions")]
    has_stack = any(hasattr(part, "final_estimator") for part in validators)
    return has_stack or any(map(is_estimator, parts(grids)))


def _steps(classifier: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The parts that see every case, each with the prefix by which a pipeline passes it an argument."""
    yield prefix, classifier
    for name, step in steps(classifier):
        yield from _steps(step, f"{prefix}{name}__")


def _is_step(part: Any, classifier: Any) -> bool:
    return any(part is step for _, step in _steps(classifier))


def _validators(classifier: Any) -> Iterator[Any]:
    for part in parts(classifier, into_frozen=False):
        settings = part.get_params(deep=False) if is_estimator(part) else {}
        is_prefit = isinstance(settings.get("cv"), str) or is_frozen(settings.get("estimator"))
        if "cv" in settings and not is_prefit:
            yield part


def _takers(classifier: Any) -> list[Any]:
    return list(filter(_has_groups, parts(classifier, into_frozen=False)))


def _has_groups(part: Any) -> bool:
    """scikit-learn's own estimators only pass `groups` on to their splitter."""
    fit = getattr(part, "fit", None)
    return callable(fit) and not _is_sklearns(part) and "groups" in inspect.signature(fit).parameters


def _is_sklearns(part: Any) -> bool:
    return type(part).__module__.startswith("sklearn.")


def _takes_works(cv: Any) -> bool:
    """scikit-learn's splitters say whether they use groups. Anyone else's is given them."""
    if not _is_sklearns(cv):
        return hasattr(cv, "get_n_splits")
    return bool(cv.get_metadata_routing().consumes("split", ["groups"]))


def _class_names(parts: Iterable[Any]) -> list[str]:
    return list(dict.fromkeys(type(part).__name__ for part in parts))
