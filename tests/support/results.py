"""Results that are made up, for the tests of statistics and reports."""

import random
from pathlib import Path

import numpy as np

from tbench.model import ClassifierId, ClassifierInfo, Pretext, ProblemId, ProblemInfo, Setting, Trial
from tbench.results.record import Cases, Result, now, with_scores
from tbench.results.store import ResultsFolder


def make_result(labels, predicted, works=None, scores=None, *, classifier="c", problem="p", classes=None, **fields):
    """`setting`, `parameters` and `folds` may be given too, as may any field of a result."""
    works = works or [f"work {number}" for number in range(len(labels))]
    info = problem if isinstance(problem, ProblemInfo) else ProblemInfo(problem)
    described = classifier if isinstance(classifier, ClassifierInfo) else ClassifierInfo(classifier)
    classes = tuple(classes or sorted({*labels, *predicted} - {None}))
    cases = Cases(list(fields.pop("folds", [0] * len(labels))), list(works), list(labels), list(predicted))
    trial = Trial(
        ProblemId(info.name, built_in=info.suite is not None),
        fields.pop("setting", Setting()),
        ClassifierId(
            described.name.partition(":")[0], parameters=fields.pop("parameters", _parameters_in(described.name))
        ),
        fields.get("seed", 0),
    )
    defaults = {
        "trial": trial,
        "key": None,
        "created": now(),
        "fingerprint": f"f {info.name}",
        "seed": 0,
        "train_accuracy": None,
        "protocol": "fixed",
        "pretext": Pretext(),
        "versions": {},
        "seconds": 1.5,
    }
    cases = with_scores(cases, None if scores is None else np.array(scores, float), classes)
    return Result(problem=info, classifier=described, classes=classes, cases=cases, **defaults | fields)


def _parameters_in(name):
    return tuple(tuple(each.split("=")) for each in name.partition(":")[2].split(",") if "=" in each)


def store(problem, classifier, accuracy, folder="results", **fields):
    """A result on 100 cases, from 20 works of two classes, with exactly this accuracy."""
    labels = ["a"] * 50 + ["b"] * 50
    wrong = random.Random(f"{problem} {classifier}").sample(range(100), round(100 * (1 - accuracy)))
    predicted = [{"a": "b", "b": "a"}[label] if case in wrong else label for case, label in enumerate(labels)]
    works = [f"work {case // 5}" for case in range(100)]
    result = make_result(labels, predicted, works, classifier=classifier, problem=problem, **fields)
    ResultsFolder(Path(folder)).save(result)


def store_field(classifiers, problems=6):
    """Each classifier is a little worse than the one before, with some noise."""
    rng = random.Random(0)
    for number in range(problems):
        for place, name in enumerate(classifiers):
            store(f"problem {number}", name, 0.9 - 0.03 * place + rng.randint(-3, 3) / 100)
