"""What every protocol offers.

The split that comes with a problem.

Protocols that choose the test works themselves.

A protocol deals works to folds, checks that it can do so honestly, and describes itself.
"""

from collections.abc import Sequence
from typing import ClassVar

from msgspec import Struct

from tbench.errors import NothingToHoldBackError, TbenchError, counted, first_few
from tbench.model import Problem, ProtocolName, Work
from tbench.model_selection.duplicates import WorkGroups


class Splitter(Struct, frozen=True):
    name: ClassVar[ProtocolName]

    @property
    def label(self) -> str:
        """For the name of a row."""
        return self.name

    @property
    def description(self) -> str:
        """For a methods paragraph."""
        raise NotImplementedError

    @property
    def stated_folds(self) -> int | None:
        """What `--folds` would say."""
        return None

    def pool(self, works: Sequence[Work]) -> list[Work]:
        """The works that are trained on or tested."""
        return list(works)

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        """Refuse a problem that can't be dealt, and give notices of what a user might not expect."""
        raise NotImplementedError

    def deal(self, problem: Problem, groups: WorkGroups, seed: int) -> list[set[str]]:
        """The names of each fold's test works. The rest of the pool are that fold's training works."""
        raise NotImplementedError


class Fixed(Splitter, frozen=True):
    name = "fixed"

    @property
    def description(self) -> str:
        return "a fixed split into training and test texts"

    def pool(self, works: Sequence[Work]) -> list[Work]:
        return [work for work in works if work.split != "dev"]

    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        name, works = problem.info.name, problem.works
        if unplaced := [work.name for work in works if not work.split]:
            raise TbenchError(
                f"{name}: the fixed protocol needs every work in training or test, and these are in neither: "
                f"{first_few(unplaced)}. Give a split (in a folder, train/ and test/), or use --protocol k-fold."
            )
        trained, tested = ({work.label for work in works if work.split == side} for side in ("train", "test"))
        if not tested:
            cure = "--dev" if any(work.split == "dev" for work in works) else "--protocol k-fold"
            raise TbenchError(f"{name}: there are no test works. Add some, or use {cure}.")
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

    def deal(self, problem: Problem, groups: WorkGroups, seed: int) -> list[set[str]]:
        return [{work.name for work in problem.works if work.split == "test"}]


class CrossValidation(Splitter, frozen=True):
    def check(self, problem: Problem, groups: WorkGroups) -> list[str]:
        name, untested = problem.info.name, first_few(groups.untested)
        if len(groups.sizes) < 2:
            raise NothingToHoldBackError(
                f"{name}: cross-validation by work needs two classes with at least two works each, and these have "
                f"only one, or only copies of one: {untested}."
            )
        self._check_folds(problem, groups)
        notices = []
        if groups.untested:
            notices.append(f"these classes have only one work, so they are trained on and never tested: {untested}.")
        if tied := sum(len(bundle.works) for bundle in groups.bundles if len(bundle.works) > 1):
            notices.append(f"{counted(tied, 'work')} repeat each other's text. Copies of a text share a fold.")
        return notices

    def _check_folds(self, problem: Problem, groups: WorkGroups) -> None:
        if problem.pretext.join:
            raise TbenchError(
                f"{problem.info.name} joins its works, so it allows only the fixed and k-fold protocols. "
                f"For {self.name}, add --no-join or --whole-works."
            )


class KFold(CrossValidation, frozen=True):
    name = "k-fold"
    folds: int

    @property
    def label(self) -> str:
        return f"{self.folds}-fold"

    @property
    def description(self) -> str:
        return f"{self.folds}-fold cross-validation by work"

    @property
    def stated_folds(self) -> int:
        return self.folds

    def _check_folds(self, problem: Problem, groups: WorkGroups) -> None:
        if self.folds > len(groups.bundles):
            raise TbenchError(f"{problem.info.name}: {self.folds} folds are more than its {len(groups.bundles)} works.")

    def deal(self, problem: Problem, groups: WorkGroups, seed: int) -> list[set[str]]:
        # One deal runs on through the classes, so that the folds differ in size by a work at most.
        bundles = [bundle for pile in groups.shuffled(seed) for bundle in pile]
        return [{name for bundle in bundles[fold :: self.folds] for name in bundle.works} for fold in range(self.folds)]


class LeaveOneOut(CrossValidation, frozen=True):
    name = "leave-one-out"

    @property
    def description(self) -> str:
        return "leave-one-out cross-validation by work"

    def deal(self, problem: Problem, groups: WorkGroups, seed: int) -> list[set[str]]:
        return [set(bundle.works) for bundle in groups.bundles]


class OneHeldOut(CrossValidation, frozen=True):
    name = "one-held-out"

    @property
    def description(self) -> str:
        return "one random work of each class held out"

    def deal(self, problem: Problem, groups: WorkGroups, seed: int) -> list[set[str]]:
        return [{name for pile in groups.shuffled(seed) for name in pile[0].works}]


def splitter_for(name: ProtocolName, folds: int) -> Splitter:
    """`folds` matters only to k-fold."""
    return next(each for each in (Fixed(), KFold(folds), LeaveOneOut(), OneHeldOut()) if each.name == name)
