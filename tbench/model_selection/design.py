"""A problem under a setting: which works take part, and which splitter divides them. Nothing here needs the seed."""

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import NothingToHoldBackError, TbenchError, first_few
from tbench.model import Duplicates, Pretext, Problem, Setting, Work, names_by_class
from tbench.model_selection import duplicates
from tbench.model_selection.duplicates import WorkGroups, find_copies
from tbench.model_selection.splitters import PredefinedSplit, Splitter, choose_splitter, splitter_for
from tbench.options import marks


class Design(Struct, frozen=True):
    """An experiment on a problem, settled but for its seed.

    Attributes:
        problem: The problem as the setting leaves it. Its name is marked with the setting.
        setting: Only what differs from the problem's own ways, so that one experiment has one spelling.
        notices: What the user should be told about the works and the split.
        set_aside: The names of the works that are in no fold and no score.
        fingerprint: A digest of the works and of how they are split and cut. `prepare` adds it.
    """

    problem: Problem
    setting: Setting
    splitter: Splitter
    groups: WorkGroups
    notices: list[str]
    set_aside: list[str]
    fingerprint: str = ""


def make_design(own: Problem, asked: Setting) -> Design:
    """Apply a setting to a problem whose works are normalised, or raise an error if it can't be run honestly."""
    problem = replace(
        own,
        works=tuple(own.scored_works),
        pretext=changed_pretext(own.pretext, asked),
        duplicates=asked.duplicates or own.duplicates,
    )
    tests_dev_split = asked.dev and any(work.split == "dev" for work in problem.works)
    notices: list[str] = []
    if asked.dev:
        problem, notices = _without_test_works(problem, asked)
    _require_two_classes(problem)
    copies = find_copies(problem.works)
    groups = WorkGroups(problem.works, copies)
    standard = PredefinedSplit() if tests_dev_split else choose_splitter(problem, groups)
    splitter = choose_splitter(problem, groups, asked.protocol, asked.folds)

    _require_consistent_rows(problem, is_split=splitter.uses_given_split)
    if splitter.uses_given_split:
        problem, leak_notices = duplicates.resolve_leaks(problem, copies)
        notices += leak_notices
    else:
        duplicates.refuse_copies(problem, copies)
    notices += duplicates.conflict_notices(problem, copies)
    notices += splitter.check(problem, groups)
    notices += _train_works_notices(problem, splitter, asked.train_works)
    if set_aside := [work.name for work in own.works if work.split == "aside"]:
        notices.append(f"set aside and not scored: {first_few(set_aside, 3)}.")

    setting = replace(_least_setting(own.pretext, problem.pretext), train_works=asked.train_works, dev=asked.dev)
    if splitter != standard:
        setting = replace(setting, protocol=splitter.name, folds=splitter.stated_folds)
    if asked.duplicates not in (None, own.duplicates):
        setting = replace(setting, duplicates=_rule_that_matters(own, asked, splitter))
    problem = replace(problem, info=own.info.marked(*marks(setting)))
    return Design(problem, setting, splitter, groups, notices, set_aside)


def changed_pretext(own: Pretext, setting: Setting) -> Pretext:
    """Return a problem's PRETEXT settings with the user's changes. Whole works are neither cut nor joined."""
    given = {key: getattr(setting, key) for key in ("case_size", "keep_case", "whole_works", "join")}
    pretext = replace(own, **{key: value for key, value in given.items() if value is not None})
    if setting.case_size or setting.join:
        return replace(pretext, whole_works=False)
    return replace(pretext, join=False) if pretext.whole_works else pretext


def _least_setting(own: Pretext, changed: Pretext) -> Setting:
    """Return the least setting that turns `own` into `changed`."""
    is_cut_otherwise = (changed.whole_works, changed.case_size) != (own.whole_works, own.case_size)
    return Setting(
        whole_works=True if is_cut_otherwise and changed.whole_works else None,
        case_size=changed.case_size if is_cut_otherwise and not changed.whole_works else None,
        join=changed.join if changed.join != own.join and not changed.whole_works else None,
        keep_case=changed.keep_case if changed.keep_case != own.keep_case else None,
    )


def _without_test_works(problem: Problem, asked: Setting) -> tuple[Problem, list[str]]:
    """Return the problem for `--dev`, with any notice.

    The dev works take the place of the test works. Without them, or if folds are asked for, the training works are
    cross-validated.
    """
    name, splits = problem.info.name, {work.split for work in problem.works}
    if splits.isdisjoint({"test", "dev"}):
        raise NothingToHoldBackError(
            f"{name} has no test split, so --dev has nothing to hold back: every work is tested in turn."
        )
    asks_for_given_split = asked.protocol and splitter_for(asked.protocol).uses_given_split
    if asks_for_given_split and "dev" not in splits:
        raise TbenchError(f"{name} has no dev split, so --dev needs folds. Leave out --protocol {asked.protocol}.")
    _require_consistent_rows(problem, is_split=True)
    problem, notices = duplicates.resolve_leaks(problem, find_copies(problem.works))
    works = [work for work in problem.works if work.split == "train"]
    if "dev" in splits and (asks_for_given_split or not asked.protocol) and not asked.folds:
        works += [replace(work, split="test") for work in problem.works if work.split == "dev"]
    else:
        works = [replace(work, split=None) for work in works]
    # Copies among the training works don't stop a plain run, so they don't stop this one.
    rule = "drop" if problem.duplicates == "refuse" else problem.duplicates
    return replace(problem, works=tuple(works), protocol=None, folds=None, duplicates=rule), notices


def _require_two_classes(problem: Problem) -> None:
    if len(classes := {work.label for work in problem.works}) < 2:
        found = f"only '{classes.pop()}'" if classes else "no texts"
        raise TbenchError(f"{problem.info.name}: a problem needs at least two classes, and this has {found}.")


def _require_consistent_rows(problem: Problem, is_split: bool) -> None:
    """Raise an error if the rows of one work differ in their class, or under a given split in their side."""
    name = problem.info.name
    first_rows: dict[str, Work] = {}
    for work in problem.works:
        first = first_rows.setdefault(work.name, work)
        if is_split and first.split != work.split:
            raise TbenchError(
                f"{name}: the work '{work.name}' is in both {first.split} and {work.split}. Keep it on one side."
            )
        if first.label != work.label:
            raise TbenchError(f"{name}: the work '{work.name}' has two labels, '{first.label}' and '{work.label}'.")


def _train_works_notices(problem: Problem, splitter: Splitter, train_works: int | None) -> list[str]:
    """Return a notice if `--train-works` leaves nothing out, so that a curve's flat end doesn't pass for a finding."""
    if not train_works:
        return []
    trained = (work for work in problem.works if work.split == "train" or not splitter.uses_given_split)
    most = max(map(len, names_by_class(trained).values()))
    if train_works <= most:
        return []
    return [f"--train-works {train_works} leaves nothing out, since no class has more than {most} to train on."]


def _rule_that_matters(own: Problem, asked: Setting, splitter: Splitter) -> Duplicates | None:
    """Return the user's rule for duplicates, or None if the problem's own rule would have done just the same."""
    copies = find_copies(own.scored_works)
    if not asked.dev and not splitter.uses_given_split:  # Copies share a fold, so a rule only refuses or allows them.
        return "keep" if own.duplicates == "refuse" and duplicates.first_pair(copies) else None
    leaks = duplicates.leaks_into(copies, "test")
    if asked.dev and splitter.uses_given_split and "keep" in (own.duplicates, asked.duplicates):
        leaks += duplicates.leaks_into(copies, "dev")
    return asked.duplicates if leaks else None
