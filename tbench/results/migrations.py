"""Open a stored record or trial of any released format, and bring it up to the current one.

This is the only module that knows of the earlier formats. Every later stage sees current records.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

from tbench.data import catalogue
from tbench.hashing import digest
from tbench.model import (
    PRETEXT_OF_FILES,
    PRETEXT_OF_ROWS,
    ClassifierId,
    Pretext,
    Problem,
    ProblemId,
    ProblemInfo,
    Setting,
    Trial,
)
from tbench.model_selection.splitters import DEFAULT_FOLDS, KFold, default_folds
from tbench.options import marks
from tbench.paths import short_path, short_paths
from tbench.plugins.inputs import Input
from tbench.plugins.registry import parse_value, spell, split_settings
from tbench.pretext import changed_pretext, least_setting
from tbench.privacy import MARK, hide_in_data, hide_in_name, hide_parameter
from tbench.results.record import FORMAT, FailedTrial, Record, Result, predictions_by_work, with_scores

Stored = TypeVar("Stored", bound=Record)


class UnreadableResultError(Exception):
    """A file is not a result that can be opened. The message is a phrase that follows the file's name."""


class NewerFormatError(UnreadableResultError):
    """A later release wrote the file, so it must not be replaced."""


class _Header(msgspec.Struct):
    format: int
    digest: Any = None


def stored_digest(data: bytes) -> str:
    """Return the digest of a stored result, which covers all but its date, however the JSON is laid out."""
    fields = msgspec.json.decode(data)
    return digest({name: value for name, value in fields.items() if name not in ("digest", "created")})


def decode_result(data: bytes, on_secret: Callable[[], None] = lambda: None) -> Result:
    """Return the result in a stored file. `on_secret` is called if the file holds a secret, which is then hidden."""
    try:
        header = msgspec.json.decode(data, type=_Header)
        stored_format = header.format
        if stored_format > FORMAT:
            raise NewerFormatError(f"has result format {stored_format}, which needs a newer tbench")
        result = _from_format_1(data) if stored_format == 1 else msgspec.json.decode(data, type=Result)
        if stored_format == FORMAT and header.digest is not None and header.digest != stored_digest(data):
            raise ValueError("it has been edited since it was stored, so its digest is wrong")
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UnreadableResultError(f"is damaged, or is not a result ({error})") from None
    if stored_format == FORMAT:
        return result
    current = _with_new_defaults(_with_own_answers_by_work(_from_format_2(result)), stored_format)
    if _count_hidden(current) > _count_hidden(result):
        on_secret()
    return current


def decode_failure(line: bytes) -> FailedTrial | None:
    """Return the record in the last line of a failure's file, or None if there is none, as in format 1."""
    try:
        failed = msgspec.json.decode(line, type=FailedTrial)
    except (ValueError, msgspec.DecodeError):
        return None
    return _with_new_defaults(_from_format_2(failed), failed.format) if failed.format < FORMAT else failed


# A trial holds only what differs from the defaults, and some of those changed after results of format 2 and experiments
# of format 1. Until then a user's rows and files alike were cut by Forsyth's settings, which fold case, and there were
# no more folds than the smallest class had works. The readers also merged no labels, and asked no questions.

_NAME_OF_A_ROW = re.compile(r"(text|train|dev|test) \d+")


def trial_of_experiment_1(trial: Trial) -> Trial:
    """Return the trial with the defaults of its time spelt out, but for the number of folds, which needs the texts."""
    trial = _read_as_formerly(trial)
    if not _is_users_path(trial.problem):
        return trial
    old = trial.setting
    case_size = None if old.whole_works else old.case_size or Pretext().case_size
    setting = replace(old, case_size=case_size, keep_case=bool(old.keep_case), normalise=True)
    return replace(trial, setting=setting)


def had_former_defaults(versions: Mapping[str, str]) -> bool:
    """Return whether a trial that was run with these versions comes from a release up to 0.2.0."""
    return versions.get("tbench") in ("0.1.0", "0.2.0")


def former_default_folds(sizes: Iterable[int]) -> int:
    """Return the number of folds that releases up to 0.2.0 chose for classes with these numbers of works."""
    return max(min([DEFAULT_FOLDS, *sizes]), 2)


def _read_as_formerly(trial: Trial) -> Trial:
    """Return the trial with the option by which its path is read as it was. A spec's own format sees to that."""
    problem = trial.problem
    if not (problem.reading.texts or (problem.path and _is_users_path(problem))):
        return trial
    return replace(trial, problem=replace(problem, reading=replace(problem.reading, read_as="0.2")))


def _is_users_path(problem: ProblemId) -> bool:
    """Return whether the problem is a user's folder, table or DataFrame, which no spec describes."""
    return not problem.built_in and Path(problem.path or "").suffix.lower() not in catalogue.SPEC_SUFFIXES


def _with_new_defaults(record: Stored, stored_format: int) -> Stored:
    """Return the record with the setting, and so the name, that a run on the same cases would now have."""
    trial = _read_as_formerly(record.trial)
    setting = _with_former_folds(record) if isinstance(record, Result) else trial.setting
    if _is_users_path(trial.problem) and not (stored_format == 1 and _is_of_a_spec(record)):
        has_rows = _is_of_rows(record, stored_format)
        now = Problem(record.problem, (), PRETEXT_OF_ROWS if has_rows else PRETEXT_OF_FILES, has_own_rows=has_rows)
        cutting = least_setting(now, changed_pretext(Problem(record.problem, ()), setting))
        keys = "case_size", "keep_case", "whole_works", "join", "normalise"
        setting = replace(setting, **{key: getattr(cutting, key) for key in keys})
    if setting == trial.setting:
        return replace(record, trial=trial)
    others = [mark for mark in record.problem.variant.split(", ") if mark not in marks(trial.setting)]
    info = replace(record.problem, variant="").marked(*others, *marks(setting))
    return replace(record, problem=info, trial=replace(trial, setting=setting))


def _with_former_folds(result: Result) -> Setting:
    """Return the result's setting, with its number of folds if that was the default and no longer is."""
    setting, cases = result.trial.setting, result.cases
    if result.protocol != KFold.name or setting.folds or len(folds := set(cases.fold)) >= DEFAULT_FOLDS:
        return setting
    sizes = Counter(label for label, _ in set(zip(cases.label, cases.work, strict=True))).values()
    may_be_stated = not _is_users_path(result.trial.problem) and len(folds) != former_default_folds(sizes)
    if may_be_stated or len(folds) == default_folds(sizes):
        return setting
    return replace(setting, protocol=KFold.name, folds=len(folds))


def _is_of_a_spec(record: Record) -> bool:
    """Return whether a result of format 1, which has no path, shows that a spec described its problem."""
    info = record.problem
    is_described = info != ProblemInfo(info.name, info.variant)
    return is_described or (isinstance(record, Result) and record.cases.work[0].startswith(f"{info.name}/"))


def _is_of_rows(record: Record, stored_format: int) -> bool:
    """Return whether a user's texts were rows. The texts may be gone, so their path and the works' names must tell."""
    from tbench.data.layouts.formats import has_table_suffix

    problem = record.trial.problem
    is_frame = stored_format > 1 and not problem.path
    if is_frame or problem.reading.columns or problem.reading.no_header or has_table_suffix(Path(problem.path or "")):
        return True
    if not isinstance(record, Result):
        return False
    name, label = record.cases.work[0], record.cases.label[0]
    may_be_a_file = "/" in name or Path(name).suffix or name.startswith(f"{label}_")
    return bool(_NAME_OF_A_ROW.fullmatch(name)) or not may_be_a_file


# Format 2 gave built-ins no version, and stored parameters as they were given.

# The others, `command` and `transformer`, ran the user's own files, so only the digest of their code identifies them.
_BUILT_INS_OF_FORMAT_2 = {
    *("markov", "markov-smoothed", "markov-frequent", "letters", "naive-bayes", "ppm", "ppm-centred"),
    *("burrows-delta", "cosine-delta", "eders-delta", "svm", "svm-centred", "word-svm", "nbsvm"),
    *("ensemble", "embeddings", "majority", "random"),
}


def _from_format_2(record: Stored) -> Stored:
    classifier = record.trial.classifier
    is_built_in = classifier.origin == "plugin" and not classifier.path and classifier.name in _BUILT_INS_OF_FORMAT_2
    reads_a_file = "word_list" in dict((*classifier.parameters, *classifier.tuning))
    if record.format == 2 and is_built_in and not reads_a_file:
        record = replace(record, classifier=replace(record.classifier, version=1))
    if record.classifier.version == 1 and not record.classifier.dummy and not _may_have_ties(record):
        record = replace(record, classifier=replace(record.classifier, version=2))
    if classifier.origin == "plugin" and not classifier.path and classifier.name in ("embeddings", "transformer"):
        record = replace(record, classifier=replace(record.classifier, pretrained=True))
    if classifier.path and record.code:  # It lists no files, so the one digest of them all is what can be checked.
        record = replace(record, sources=(Input("code", classifier.path, record.code),))
    if isinstance(record, Result):
        record = replace(record, earlier_reader=True)
    return replace(_without_secrets(record), format=FORMAT)


# Version 2 of each built-in differs from version 1 only in giving no answer where all its scores tie.

_ROUNDING = 1e-9
_TIED_WITHIN = {"naive-bayes": _ROUNDING} | dict.fromkeys(("svm", "svm-centred", "word-svm", "nbsvm"), 1e-4)


def _may_have_ties(record: Record) -> bool:
    """Return whether version 2 might have given a built-in's record other predictions than version 1 did."""
    if not isinstance(record, Result):
        return False
    cases, classifier = record.cases, record.trial.classifier
    if cases.undecided or cases.rank is None:  # Without scores, ties can't be ruled out.
        return True
    return any(0 < margin < _ROUNDING or margin < _TIED_WITHIN.get(classifier.name, 0) for margin in cases.margin or ())


def _with_own_answers_by_work(result: Result) -> Result:
    """Predict the works again, since format 2 summed the scores even where the answers disagreed with them.

    With many classes the scores were not kept, but a rank shows whether the true class had the best score.
    """
    cases = result.cases
    scores = None if cases.scores is None else np.array(cases.scores)
    if scores is None and cases.rank:
        margins = cases.margin or [0.0] * len(cases.rank)  # Without a margin, a lower rank may be a tie for the best.
        answers = zip(cases.label, cases.predicted, cases.rank, margins, strict=True)
        telling = ((answer == true, rank) for true, answer, rank, margin in answers if answer and (margin or not rank))
        if all(is_right == (rank == 0) for is_right, rank in telling):
            return result
    return replace(result, cases=replace(cases, verdicts=predictions_by_work(cases, scores, result.classes)))


def _without_secrets(record: Stored) -> Stored:
    info, given = record.classifier, record.trial.classifier
    hidden = given.with_values(lambda key, value: hide_parameter(key, value) if key else hide_in_name(value))
    name = info.name
    for (key, value), (_, mark) in zip(given.parameters, hidden.parameters, strict=True):
        name = name.replace(f"{key}={value}", f"{key}={mark}")
    parameters = {key: short_path(hide_parameter(key, value)) for key, value in info.parameters.items()}
    info = replace(info, name=hide_in_name(name), parameters=parameters)
    record = replace(record, classifier=info, trial=replace(record.trial, classifier=hidden))
    if isinstance(record, Result):
        return replace(record, chosen=hide_in_data(record.chosen), warnings=short_paths(record.warnings))
    return record


def _count_hidden(result: Result) -> int:
    return len(MARK.findall(repr((result.classifier, result.trial.classifier, result.chosen))))


# Format 1 has no trial, no digest of the code, and no ranks. Its trial is read from the names that it displayed.

_SETTINGS_OF_FORMAT_1: dict[str, dict[str, Any]] = {
    "fixed": {"protocol": "fixed"},
    "leave-one-out": {"protocol": "leave-one-out"},
    "one-held-out": {"protocol": "one-held-out"},
    "whole works": {"whole_works": True},
    "joined": {"join": True},
    "not joined": {"join": False},
    "case kept": {"keep_case": True},
    "case folded": {"keep_case": False},
}

# A user's object could take a built-in's name, so a built-in is known by the description that 0.1.0 stored for it.
_VERSIONS_OF_FORMAT_1 = {
    "Khmelev and Tweedie's first-order letter chain, as published.": 1,
    "The letter chain with 0.5 added to each count.": 1,
    "The smoothed letter chain over only the commonest training words.": 1,
    "Frequencies of single letters and the space: the chain of order 0.": 1,
    "Multinomial naive Bayes on words.": 1,
    "Burrows's Delta: Manhattan distance between z-scores of the commonest words.": 0,
    "Cosine Delta: the angle between z-scores of the commonest words.": 1,
    "Character n-gram tf-idf with a linear SVM and balanced class weights.": 1,
    "A character language model: blended PPM-D, that is, interpolated absolute discounting.": 1,
    "Four views of a text, calibrated on held-out training works and stacked, with equal priors.": 0,
    "Always the class with most training cases.": 1,
    "Any class, with equal chances.": 1,
    "Embeddings from all-MiniLM-L6-v2, pooled over windows, with logistic regression.": 1,
}


def _from_format_1(data: bytes) -> Result:
    placeholder = Trial(ProblemId(""), Setting(), ClassifierId(""), 0)
    result = msgspec.convert(msgspec.json.decode(data) | {"trial": msgspec.to_builtins(placeholder)}, Result)
    problem, classifier = result.problem, _classifier_named(result.classifier.name)
    words = problem.variant.split(", ")
    is_built_in = problem.suite is not None and catalogue.OWN_TEXTS not in words
    version = _VERSIONS_OF_FORMAT_1.get(result.classifier.description)
    scores = None if result.cases.scores is None else np.array(result.cases.scores)
    return replace(
        result,
        trial=Trial(ProblemId(problem.name, is_built_in), _setting_marked(words), classifier, result.seed),
        problem=_completed(problem) if is_built_in else problem,
        classifier=replace(result.classifier, version=version if classifier.name in _BUILT_INS_OF_FORMAT_2 else None),
        cases=replace(with_scores(result.cases, scores, result.classes), scores=result.cases.scores),
    )


def _setting_marked(words: list[str]) -> Setting:
    changes: dict[str, Any] = {}
    for mark in words:
        if match := re.fullmatch(r"(\d+)-(fold|byte cases)", mark):
            number = int(match[1])
            changes |= {"protocol": "k-fold", "folds": number} if match[2] == "fold" else {"case_size": number}
        changes |= _SETTINGS_OF_FORMAT_1.get(mark, {})
    return Setting(**changes)


def _classifier_named(name: str) -> ClassifierId:
    base, *written = re.split(r":(?=\w+=)", name, maxsplit=1)
    parameters = split_settings("".join(written))
    return ClassifierId(base, parameters=tuple((key, spell(parse_value(value))) for key, value in parameters))


@cache
def _completed(stored: ProblemInfo) -> ProblemInfo:
    """Take from a built-in problem's spec what format 1 didn't store, such as its family and its cautions."""
    entry = catalogue.built_in().get(stored.name.lower())
    return replace(entry.info, variant=stored.variant) if entry else stored
