"""The protocols, each a splitter that chooses the training and test works of every fold.

To add a protocol, write a splitter here and list it in `SPLITTERS`. The commands, `tbench.run` and the specs all take
their choices from there.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Set
from typing import ClassVar, NamedTuple, Self

from msgspec import Struct

from tbench.errors import NothingToHoldBackError, TbenchError, counted, first_few, suggest
from tbench.model import Problem
from tbench.model_selection import domains
from tbench.model_selection.groups import WorkGroups

DEFAULT_FOLDS = 5


class Fold(NamedTuple):
    """The names of one fold's training works and test works. A work may be in neither, but never in both."""

    train: Container[str]
    test: Set[str]

    @classmethod
    def holding_out(cls, test: Set[str]) -> Self:
        """Return the fold that tests these works and trains on all the others."""
        return cls(_AllExcept(test), test)


class _AllExcept(Struct, frozen=True):
    """Every name but some. Sets of training names would make leave-one-out quadratic in time and memory."""

    excluded: Set[str]

    def __contains__(self, name: object) -> bool:
        return name not in self.excluded


class Splitter(Struct, frozen=True):
    """The base class of the protocols. A splitter's fields are its parameters.

    Attributes:
        name: What `--protocol` and a spec call it. It is stored with each result.
        uses_given_split: Whether it takes the sides that the works came with. Then dev works are kept for tuning, and
            the rule for duplicates deals with test texts that are also in training.
        is_leave_one_out: Whether each fold tests one group and trains on all others, so that a classifier which can
            subtract a work needs only one fit.
        uses_domains: Whether the works' domains decide the folds. Otherwise they are no part of a result's identity.
    """

    name: ClassVar[str]
    uses_given_split: ClassVar[bool] = False
    is_leave_one_out: ClassVar[bool] = False
    uses_domains: ClassVar[bool] = False

    def select(self, problem: Problem, groups: WorkGroups) -> tuple[Problem, list[str]]:
        """Return the problem with only the works that the protocol can use, and notices of those left out."""
        return problem, []

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        """Yield the training and test works of each fold.

        No work may be tested twice, and each fold must train on every class. Unless the split is given, the works of
        one of the `groups` must never be on opposite sides. The works' `meta` is in `problem.works`.
        """
        raise NotImplementedError

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        """Raise an error if the problem can't be split, and return notices of what a user might not expect."""
        return []

    @property
    def description(self) -> str:
        """The phrase that describes the protocol in a methods paragraph."""
        raise NotImplementedError

    @property
    def label(self) -> str:
        """The words that mark the protocol after a problem's name."""
        return self.name

    @property
    def stated_folds(self) -> int | None:
        """The value of `--folds` that gives this splitter, or None if it takes no such option."""
        return None

    @classmethod
    def with_folds(cls, folds: int) -> Self:
        """Return a splitter with this many folds. Most protocols settle the number themselves, and ignore it."""
        return cls()


class PredefinedSplit(Splitter, frozen=True):
    """One fold, which is the split that comes with the problem. Dev works are on neither side."""

    name = "fixed"
    uses_given_split = True

    @property
    def description(self) -> str:
        return "a fixed split into training and test sets"

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        test, dev = ({work.name for work in problem.works if work.split == side} for side in ("test", "dev"))
        yield Fold(_AllExcept(test | dev if dev else test), test)

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        name, works = problem.info.name, problem.works
        if unplaced := [work.name for work in works if not work.split]:
            raise TbenchError(
                f"{name}: the fixed protocol needs every work in training or test, and these are in neither: "
                f"{first_few(unplaced)}. Give a split (in a folder, train/ and test/), or use --protocol k-fold."
            )
        trained, tested = ({work.label for work in works if work.split == side} for side in ("train", "test"))
        if not tested:
            option = "--dev" if any(work.split == "dev" for work in works) else "--protocol k-fold"
            raise TbenchError(f"{name}: there are no test works. Add some, or use {option}.")
        if untrained := sorted(tested - trained):
            raise TbenchError(
                f"{name}: these classes have test works but no training works: {first_few(untrained)}. "
                f"The training classes are: {first_few(sorted(trained), 20) or 'none'}."
            )
        if untested := sorted(trained - tested):
            return [
                f"these classes are trained on, but have no test works: {first_few(untested)}. "
                "If one is not a class, leave it out with --skip-class."
            ]
        return []


class CrossValidation(Splitter, frozen=True):
    """The base class of the protocols that choose the test works from among the testable groups."""

    allows_join: ClassVar[bool] = False

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        name, untested = problem.info.name, first_few(groups.untested)
        if len(groups.sizes) < 2:
            raise NothingToHoldBackError(
                f"{name}: cross-validation by work needs two classes with at least two works each, and these have "
                f"only one, or only copies of one: {untested}."
            )
        if problem.pretext.join and not self.allows_join:
            raise TbenchError(
                f"{name} joins its works, so it allows only the fixed and k-fold protocols. "
                f"For {self.name}, add --no-join or --whole-works."
            )
        notices = []
        if groups.untested:
            notices.append(f"these classes have only one work, so they are trained on and never tested: {untested}.")
        if copies := sum(len(group.works) for group in groups.testable if len(group.works) > 1):
            notices.append(f"{counted(copies, 'work')} repeat each other's text. Copies of a text share a fold.")
        return notices


class KFold(CrossValidation, frozen=True):
    """Stratified k-fold cross-validation, in which the seed shuffles the groups."""

    name = "k-fold"
    allows_join = True
    folds: int

    @classmethod
    def with_folds(cls, folds: int) -> Self:
        return cls(folds)

    @property
    def label(self) -> str:
        return f"{self.folds}-fold"

    @property
    def description(self) -> str:
        return f"{self.folds}-fold cross-validation by work"

    @property
    def stated_folds(self) -> int:
        return self.folds

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        for held_out in groups.deal(self.folds, seed):
            yield Fold.holding_out({name for group in held_out for name in group.works})

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        notices = super().check(problem, groups)
        if self.folds > (most := len(groups.testable)):
            raise TbenchError(f"{problem.info.name}: {self.folds} folds are more than its {most} works.")
        return notices


class LeaveOneOut(CrossValidation, frozen=True):
    """A fold for each group. The seed plays no part."""

    name = "leave-one-out"
    is_leave_one_out = True

    @property
    def description(self) -> str:
        return "leave-one-out cross-validation by work"

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        for group in groups.testable:
            yield Fold.holding_out(set(group.works))


class OneHeldOut(CrossValidation, frozen=True):
    """One fold, which tests one random group of each class. A group with several classes serves for all of them."""

    name = "one-held-out"

    @property
    def description(self) -> str:
        return "one random work of each class held out"

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        test: set[str] = set()
        tested_classes: set[str] = set()
        for group in groups.shuffled(seed):
            if not tested_classes.issuperset(group.labels):
                test.update(group.works)
                tested_classes.update(group.labels)
        yield Fold.holding_out(test)


class ByDomains(CrossValidation, frozen=True):
    """The base class of the two protocols that measure transfer between domains. Both test the same works."""

    uses_domains = True

    def select(self, problem: Problem, groups: WorkGroups) -> tuple[Problem, list[str]]:
        return domains.works_to_transfer(problem, groups)


class AcrossDomains(ByDomains, frozen=True):
    """A fold for each domain, in sorted order. The seed plays no part."""

    name = "across-domains"

    @property
    def description(self) -> str:
        return "a fold for each domain, which was tested after training on the other domains"

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        return map(Fold.holding_out, domains.folds_by_domain(domains.domain_by_work(problem)))


class MixedDomains(ByDomains, frozen=True):
    """The control for `AcrossDomains`. It trains on as many works of each class, but has seen the test's domain."""

    name = "mixed-domains"

    @property
    def description(self) -> str:
        return "folds with as many works of each class as the domains have, but with the domains spread over them"

    def split(self, problem: Problem, groups: WorkGroups, seed: int) -> Iterator[Fold]:
        return map(Fold.holding_out, domains.mixed_folds(problem, groups.shuffled(seed), seed))

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        notices, domain = super().check(problem, groups), domains.domain_by_work(problem)
        sizes = Counter((label, domain[group.works[0]]) for group in groups.testable for label in group.labels)
        if lone := sorted({*groups.sizes} - {label for (label, _), size in sizes.items() if size > 1}):
            notices.append(
                "these classes have no domain with two works, so this control can't train on them in the test's "
                f"domain either, and their loss means little: {first_few(lone)}."
            )
        return notices


SPLITTERS: dict[str, type[Splitter]] = {
    each.name: each for each in (PredefinedSplit, KFold, LeaveOneOut, OneHeldOut, AcrossDomains, MixedDomains)
}
DOMAIN_PROTOCOLS = (AcrossDomains.name, MixedDomains.name)


def splitter_for(name: str, folds: int = DEFAULT_FOLDS) -> Splitter:
    """Return the splitter of the named protocol. `folds` matters only to a protocol that takes `--folds`."""
    if name not in SPLITTERS:
        raise TbenchError(f"Unknown protocol '{name}'. {suggest(name, SPLITTERS)}")
    return SPLITTERS[name].with_folds(folds)


def own_protocol(problem: Problem) -> str:
    """Return the protocol that a problem states. The default is its given split if it has one, and else k-fold."""
    is_split = not problem.folds and any(work.split for work in problem.works)
    return problem.protocol or (PredefinedSplit if is_split else KFold).name


def choose_splitter(
    problem: Problem, groups: WorkGroups, protocol: str | None = None, folds: int | None = None
) -> Splitter:
    """Return the splitter that `--protocol` and `--folds` ask for, or without them the problem's own.

    `--folds` alone means k-fold. By default there are five folds, or fewer if most classes have fewer groups.
    """
    own = own_protocol(problem)
    name = protocol or (KFold.name if folds else own)
    folds = folds or (problem.folds if name == own else None)
    splitter = splitter_for(name)
    if splitter.stated_folds:
        return splitter.with_folds(folds or default_folds(groups.sizes.values()))
    if folds:
        raise TbenchError(f"{problem.info.name}: a number of folds goes with k-fold, not with {name}.")
    return splitter


def default_folds(class_sizes: Iterable[int]) -> int:
    """Return the default number of folds for classes with these numbers of groups."""
    sizes = sorted(class_sizes) or [0]
    return max(min(DEFAULT_FOLDS, sizes[len(sizes) // 2]), 2)
