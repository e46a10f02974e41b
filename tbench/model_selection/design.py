"""A problem under a setting: which works take part, and which splitter divides them. Nothing here needs the seed."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import NothingToHoldBackError, TbenchError, counted, first_few
from tbench.model import Duplicates, Problem, Setting, Work, names_by_class, split_size
from tbench.model_selection import duplicates
from tbench.model_selection.duplicates import find_copies
from tbench.model_selection.groups import WorkGroups
from tbench.model_selection.splitters import PredefinedSplit, Splitter, choose_splitter, splitter_for
from tbench.options import marks
from tbench.pretext import changed_pretext, is_shorter_than_a_case, least_setting


class Design(Struct, frozen=True):
    """An experiment on a problem, settled but for its seed.

    Attributes:
        problem: The problem as the setting leaves it. Its name is marked with the setting.
        setting: Only what differs from the problem's own ways, so that one experiment has one spelling.
        notices: What the user should be told about the works and the split.
        set_aside: The names of the works that are in no fold and no score.
        near_copies: The pairs of near copies that share a fold, or that the rule for duplicates has dealt with.
        fingerprint: A digest of the works and of how they are split and cut. `prepare` adds it.
    """

    problem: Problem
    setting: Setting
    splitter: Splitter
    groups: WorkGroups
    notices: list[str]
    set_aside: list[str]
    near_copies: tuple[tuple[str, str], ...] = ()
    fingerprint: str = ""


def make_design(own: Problem, asked: Setting) -> Design:
    """Apply a setting to a problem whose works are normalised, or raise an error if it can't be run honestly."""
    problem = replace(
        own,
        works=tuple(own.scored_works),
        pretext=changed_pretext(own, asked),
        duplicates=asked.duplicates or own.duplicates,
    )
    notices: list[str] = []
    tests_dev_split = False
    if asked.dev:
        require_splits(problem.info.name, {work.split for work in problem.works}, asked)
        problem, notices = _without_copies_of_test_texts(problem)
        tests_dev_split = any(work.split == "dev" for work in problem.works)
        problem = _without_test_works(problem, asked)
    _require_two_classes(problem)
    copies = find_copies(problem.works, problem.near_copies)
    groups = WorkGroups(problem.works, copies)
    standard = PredefinedSplit() if tests_dev_split else choose_splitter(problem, groups)
    splitter = choose_splitter(problem, groups, asked.protocol, asked.folds)

    if splitter.uses_given_split:
        _refuse_torn_works(problem)
        problem, leak_notices = duplicates.resolve_leaks(problem, copies)
        notices += leak_notices
    elif problem.question:
        raise TbenchError(f"{problem.info.name}: {problem.question}")
    else:
        duplicates.refuse_copies(problem, copies)
    selected, selection_notices = splitter.select(problem, groups)
    if selection_notices:
        problem, notices = selected, notices + selection_notices
        copies = find_copies(problem.works, problem.near_copies)
        groups = WorkGroups(problem.works, copies)
    if near_copies := _near_copies_that_matter(own, splitter.uses_given_split, asked.dev):
        pairs = [f"'{one}' with '{other}'" for one, other in near_copies]
        notices.append(f"these works share most of their text, and count as copies: {first_few(pairs, 3)}.")
        sentence = f"We treated {counted(len(pairs), 'pair')} of works that share most of their text as copies."
        problem = replace(problem, info=problem.info.prepared(sentence))
    if asked.case_size and (uncut := _mostly_uncut(problem)):
        notices.append(f"not cutting {uncut}. Give a smaller --case-size, or --join to fill the cases.")
        problem = replace(problem, info=problem.info.prepared(f"We left uncut {uncut}."))
    notices += duplicates.conflict_notices(problem, copies)
    notices += splitter.check(problem, groups)
    notices += _train_works_notices(problem, splitter, asked.train_works)
    if set_aside := [work.name for work in own.works if work.split == "aside"]:
        notices.append(f"set aside and not scored: {first_few(set_aside, 3)}.")

    setting = replace(least_setting(own, problem.pretext), train_works=asked.train_works, dev=asked.dev)
    setting = replace(setting, test_works=asked.test_works)
    setting = replace(setting, mask=asked.mask)
    if splitter != standard or own.protocols or splitter.uses_domains:
        setting = replace(setting, protocol=splitter.name, folds=splitter.stated_folds)
    if asked.duplicates not in (None, own.duplicates):
        setting = replace(setting, duplicates=_rule_that_matters(own, asked, splitter))
    problem = replace(problem, info=problem.info.marked(*marks(setting)))
    return Design(problem, setting, splitter, groups, notices, set_aside, near_copies)


def require_splits(name: str, splits: Collection[str | None], asked: Setting) -> None:
    """Raise an error if `--dev` is asked of a problem whose works have only these splits, and they won't do."""
    if asked.dev and "test" not in splits and "dev" not in splits:
        raise NothingToHoldBackError(
            f"{name} has no test split, so --dev has nothing to hold back: every work is tested in turn."
        )
    if asked.dev and "dev" not in splits and asked.protocol and splitter_for(asked.protocol).uses_given_split:
        raise TbenchError(f"{name} has no dev split, so --dev needs folds. Leave out --protocol {asked.protocol}.")


def _mostly_uncut(problem: Problem) -> str:
    """Count in words the works that can't fill a case, if they are the most. The size in the name then misleads."""
    pretext = problem.pretext
    if pretext.join or pretext.whole_works:
        return ""
    short = sum(is_shorter_than_a_case(work.text, pretext) for work in problem.works)
    size, unit = split_size(pretext.case_size)
    return f"{counted(short, 'work')} of fewer than {counted(size, unit)}" if 2 * short > len(problem.works) else ""


def _without_copies_of_test_texts(problem: Problem) -> tuple[Problem, list[str]]:
    """Apply the rule for duplicates to both the training works and the dev works, as `--dev` needs."""
    _refuse_torn_works(problem)
    copies = find_copies(problem.works, problem.near_copies)
    problem, notices = duplicates.resolve_leaks(problem, copies)
    problem, dev_notices = duplicates.resolve_dev_leaks(problem, copies)
    return problem, notices + dev_notices


def _without_test_works(problem: Problem, asked: Setting) -> Problem:
    """Return the problem for `--dev`.

    The dev works take the place of the test works. Without them, or if folds are asked for, the training works are
    cross-validated.
    """
    splits = {work.split for work in problem.works}
    asks_for_given_split = asked.protocol and splitter_for(asked.protocol).uses_given_split
    if asks_for_given_split:
        require_splits(problem.info.name, {*splits, "test"}, asked)  # Its dev works may all have been copies.
    works = [work for work in problem.works if work.split == "train"]
    if "dev" in splits and (asks_for_given_split or not asked.protocol) and not asked.folds:
        works += [replace(work, split="test") for work in problem.works if work.split == "dev"]
    else:
        works = [replace(work, split=None) for work in works]
    # Copies among the training works don't stop a plain run, so they don't stop this one.
    rule = "drop" if problem.duplicates == "refuse" else problem.duplicates
    return replace(problem, works=tuple(works), protocol=None, folds=None, duplicates=rule)


def _require_two_classes(problem: Problem) -> None:
    if len(classes := {work.label for work in problem.works}) < 2:
        found = f"only '{classes.pop()}'" if classes else "no texts"
        raise TbenchError(f"{problem.info.name}: a problem needs at least two classes, and this has {found}.")


def _refuse_torn_works(problem: Problem) -> None:
    """Raise an error if a given split puts the rows or parts of one work on different sides."""
    first_rows: dict[str, Work] = {}
    for work in problem.works:
        first = first_rows.setdefault(work.name, work)
        if first.split != work.split:
            raise TbenchError(
                f"{problem.info.name}: the work '{work.name}' is in both {first.split} and {work.split}. "
                "Keep it on one side."
            )


def _near_copies_that_matter(own: Problem, is_split: bool, is_dev: bool) -> tuple[tuple[str, str], ...]:
    """Return the near copies that the protocol could put on opposite sides."""
    if not own.near_copies or not (is_split or is_dev):
        return own.near_copies
    splits = {work.name: work.split for work in own.works}
    opposed = [{"train", "test"}]
    if is_dev:
        opposed += [{"dev", "test"}, {"train", "dev"} if is_split else {"train"}]
    return tuple(pair for pair in own.near_copies if {splits.get(name) for name in pair} in opposed)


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
    copies = find_copies(own.scored_works, own.near_copies)
    if not asked.dev and not splitter.uses_given_split:  # Copies share a fold, so a rule only refuses or allows them.
        return "keep" if own.duplicates == "refuse" and duplicates.first_pair(copies) else None
    leaks = duplicates.leaks_into(copies, "test") + duplicates.leaks_into(copies, "test", source="dev")
    if asked.dev and splitter.uses_given_split and "keep" in (own.duplicates, asked.duplicates):
        leaks += duplicates.leaks_into(copies, "dev")
    return asked.duplicates if leaks else None
