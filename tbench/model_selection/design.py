"""What a user may change about a problem, and the words that mark each change.

A problem under a setting: which works take part, and by what protocol. Nothing here depends on the seed.
"""

from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import NothingToHoldBackError, TbenchError, counted, first_few, suggest
from tbench.model import Duplicates, Pretext, Problem, ProtocolName, Setting, names_by_class
from tbench.model_selection import duplicates
from tbench.model_selection.duplicates import WorkGroups, find_copies
from tbench.model_selection.splitters import Fixed, Splitter, splitter_for

_LARGEST = 10**18
_DUPLICATES = {"keep": "duplicates kept", "drop": "duplicates dropped", "refuse": "stock phrases kept"}


def checked(setting: Setting) -> Setting:
    for what, given, allowed in (
        ("protocol", setting.protocol, get_args(ProtocolName)),
        ("rule for duplicates", setting.duplicates, get_args(Duplicates)),
    ):
        if given and given not in allowed:
            raise TbenchError(f"Unknown {what} '{given}'. {suggest(str(given), allowed)}")
    for option, number, least in (
        ("--case-size", setting.case_size, 1),
        ("--folds", setting.folds, 2),
        ("--train-works", setting.train_works, 1),
    ):
        if number is not None and number < least:
            raise TbenchError(f"{option} must be at least {least}, not {number}.")
        if number is not None and number > _LARGEST:
            raise TbenchError(f"{option} must be at most {_LARGEST:,}, not {number:,}.")
    if setting.whole_works and (setting.case_size or setting.join):
        raise TbenchError("--whole-works are neither cut nor joined, so drop --case-size and --join.")
    return setting


def changed_pretext(own: Pretext, setting: Setting) -> Pretext:
    given = {key: getattr(setting, key) for key in ("case_size", "keep_case", "whole_works", "join")}
    pretext = replace(own, **{key: value for key, value in given.items() if value is not None})
    if setting.case_size or setting.join:
        return replace(pretext, whole_works=False)
    return replace(pretext, join=False) if pretext.whole_works else pretext


def difference(own: Pretext, changed: Pretext) -> Setting:
    """The least setting that makes the one of the other."""
    is_cut_otherwise = (changed.whole_works, changed.case_size) != (own.whole_works, own.case_size)
    return Setting(
        whole_works=True if is_cut_otherwise and changed.whole_works else None,
        case_size=changed.case_size if is_cut_otherwise and not changed.whole_works else None,
        join=changed.join if changed.join != own.join and not changed.whole_works else None,
        keep_case=changed.keep_case if changed.keep_case != own.keep_case else None,
    )


def marks(setting: Setting) -> list[str]:
    """What stands in brackets after the problem's name."""
    said = [
        setting.protocol and splitter_for(setting.protocol, setting.folds or 0).label,
        setting.whole_works and "whole works",
        setting.case_size and f"{setting.case_size}-byte cases",
        {True: "joined", False: "not joined", None: None}[setting.join],
        {True: "case kept", False: "case folded", None: None}[setting.keep_case],
        setting.duplicates and _DUPLICATES[setting.duplicates],
        setting.train_works and f"{counted(setting.train_works, 'training work')} a class",
        setting.dev and "dev",
    ]
    return [mark for mark in said if isinstance(mark, str)]


DEFAULT_FOLDS = 5


class Design(Struct, frozen=True):
    """`setting` holds only what differs from the problem's own, and the problem's card is marked with it."""

    problem: Problem
    setting: Setting
    protocol: Splitter
    groups: WorkGroups
    notices: list[str]
    set_aside: list[str]
    fingerprint: str = ""


def make_design(own: Problem, asked: Setting) -> Design:
    """`own` has normalised works."""
    problem = replace(
        own,
        works=tuple(own.scored_works),
        pretext=changed_pretext(own.pretext, asked),
        duplicates=asked.duplicates or own.duplicates,
    )
    has_dev_split = any(work.split == "dev" for work in problem.works)
    held_back: list[str] = []
    if asked.dev:
        problem, held_back = _without_test_works(problem, asked)
    _require_two_classes(problem)
    copies = find_copies(problem.works)
    groups = WorkGroups(problem.works, copies)
    standard, protocol = _protocols(problem, groups, asked)
    if asked.dev and has_dev_split:
        standard = Fixed()

    duplicates.refuse_torn_works(problem, is_split=protocol.name == "fixed")
    leaks: list[str] = []
    if protocol.name == "fixed":
        problem, leaks = duplicates.across_the_split(problem, copies)
    else:
        duplicates.refuse_copies(problem, copies)
    notices = [*held_back, *leaks, *duplicates.conflicts(problem, copies), *protocol.check(problem, groups)]
    notices += _idle_limit(problem, protocol, asked.train_works)
    if set_aside := [work.name for work in own.works if work.split == "aside"]:
        notices.append(f"set aside and not scored: {first_few(set_aside, 3)}.")

    setting = replace(difference(own.pretext, problem.pretext), train_works=asked.train_works, dev=asked.dev)
    if protocol != standard:
        setting = replace(setting, protocol=protocol.name, folds=protocol.stated_folds)
    if asked.duplicates not in (None, own.duplicates):
        setting = replace(setting, duplicates=_rule_that_matters(own, asked, protocol))
    return Design(
        replace(problem, info=own.info.marked(*marks(setting))), setting, protocol, groups, notices, set_aside
    )


def _rule_that_matters(own: Problem, asked: Setting, protocol: Splitter) -> Duplicates | None:
    """The user's rule for duplicates, unless the problem's own would have done just the same."""
    copies = find_copies(own.scored_works)
    if not asked.dev and protocol.name != "fixed":  # Copies share a fold, so a rule can only refuse or allow them.
        return "keep" if own.duplicates == "refuse" and duplicates.first_twins(copies) else None
    leaks = duplicates.in_training_and("test", copies)
    if asked.dev and protocol.name == "fixed" and "keep" in (own.duplicates, asked.duplicates):
        leaks += duplicates.in_training_and("dev", copies)
    return asked.duplicates if leaks else None


def _idle_limit(problem: Problem, protocol: Splitter, train_works: int | None) -> list[str]:
    """A notice, so that a flat end of a curve doesn't pass for a finding."""
    if not train_works:
        return []
    trained = (work for work in problem.works if work.split == "train" or protocol.name != "fixed")
    most = max(map(len, names_by_class(trained).values()))
    if train_works <= most:
        return []
    return [f"--train-works {train_works} leaves nothing out, since no class has more than {most} to train on."]


def _without_test_works(problem: Problem, asked: Setting) -> tuple[Problem, list[str]]:
    """The dev works stand in for the test works. Without them, or if folds are asked for, the training works do."""
    splits = {work.split for work in problem.works}
    if splits.isdisjoint({"test", "dev"}):
        raise NothingToHoldBackError(
            f"{problem.info.name} has no test split, so --dev has nothing to hold back: every work is tested in turn."
        )
    if asked.protocol == "fixed" and "dev" not in splits:
        raise TbenchError(f"{problem.info.name} has no dev split, so --dev needs folds. Leave out --protocol fixed.")
    duplicates.refuse_torn_works(problem, is_split=True)
    problem, notices = duplicates.across_the_split(problem, find_copies(problem.works))
    works = [work for work in problem.works if work.split == "train"]
    if "dev" in splits and asked.protocol in (None, "fixed") and not asked.folds:
        works += [replace(work, split="test") for work in problem.works if work.split == "dev"]
    else:
        works = [replace(work, split=None) for work in works]
    # Copies among the training works never stopped a plain run, so they don't stop this one.
    rule = "drop" if problem.duplicates == "refuse" else problem.duplicates
    return replace(problem, works=tuple(works), protocol=None, folds=None, duplicates=rule), notices


def _require_two_classes(problem: Problem) -> None:
    if len(classes := {work.label for work in problem.works}) < 2:
        found = f"only '{classes.pop()}'" if classes else "no texts"
        raise TbenchError(f"{problem.info.name}: a problem needs at least two classes, and this has {found}.")


def _protocols(problem: Problem, groups: WorkGroups, asked: Setting) -> tuple[Splitter, Splitter]:
    """The problem's own, and the one that the setting asks for."""

    def called(name: ProtocolName, folds: int | None) -> Splitter:
        if folds and name != "k-fold":
            raise TbenchError(f"{problem.info.name}: a number of folds goes with k-fold, not with {name}.")
        if name == "k-fold" and not folds:
            folds = max(min([DEFAULT_FOLDS, *groups.sizes.values()]), 2)
        return splitter_for(name, folds or 0)

    is_split = not problem.folds and any(work.split for work in problem.works)
    own = problem.protocol or ("fixed" if is_split else "k-fold")
    name = asked.protocol or ("k-fold" if asked.folds else own)
    return called(own, problem.folds), called(name, asked.folds or (problem.folds if name == own else None))
