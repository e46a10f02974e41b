"""Open a stored result of any released format."""

import re
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import replace

from tbench.data.catalogue import OWN_TEXTS
from tbench.model import ClassifierId, ProblemId, Setting, Trial
from tbench.plugins.registry import parse_value, spell, split_settings
from tbench.results.record import FORMAT, Result, with_scores

_MARKS_OF_FORMAT_1: dict[str, dict[str, Any]] = {
    "fixed": {"protocol": "fixed"},
    "leave-one-out": {"protocol": "leave-one-out"},
    "one-held-out": {"protocol": "one-held-out"},
    "whole works": {"whole_works": True},
    "joined": {"join": True},
    "not joined": {"join": False},
    "case kept": {"keep_case": True},
    "case folded": {"keep_case": False},
}


class UnreadableResultError(Exception):
    pass


class NewerFormatError(UnreadableResultError):
    pass


class _Version(msgspec.Struct):
    format: int


def decode_result(data: bytes) -> Result:
    try:
        if (version := msgspec.json.decode(data, type=_Version).format) > FORMAT:
            raise NewerFormatError(f"has result format {version}, which needs a newer tbench")
        return msgspec.json.decode(data, type=Result) if version == FORMAT else _from_format_1(data)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UnreadableResultError(f"is damaged, or is not a result ({error})") from None


def _from_format_1(data: bytes) -> Result:
    """Format 1 has no trial, so here alone one is read from the names. It has no paths and no digest of the code."""
    unknown = Trial(ProblemId(""), Setting(), ClassifierId(""), 0)
    result = msgspec.convert(msgspec.json.decode(data) | {"trial": msgspec.to_builtins(unknown)}, Result)
    info, marks = result.problem, result.problem.variant.split(", ")
    problem = ProblemId(info.name, built_in=info.suite is not None and OWN_TEXTS not in marks)
    trial = Trial(problem, _setting(marks), _classifier(result.classifier.name), result.seed)
    scores = None if result.cases.scores is None else np.array(result.cases.scores)
    cases = replace(with_scores(result.cases, scores, result.classes), scores=result.cases.scores)
    return replace(result, trial=trial, cases=cases)


def _setting(marks: list[str]) -> Setting:
    changes: dict[str, Any] = {}
    for mark in marks:
        if match := re.fullmatch(r"(\d+)-(fold|byte cases)", mark):
            number = int(match[1])
            changes |= {"protocol": "k-fold", "folds": number} if match[2] == "fold" else {"case_size": number}
        changes |= _MARKS_OF_FORMAT_1.get(mark, {})
    return Setting(**changes)


def _classifier(name: str) -> ClassifierId:
    base, *written = re.split(r":(?=\w+=)", name, maxsplit=1)
    settings = split_settings("".join(written))
    return ClassifierId(base, parameters=tuple((key, spell(parse_value(value))) for key, value in settings))
