"""Fit a classifier on a problem's training works, and explain what tells two of its classes apart."""

import warnings
from collections.abc import Sequence

from msgspec.structs import replace

from tbench.errors import TbenchError, UnavailableError, suggest
from tbench.model import Case, Problem, Setting, Task, Work
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.design import make_design
from tbench.model_selection.masking import Mask
from tbench.options import RunOptions
from tbench.plugins import contract, explanation
from tbench.plugins.explanation import Explanation
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference
from tbench.pretext import as_one_case, changed_pretext, normalise, segment
from tbench.runner.calls import Failure
from tbench.runner.executors import LocalExecutor
from tbench.terminal import notify


def explain(
    reference: Reference,
    problem: Problem,
    setting: Setting,
    classes: tuple[str, str],
    text: str | None = None,
    seed: int = 0,
    options: RunOptions | None = None,
) -> Explanation:
    """Explain a text as one case, or without one the mean case of the first class less that of the second.

    `problem` must have been normalised under `setting`. The text is given as it was read.
    """
    works, pretext = _training_works(problem, setting, seed), changed_pretext(problem, setting)
    labels = sorted({work.label for work in works})
    for label in classes:
        if label not in labels:
            raise TbenchError(f"{problem.info.name} has no training works of '{label}'. {suggest(label, labels)}")
    if classes[0] == classes[1]:
        raise TbenchError(f"Give two different classes, not '{classes[0]}' twice.")

    training, _ = segment(works, pretext)
    texts = []
    if text is not None:
        if not (normalised := normalise(text, pretext)).strip():
            raise TbenchError("The file of --text holds no text.")
        if twin := next((work.name for work in works if work.text == normalised), None):
            notify(f"The text is the training work {twin}, so the classifier has already learnt it.")
        texts = [as_one_case(normalised, pretext)]
    if setting.mask:
        mask = Mask((work.text for work in works), setting.mask)
        training, texts = [replace(case, text=mask.apply(case.text)) for case in training], list(map(mask.apply, texts))

    with LocalExecutor(options) as executor:
        task = problem.task.for_labels(labels)
        outcome = executor.call(reference, _fit_and_explain, training, task, classes, texts, seed)
    if isinstance(outcome, Failure):
        raise UnavailableError(f"{reference.name} failed: {outcome.reason.rstrip('.')}. For a traceback, add --debug.")
    explained, notices = outcome
    for notice in notices:
        notify(f"{reference.name}: {notice}")
    return explained


def _training_works(problem: Problem, setting: Setting, seed: int) -> list[Work]:
    """Return the works that `run` trains on under a given split. Under folds, every work is trained on."""
    if not any(work.split == "test" for work in problem.works):
        return list(problem.scored_works)
    dataset = Dataset(make_design(problem, setting), seed)
    return dataset.training_works(0) if dataset.design.splitter.uses_given_split else dataset.works


def _fit_and_explain(
    reference: Reference, training: Sequence[Case], task: Task, classes: tuple[str, str], texts: list[str], seed: int
) -> tuple[Explanation, list[str]]:
    """Return the explanation, and the classifier's warnings. This runs wherever the classifier's code may."""
    classifier = Plugin(reference).make(seed)
    if not contract.can_explain(classifier):
        raise TbenchError(
            f"{reference.name} can't explain itself, since it has no method explain(texts, a, b). "
            "The chains, the Deltas, naive-bayes and the linear SVMs can."
        )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        works = [case.work for case in training]
        contract.fit(classifier, [case.text for case in training], [case.label for case in training], works, task)
        explained = explanation.explain(classifier, training, *classes, texts)
    return explained, list(dict.fromkeys(str(each.message) for each in caught))
