"""Split first, then cut: the cases of each fold, for one seed.

A dataset's cases with their ids, as `export` prints them and as `import` and `errors` refer to them.
"""

from collections import Counter
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, first_few
from tbench.hashing import derive_seed, digest
from tbench.model import Case, Setting, Split, Work, names_by_class
from tbench.model_selection.design import Design, make_design
from tbench.model_selection.duplicates import unwrapped
from tbench.pretext import segment


class Dataset:
    """`held_out` names each fold's test works, and `tests` holds their cases."""

    def __init__(self, design: Design, seed: int) -> None:
        self.design, self.seed = design, seed
        self.info, self.pretext = design.problem.info, design.problem.pretext
        self.works = design.protocol.pool(design.problem.works)
        self.classes = tuple(sorted({work.label for work in self.works}))
        self.held_out = design.protocol.deal(design.problem, design.groups, seed)
        self._require_every_class_in_training()
        self.tests: list[list[Case]] = [[] for _ in self.held_out]
        if self.pretext.join:  # Then the cases depend on the fold.
            self.tests = [self.cut([work for work in self.works if work.name in names]) for names in self.held_out]
        else:
            for case in self._unjoined_cases:
                if case.work in self.fold_of:
                    self.tests[self.fold_of[case.work]].append(case)

    @cached_property
    def fold_of(self) -> dict[str, int]:
        """The fold that tests each work."""
        return {name: fold for fold, names in enumerate(self.held_out) for name in names}

    @property
    def tested(self) -> list[Case]:
        """Every test case, in the order of a result."""
        return [case for cases in self.tests for case in cases]

    @cached_property
    def layout(self) -> str:
        """A digest of the deal and the cuts."""
        return digest([[(case.work, len(case.text)) for case in cases] for cases in self.tests])

    def training_works(self, fold: int) -> list[Work]:
        works = [work for work in self.works if work.name not in self.held_out[fold]]
        if not (most := self.design.setting.train_works):
            return works
        # The order of a class's works doesn't depend on the number drawn, so smaller draws lie inside larger ones.
        piles = (sorted(names, key=self._draw) for names in names_by_class(works).values())
        drawn = {name for pile in piles for name in pile[:most]}
        return [work for work in works if work.name in drawn]

    def training(self, fold: int) -> list[Case]:
        works = self.training_works(fold)
        if self.pretext.join:
            return self.cut(works)
        names = {work.name for work in works}
        return [case for case in self._unjoined_cases if case.work in names]

    def cut(self, works: list[Work]) -> list[Case]:
        return segment(works, self.pretext)[0]

    @cached_property
    def repeated(self) -> list[int]:
        """The test cases whose text is also in training. Only a split that is kept as published has any."""
        if self.design.protocol.name != "fixed" or self.design.problem.duplicates != "keep":
            return []
        known = {unwrapped(case.text) for case in self.training(0)}
        return [place for place, case in enumerate(self.tested) if unwrapped(case.text) in known]

    @property
    def dev_works(self) -> list[Work]:
        """Those that the protocol neither trains on nor tests."""
        works = self.design.problem.works
        return [work for work in works if work.split == "dev"] if len(works) > len(self.works) else []

    def for_tuning(self, fold: int) -> "Dataset":
        return Dataset(self.design_for_tuning(fold), derive_seed(self.seed, "tuning", fold))

    def design_for_tuning(self, fold: int) -> Design:
        """It lacks the fold's test works, and tests the dev split, or else folds of the training works."""
        dev = [replace(work, split="test") for work in self.dev_works]
        training = [replace(work, split="train" if dev else None) for work in self.training_works(fold)]
        info = replace(self.info, name=f"{self.info.name}, tuning on its training works", kind=None)
        problem = replace(
            self.design.problem, info=info, works=(*training, *dev), protocol=None, folds=None, duplicates="drop"
        )
        return make_design(problem, Setting())

    @cached_property
    def _unjoined_cases(self) -> list[Case]:
        return self.cut(self.works)

    def _draw(self, name: str) -> str:
        return digest(self.seed, "training", name)

    def _require_every_class_in_training(self) -> None:
        labels = {work.name: work.label for work in self.works}
        sizes = Counter(labels.values())
        for names in self.held_out:
            held = Counter(labels[name] for name in names)
            if emptied := sorted(label for label, number in held.items() if number == sizes[label]):
                raise TbenchError(
                    f"{self.info.name}: copies with other labels put every work of {first_few(emptied)} in one fold. "
                    "Mend their labels, or give another --seed."
                )


class ListedCase(Struct, frozen=True):
    """`fold` is the one that tests it, if any. With several folds, a case has no `split`."""

    text: str
    label: str
    split: Split | None
    work: str
    id: int
    fold: int | None


def list_cases(dataset: Dataset) -> list[ListedCase]:
    """In the source's order. Joined works have none, so their cases go side by side."""
    splits: dict[str, Split] = {}
    if len(dataset.held_out) == 1:
        splits |= {work.name: "train" for work in dataset.training_works(0)}
        splits |= {work.name: "dev" for work in dataset.dev_works}
        splits |= dict.fromkeys(dataset.held_out[0], "test")
    works = [work for work in dataset.design.problem.works if not splits or work.name in splits]
    cases: list[Case]
    if dataset.pretext.join:
        untested = [work for work in works if work.name not in dataset.fold_of and splits.get(work.name) != "dev"]
        cases = dataset.cut(untested) + dataset.cut(dataset.dev_works) + dataset.tested
    else:
        cases = dataset.cut(works)
    return [
        ListedCase(case.text, case.label, splits.get(case.work), case.work, number, dataset.fold_of.get(case.work))
        for number, case in enumerate(cases, 1)
    ]


def in_order_of_result(cases: list[ListedCase]) -> list[ListedCase]:
    """The test cases, fold by fold."""
    return sorted((case for case in cases if case.fold is not None), key=lambda case: case.fold or 0)
