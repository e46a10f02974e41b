"""The cases of each fold of a design, for one seed.

Works are split first and cut afterwards, so that no work can give cases to both sides of a fold.
"""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, first_few
from tbench.hashing import derive_seed, digest
from tbench.model import Case, Setting, Split, Task, Work, names_by_class
from tbench.model_selection.design import Design, make_design
from tbench.model_selection.duplicates import find_copies, resolve_dev_leaks, unwrapped
from tbench.model_selection.masking import Mask
from tbench.model_selection.sampling import draw_test_works
from tbench.model_selection.splitters import Fold
from tbench.pretext import segment
from tbench.terminal import notify


class Dataset:
    """A design's works, split into folds by a seed and cut into cases.

    Attributes:
        folds: The names of each fold's training and test works.
        works: The works that some fold trains on or tests.
        classes: Their labels, in sorted order.
        undrawn: The names of the test works that `--test-works` leaves untested. They are still held out.
        tests: The test cases of each fold. Under `--test-works` a fold may have none.
    """

    def __init__(self, design: Design, seed: int) -> None:
        self.design, self.seed = design, seed
        self.info, self.pretext = design.problem.info, design.problem.pretext
        self.folds = list(design.splitter.split(design.problem, design.groups, seed))
        self.works = _used_works(design.problem.works, self.folds)
        self.classes = tuple(sorted({work.label for work in self.works}))
        self._check_folds()
        self.undrawn = self._undrawn_works()
        self.tests = self._test_cases()

    @property
    def task(self) -> Task:
        """The task as a classifier gets it, with an entry for each class."""
        return self.design.problem.task.for_labels(self.classes)

    @cached_property
    def fold_of(self) -> dict[str, int]:
        """The number of the fold that tests each work, by the work's name."""
        return {name: number for number, fold in enumerate(self.folds) for name in fold.test}

    @property
    def tested(self) -> list[Case]:
        """Every test case, fold by fold, which is the order of a result."""
        return [case for cases in self.tests for case in cases]

    @cached_property
    def cases_digest(self) -> str:
        """A digest of each fold's test works and of where they are cut."""
        return digest([[(case.work, len(case.text)) for case in cases] for cases in self.tests])

    @cached_property
    def repeated(self) -> list[int]:
        """The places of the test cases whose text is also in training. Only a split kept as published has any."""
        if not self.design.splitter.uses_given_split or self.design.problem.duplicates != "keep":
            return []
        known = {unwrapped(case.text) for case in self.training(0)}
        trained = {work.name for work in self.training_works(0)}
        copied = {name for pair in self.design.near_copies if not trained.isdisjoint(pair) for name in pair}
        return [place for place, case in enumerate(self.tested) if unwrapped(case.text) in known or case.work in copied]

    @property
    def dev_works(self) -> list[Work]:
        """The dev works of a given split, which are neither trained on nor tested. Other protocols have none."""
        if not self.design.splitter.uses_given_split:
            return []
        return [work for work in self.design.problem.works if work.split == "dev"]

    @cached_property
    def tuning_works(self) -> list[Work]:
        """The dev works on which parameters are chosen, after the rule for duplicates has dealt with test texts."""
        if not self.dev_works:
            return []
        problem = self.design.problem
        problem, notices = resolve_dev_leaks(problem, find_copies(problem.works, problem.near_copies))
        for notice in notices:
            notify(f"{self.info.name}, for tuning: {notice}")
        return [work for work in problem.works if work.split == "dev"]

    def training_works(self, fold: int) -> list[Work]:
        """Return a fold's training works, or under `--train-works` a random sample of each class's."""
        train = self.folds[fold].train
        works = [work for work in self.works if work.name in train]
        if not (most := self.design.setting.train_works):
            return works
        # The order of a class's works doesn't depend on the number drawn, so smaller samples lie inside larger ones.
        # A work with several classes gives its rows only to those that drew it.
        drawn = {
            label: set(sorted(names, key=lambda name: digest(self.seed, "training", name))[:most])
            for label, names in names_by_class(works).items()
        }
        return [work for work in works if work.name in drawn[work.label]]

    def training(self, fold: int) -> list[Case]:
        """Return a fold's training cases."""
        if self.pretext.join:
            return self.cut(self.training_works(fold))
        if self.design.setting.train_works:
            drawn = {(work.name, work.label) for work in self.training_works(fold)}
            return [case for case in self._unjoined_cases if (case.work, case.label) in drawn]
        names = self.folds[fold].train
        return [case for case in self._unjoined_cases if case.work in names]

    def mask(self, fold: int) -> Mask | None:
        """Return a fold's mask under `--mask`. Only the works that the fold trains on choose its words."""
        n_words = self.design.setting.mask
        return Mask((work.text for work in self.training_works(fold)), n_words) if n_words else None

    def for_classifier(self, fold: int) -> tuple[list[Case], list[str]]:
        """Return a fold's training cases and test texts, as the classifier is to see them."""
        train, test = self.training(fold), [case.text for case in self.tests[fold]]
        if mask := self.mask(fold):
            return [replace(case, text=mask.apply(case.text)) for case in train], list(map(mask.apply, test))
        return train, test

    def cut(self, works: list[Work]) -> list[Case]:
        """Cut the works of one side of a fold into cases."""
        return segment(works, self.pretext)[0]

    def for_tuning(self, fold: int) -> "Dataset":
        """Return the inner dataset on which a fold's parameters are chosen."""
        return Dataset(self.design_for_tuning(fold), derive_seed(self.seed, "tuning", fold))

    def design_for_tuning(self, fold: int) -> Design:
        """Return a design without the fold's test works. It tests the dev split, or folds of the training works."""
        dev = [replace(work, split="test") for work in self.tuning_works]
        training = [replace(work, split="train" if dev else None) for work in self.training_works(fold)]
        info = replace(self.info, name=f"{self.info.name}, tuning on its training works", kind=None)
        problem = replace(
            self.design.problem, info=info, works=(*training, *dev), protocol=None, folds=None, duplicates="drop"
        )
        return make_design(replace(problem, protocols=()), Setting(mask=self.design.setting.mask))

    @cached_property
    def _unjoined_cases(self) -> list[Case]:
        """Unless works are joined, their cases don't depend on the fold, so they are cut once."""
        return self.cut(self.works)

    def _undrawn_works(self) -> set[str]:
        if not (most := self.design.setting.test_works):
            return set()
        works = [work for work in self.works if work.name in self.fold_of]
        drawn = draw_test_works(works, most, self.seed)
        if len(drawn) < most:
            notify(f"{self.info.name}: --test-works {most} leaves nothing out, since it has {len(drawn):,} to test.")
        if absent := sorted({work.label for work in works} - {work.label for work in works if work.name in drawn}):
            notify(f"{self.info.name}: --test-works {most} draws no work of {first_few(absent)}.")
        return self.fold_of.keys() - drawn

    def _test_cases(self) -> list[list[Case]]:
        if self.pretext.join:
            drawn = [work for work in self.works if work.name not in self.undrawn]
            return [self.cut([work for work in drawn if work.name in fold.test]) for fold in self.folds]
        tests: list[list[Case]] = [[] for _ in self.folds]
        for case in self._unjoined_cases:
            if case.work in self.fold_of and case.work not in self.undrawn:
                tests[self.fold_of[case.work]].append(case)
        return tests

    def _check_folds(self) -> None:
        """Raise an error if a work is tested twice or on both sides of a fold, or if a fold can't train on a class."""
        name, protocol = self.info.name, self.design.splitter.name
        if len(self.fold_of) < sum(len(fold.test) for fold in self.folds):
            raise TbenchError(f"{name}: the protocol {protocol} tests a work in more than one fold.")
        by_class: dict[str, list[str]] = {label: [] for label in self.classes}
        for work in self.works:
            by_class[work.label].append(work.name)
        for train, test in self.folds:
            if any(work in train for work in test):
                raise TbenchError(f"{name}: the protocol {protocol} puts a work on both sides of a fold.")
            untrained = [label for label, works in by_class.items() if not any(work in train for work in works)]
            if untrained and self.design.groups.has_mixed_labels:
                raise TbenchError(
                    f"{name}: works or copies that have several labels put every work of {first_few(untrained)} in one "
                    "fold. Give another --seed, or mend the labels if they are wrong."
                )
            if untrained:
                raise TbenchError(f"{name}: under {protocol}, a fold has no training works of {first_few(untrained)}.")


def _used_works(works: Sequence[Work], folds: Sequence[Fold]) -> list[Work]:
    """Return the works that are on either side of at least one fold."""
    unused = works
    for train, test in folds:
        unused = [work for work in unused if work.name not in train and work.name not in test]
    names = {work.name for work in unused}
    return [work for work in works if work.name not in names] if names else list(works)


class ListedCase(Struct, frozen=True):
    """A case with the fields that `export` prints. Its `id` is its number, which `cases_with_ids` may replace.

    `fold` is the fold that tests it, if any. With several folds, a case has no `split`.
    """

    text: str
    label: str
    split: Split | None
    work: str
    id: int
    fold: int | None


def list_cases(dataset: Dataset) -> list[ListedCase]:
    """Number the cases in the source's order. Joined works have no such order, so their cases go side by side."""
    splits: dict[str, Split] = {}
    works = dataset.works
    if len(dataset.folds) == 1:
        trained = {(work.name, work.label) for work in dataset.training_works(0)}
        splits |= {work.name: "dev" for work in dataset.dev_works}
        splits |= dict.fromkeys(dataset.folds[0].test - dataset.undrawn, "test")
        works = [
            work for work in dataset.design.problem.works if work.name in splits or (work.name, work.label) in trained
        ]
        splits |= {name: "train" for name, _ in trained}
    if dataset.pretext.join:
        untested = [work for work in works if work.name not in dataset.fold_of and splits.get(work.name) != "dev"]
        cases = dataset.cut(untested) + dataset.cut(dataset.dev_works) + dataset.tested
        undrawn = [work for work in works if work.name in dataset.undrawn]
        cases += [case for fold in dataset.folds for case in dataset.cut([w for w in undrawn if w.name in fold.test])]
    else:
        cases = dataset.cut(works)
    fold_of = {name: fold for name, fold in dataset.fold_of.items() if name not in dataset.undrawn}
    return [
        ListedCase(case.text, case.label, splits.get(case.work), case.work, number, fold_of.get(case.work))
        for number, case in enumerate(cases, 1)
    ]


def in_order_of_result(cases: list[ListedCase]) -> list[ListedCase]:
    """Return the test cases alone, fold by fold."""
    return sorted((case for case in cases if case.fold is not None), key=lambda case: case.fold or 0)
