"""The words that every package shares."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.privacy import paths_found_in, paths_relative_to

Split = Literal["train", "dev", "test", "aside"]
Kind = Literal["authorship", "chronology", "subject", "miscellaneous", "null"]
Fidelity = Literal["exact", "partial", "stand-in"]
ProtocolName = Literal["fixed", "k-fold", "leave-one-out", "one-held-out"]
NamedMetric = Literal["accuracy", "balanced-accuracy", "macro-f1", "weighted-f1"]
Duplicates = Literal["drop", "keep", "refuse"]


class Work(Struct, frozen=True, gc=False):
    """A text with its class. A table may give one work in several rows, which then share its name.

    A work that is set `aside`, such as a disputed one, is in no fold and no score.
    """

    name: str
    label: str
    split: Split | None
    text: str


class Case(Struct, frozen=True, gc=False):
    """What a classifier sees. It belongs to the work that gave it most bytes."""

    text: str
    label: str
    work: str


class Pretext(Struct, frozen=True):
    """How works become cases. The defaults are those for users' own texts.

    Without `normalise`, a text stays exactly as it was published.
    """

    case_size: int = 999
    keep_case: bool = False
    wrap: bool = True
    join: bool = False
    whole_works: bool = False
    normalise: bool = True


class PublishedFigure(Struct, frozen=True):
    """A score from a paper, as a fraction. `difference` says how its protocol differs from ours."""

    system: str
    metric: str
    score: float
    source: str
    same_protocol: bool = True
    difference: str = ""


class ProblemInfo(Struct, frozen=True):
    """What a reader of a table should know about a problem. It is stored with each result.

    `metric` is the official one, as `--metric` spells it. `cautions` are sentences that no table may go without.
    """

    name: str
    variant: str = ""
    suite: str | None = None
    title: str = ""
    kind: Kind | None = None
    fidelity: Fidelity | None = None
    original: str = ""
    texts: str = ""
    notes: tuple[str, ...] = ()
    licences: tuple[str, ...] = ()
    citation: str = ""
    suite_title: str = ""
    family: str = ""
    metric: str = ""
    published: tuple[PublishedFigure, ...] = ()
    cautions: tuple[str, ...] = ()

    @property
    def full_name(self) -> str:
        return f"{self.name} [{self.variant}]" if self.variant else self.name

    @property
    def is_null(self) -> bool:
        return self.kind == "null"

    def marked(self, *marks: str) -> Self:
        return replace(self, variant=", ".join(filter(None, [self.variant, *marks])))


class ClassifierInfo(Struct, frozen=True):
    """What a reader of a table should know about a classifier. It is stored with each result.

    Only a built-in has a `version`. It is raised whenever the built-in's predictions or scores change.
    `data` is a digest of the user's files that the classifier declares, such as a word list, if it has any.
    """

    name: str
    description: str = ""
    parameters: dict[str, str] = {}
    dummy: bool = False
    citation: str = ""
    version: int | None = None
    data: str | None = None


class Problem(Struct, frozen=True):
    """`codes` maps the source's own codes for the classes, such as 0 and 1, to their labels."""

    info: ProblemInfo
    works: tuple[Work, ...]
    pretext: Pretext = Pretext()
    protocol: ProtocolName | None = None
    folds: int | None = None
    duplicates: Duplicates = "refuse"
    codes: dict[str, str] = {}

    @property
    def scored_works(self) -> list[Work]:
        return [work for work in self.works if work.split != "aside"]


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """How to read a user's files. `columns` is as `--columns` spells it, and `texts` stands in for a spec's own."""

    encoding: str | None = None
    texts: str | None = None
    columns: str | None = None
    no_header: bool = False
    skip_class: tuple[str, ...] = ()


class Setting(Struct, frozen=True, omit_defaults=True):
    """What a user changed about a problem. The defaults leave it as it is."""

    protocol: ProtocolName | None = None
    folds: int | None = None
    case_size: int | None = None
    keep_case: bool | None = None
    whole_works: bool | None = None
    join: bool | None = None
    duplicates: Duplicates | None = None
    train_works: int | None = None
    dev: bool = False


class ProblemId(Struct, frozen=True, omit_defaults=True):
    """Which problem: one that is built in, the one at `path`, or with neither a table that was in memory."""

    name: str
    built_in: bool = False
    path: str | None = None
    reading: ReadOptions = ReadOptions()


class ClassifierId(Struct, frozen=True, omit_defaults=True):
    """Which classifier. `parameters` are those that differ from its defaults, each value in its one spelling.

    Secrets among them are hidden.
    `path` is a plugin's file, `alias` a name given from Python, and `tuning` the values that `--tune` chooses among.
    """

    name: str
    origin: Literal["plugin", "live", "imported"] = "plugin"
    path: str | None = None
    alias: str | None = None
    parameters: tuple[tuple[str, str], ...] = ()
    tuning: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def is_imported(self) -> bool:
        return self.origin == "imported"

    @property
    def suffix(self) -> str:
        """The parameters as they are typed after a name."""
        return ":" + ",".join(map("=".join, self.parameters)) if self.parameters else ""

    def with_values(self, convert: Callable[[str, str], str]) -> Self:
        """Replace each value that the user gave with `convert(parameter, value)`. An alias counts as one."""
        return replace(
            self,
            alias=self.alias and convert("", self.alias),
            parameters=tuple((key, convert(key, value)) for key, value in self.parameters),
            tuning=tuple((key, tuple(convert(key, value) for value in values)) for key, values in self.tuning),
        )


class Trial(Struct, frozen=True):
    """The one identity of a result. Names for display are made from it, and are never parsed."""

    problem: ProblemId
    setting: Setting
    classifier: ClassifierId
    seed: int

    def relative_to(self, folder: Path) -> Self:
        """As it is stored. In memory, its paths are absolute."""
        start = storable(folder.resolve())
        classifier = self.classifier.with_values(lambda _, value: paths_relative_to(value, Path(start)))
        return self._with_paths(classifier, lambda path: Path(os.path.relpath(path, start)).as_posix())

    def found_in(self, folder: Path) -> Self:
        start = storable(folder.resolve())
        classifier = self.classifier.with_values(lambda _, value: paths_found_in(value, Path(start)))
        return self._with_paths(classifier, lambda path: os.path.normpath(Path(start, path)))

    def _with_paths(self, classifier: ClassifierId, convert: Callable[[str], str]) -> Self:
        problem, reading = self.problem, self.problem.reading
        reading = replace(reading, texts=reading.texts and convert(reading.texts))
        return replace(
            self,
            problem=replace(problem, path=problem.path and convert(problem.path), reading=reading),
            classifier=replace(classifier, path=classifier.path and convert(classifier.path)),
        )


def storable(given: str | Path) -> str:
    """A file's name may hold bytes that are not UTF-8, and JSON can't, so they are spelt out."""
    return str(given).encode(errors="backslashreplace").decode()


def names_by_class(works: Iterable[Work]) -> dict[str, list[str]]:
    """Each class, in sorted order, with the names of its works."""
    names: dict[str, dict[str, None]] = {}
    for work in works:
        names.setdefault(work.label, {})[work.name] = None
    return {label: list(names[label]) for label in sorted(names)}


def edit_in_place(works: list[Work], edit: Callable[[str], str]) -> None:
    """Each old text is freed before the next is edited, so that a large corpus is never held twice."""
    for place, work in enumerate(works):
        works[place] = Work(work.name, work.label, work.split, edit(work.text))
