"""The frozen values that pass between tbench's stages.

`Trial` and all that it holds, `ProblemInfo`, `ClassifierInfo` and `Pretext` are stored in results, so the spelling and
the order of their fields must not change.
"""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from tbench.paths import found_path, paths_found_in, paths_relative_to, stored_path

Split = Literal["train", "dev", "test", "aside"]
Kind = Literal["authorship", "chronology", "subject", "miscellaneous", "null"]
Fidelity = Literal["exact", "partial", "stand-in"]
Duplicates = Literal["drop", "keep", "refuse"]
NumberedFiles = Literal["parts", "works"]
Size = int | str
"""The size of a case or a window: a number of bytes, or a number of words with a `w` after it, such as "500w"."""

DOMAIN = "domain"
"""The key in a work's `meta` of its genre, topic or source, which only the protocols for domains use."""


class Work(Struct, frozen=True, gc=False):
    """A text with its class. A table may give one work in several rows, which share its name but need not
    share a class.

    A work whose split is `aside`, such as a disputed one, is in no fold and no score. `meta` holds any other facts
    about it, such as its genre, for splitters and `export --works`. A reader adds them with `with_meta`. Later stages
    change a work with `msgspec.structs.replace`, which keeps them.
    """

    name: str
    label: str
    split: Split | None
    text: str
    meta: ClassVar[Mapping[str, str]] = MappingProxyType({})

    def with_meta(self, facts: Mapping[str, str]) -> "Work":
        """Return the work with these facts added to its `meta`."""
        if not facts:
            return self
        return _WorkWithMeta(self.name, self.label, self.split, self.text, {**self.meta, **facts})


class _WorkWithMeta(Work, frozen=True, gc=False):
    """A work that has facts. A field on every work would cost a table of 500,000 plain rows 8 MB."""

    meta: Mapping[str, str]  # type: ignore[misc]

    def __hash__(self) -> int:
        return hash((self.name, self.text))


class Case(Struct, frozen=True, gc=False):
    """A text as a classifier sees it. A case that spans joined works belongs to the one that gave it most bytes."""

    text: str
    label: str
    work: str


def split_size(size: Size) -> tuple[int, Literal["byte", "word"]]:
    """Return a size's number and its unit."""
    return (size, "byte") if isinstance(size, int) else (int(size.removesuffix("w")), "word")


class Pretext(Struct, frozen=True):
    """The settings by which works are normalised and cut into cases. The defaults are Forsyth's.

    Without `normalise`, a text stays exactly as it was published.
    """

    case_size: Size = 999
    keep_case: bool = False
    wrap: bool = True
    join: bool = False
    whole_works: bool = False
    normalise: bool = True


PRETEXT_OF_FILES = Pretext(keep_case=True)
"""A user's own file is cut by PRETEXT, with its capitals kept."""

PRETEXT_OF_ROWS = Pretext(keep_case=True, wrap=False, whole_works=True, normalise=False)
"""A row of a user's own table is one case, exactly as it was written."""


class PublishedFigure(Struct, frozen=True):
    """A score from a paper, as a fraction. `difference` says how its protocol differs from ours."""

    system: str
    metric: str
    score: float
    source: str
    same_protocol: bool = True
    difference: str = ""


class Task(Struct, frozen=True):
    """What a problem asks, in words: a sentence, and a description of each class by its label."""

    description: str = ""
    classes: dict[str, str] = {}

    def for_labels(self, labels: Iterable[str]) -> "Task":
        """Return the task as a classifier gets it, with exactly these classes. One that isn't described has ""."""
        return Task(self.description, {label: self.classes.get(label, "") for label in labels})


class ProblemInfo(Struct, frozen=True):
    """What a reader of a table should know about a problem. It is stored with each result.

    `metric` is the official one, as `--metric` spells it. `cautions` are sentences that no table may go without.
    `preparation` has a sentence, with counts, for whatever was merged, dropped or left out before the run.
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
    preparation: tuple[str, ...] = ()

    @property
    def full_name(self) -> str:
        """The name with the variant in brackets, as a table shows it."""
        return f"{self.name} [{self.variant}]" if self.variant else self.name

    @property
    def is_null(self) -> bool:
        """Whether the classes are arbitrary, so that no classifier should beat chance."""
        return self.kind == "null"

    def prepared(self, *sentences: str) -> Self:
        """Return a copy with these sentences added to its `preparation`."""
        return replace(self, preparation=(*self.preparation, *sentences))

    def marked(self, *marks: str) -> Self:
        """Return a copy with these marks added to its variant."""
        return replace(self, variant=", ".join(filter(None, [self.variant, *marks])))


class Package(Struct, frozen=True):
    """The installed distribution from which a plugin came."""

    name: str
    version: str


class ClassifierInfo(Struct, frozen=True):
    """What a reader of a table should know about a classifier. It is stored with each result.

    Only a built-in has a `version`. It is raised whenever the built-in's predictions or scores change.
    `data` is a digest of the user's files that the classifier declares, such as a word list, if it has any.
    A `zero_shot` classifier was given no training texts and no labels. A `pretrained` one learnt from other texts
    first. `templates` are those of its prompts, of which only a tuned classifier has several.
    `source` is a digest of a user's plugin that is the same whether it is a file or is installed, in a `package`.
    """

    name: str
    description: str = ""
    parameters: dict[str, str] = {}
    dummy: bool = False
    citation: str = ""
    version: int | None = None
    data: str | None = None
    zero_shot: bool = False
    pretrained: bool = False
    templates: tuple[str, ...] = ()
    source: str | None = None
    package: Package | None = None


class Sketch(Struct, frozen=True):
    """The number of a problem's distinct `texts`, and a `signature` of them, by which reports find shared texts."""

    texts: int
    signature: bytes


class Problem(Struct, frozen=True):
    """A set of labelled works, with the way in which they are cut and split unless a setting says otherwise.

    `protocol` is the name of a splitter. `codes` maps the source's own codes, such as 0 and 1, to the classes' labels.
    If it asks for several `protocols`, then `protocol` is the first, and the name of a result always says which it had.
    `has_own_rows` says that the works are rows of a user's table, which are normalised if a setting cuts them.
    `corrections` say what was read otherwise than in earlier releases, so that `reproduce` can explain a difference.
    `question` asks whether the works are really parts of larger ones, which must be settled before folds are dealt.
    `near_copies` are the pairs of works, by name, that share most of their text. If the problem `has_single_rows`,
    as a table with no column of works has, then a work of one row is never a near copy.
    """

    info: ProblemInfo
    works: tuple[Work, ...]
    pretext: Pretext = Pretext()
    protocol: str | None = None
    folds: int | None = None
    duplicates: Duplicates = "refuse"
    codes: dict[str, str] = {}
    has_own_rows: bool = False
    corrections: tuple[str, ...] = ()
    question: str = ""
    near_copies: tuple[tuple[str, str], ...] = ()
    sketch: Sketch | None = None
    has_single_rows: bool = False
    task: Task = Task()
    protocols: tuple[str, ...] = ()

    @property
    def scored_works(self) -> list[Work]:
        """The works that are not set aside."""
        return [work for work in self.works if work.split != "aside"]

    def with_protocols(self, names: Iterable[str]) -> Self:
        """Return a copy that asks for these protocols, of which there may be none, one or several."""
        distinct = tuple(dict.fromkeys(names))
        return replace(self, protocol=next(iter(distinct), None), protocols=distinct if len(distinct) > 1 else ())


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """How to read a user's files. `columns` is as `--columns` spells it, and `texts` stands in for a spec's own."""

    encoding: str | None = None
    texts: str | None = None
    columns: str | None = None
    no_header: bool = False
    skip_class: tuple[str, ...] = ()
    delimiter: str | None = None
    quote: str | None = None
    sheet: str | None = None
    layout: str | None = None
    exact_labels: bool = False
    test_labels: Literal["real", "withheld"] | None = None
    numbered_files: NumberedFiles | None = None
    keep_elements: tuple[str, ...] = ()
    read_as: Literal["0.2"] | None = None


class Setting(Struct, frozen=True, omit_defaults=True):
    """What a user changed about a problem. The defaults leave it as it is."""

    protocol: str | None = None
    folds: int | None = None
    case_size: Size | None = None
    keep_case: bool | None = None
    whole_works: bool | None = None
    join: bool | None = None
    duplicates: Duplicates | None = None
    train_works: int | None = None
    dev: bool = False
    normalise: bool | None = None
    test_works: int | None = None
    mask: int | None = None


class ProblemId(Struct, frozen=True, omit_defaults=True):
    """The identity of a problem. It is built in, or is at `path`, or with neither was a table in memory."""

    name: str
    built_in: bool = False
    path: str | None = None
    reading: ReadOptions = ReadOptions()


class ClassifierId(Struct, frozen=True, omit_defaults=True):
    """The identity of a classifier.

    Attributes:
        path: The file of a plugin that the user wrote.
        alias: A name that was given to it from Python.
        parameters: Those that differ from its defaults, each value in its one spelling, and with secrets hidden.
        tuning: The values that `--tune` chooses among.
        tuning_metric: The `--metric` that it maximises, or None for the problem's own.
    """

    name: str
    origin: Literal["plugin", "live", "imported"] = "plugin"
    path: str | None = None
    alias: str | None = None
    parameters: tuple[tuple[str, str], ...] = ()
    tuning: tuple[tuple[str, tuple[str, ...]], ...] = ()
    tuning_metric: str | None = None

    @property
    def is_imported(self) -> bool:
        """Whether its predictions came from a file, by `tbench import`."""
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


class Trial(Struct, frozen=True, omit_defaults=True):
    """The one identity of a result. Names for display are made from it, and are never parsed.

    `task` is the file of `--task`, or "" for a dict from Python, if the classifier was told that task.
    """

    problem: ProblemId
    setting: Setting
    classifier: ClassifierId
    seed: int
    task: str | None = None

    def relative_to(self, folder: Path) -> Self:
        """Return the trial as it is stored, with paths relative to the folder. In memory they are absolute."""
        start = storable(folder.resolve())
        classifier = self.classifier.with_values(lambda _, value: paths_relative_to(value, Path(start)))
        return self._with_paths(classifier, lambda path: stored_path(path, start))

    def found_in(self, folder: Path) -> Self:
        """Return a trial that was stored in this folder, with its paths made absolute again."""
        start = storable(folder.resolve())
        classifier = self.classifier.with_values(lambda _, value: paths_found_in(value, Path(start)))
        return self._with_paths(classifier, lambda path: found_path(path, start))

    def _with_paths(self, classifier: ClassifierId, convert: Callable[[str], str]) -> Self:
        problem, reading = self.problem, self.problem.reading
        reading = replace(reading, texts=reading.texts and convert(reading.texts))
        return replace(
            self,
            problem=replace(problem, path=problem.path and convert(problem.path), reading=reading),
            classifier=replace(classifier, path=classifier.path and convert(classifier.path)),
            task=self.task and convert(self.task),
        )


def storable(given: str | Path) -> str:
    """Return a path as text that JSON can hold, by spelling out any bytes that are not UTF-8."""
    return str(given).encode(errors="backslashreplace").decode()


def names_by_class(works: Iterable[Work]) -> dict[str, list[str]]:
    """Return the names of each class's works, with the classes in sorted order."""
    names: dict[str, dict[str, None]] = {}
    for work in works:
        names.setdefault(work.label, {})[work.name] = None
    return {label: list(names[label]) for label in sorted(names)}


def edit_in_place(works: list[Work], edit: Callable[[str], str]) -> None:
    """Edit each work's text. Each old text is freed before the next is edited, so a corpus is never held twice."""
    for place, work in enumerate(works):
        works[place] = replace(work, text=edit(work.text))
