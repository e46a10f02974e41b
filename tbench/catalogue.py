"""Turn what a user calls a problem into where it is, and read it from there."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, suggest
from tbench.model import Card, Pretext, Problem, ProblemId, Reading, edit_in_place, storable
from tbench.sources.store import Store
from tbench.suites import Suite, built_in_suites, find_suite, is_spec, name_of
from tbench.terminal import notify

if TYPE_CHECKING:
    from tbench.specs.spec import SpecFile

OWN_TEXTS = "own texts"


class Entry(Struct, frozen=True, eq=False):
    """A spec, a folder or a table at `path`, or a DataFrame, and how to read it.

    One that only came with its suite was not named by the user.
    """

    name: str
    path: Path | None
    suite: Suite | None = None
    reading: Reading = Reading()
    frame: Any = None
    is_named: bool = True

    @property
    def is_spec(self) -> bool:
        return self.path is not None and is_spec(self.path)

    @property
    def is_built_in(self) -> bool:
        return self.suite is not None and self.suite.built_in

    @property
    def id(self) -> ProblemId:
        path = storable(_absolute(self.path)) if self.path and not self.is_built_in else None
        reading = replace(self.reading, texts=self.reading.texts and storable(self.reading.texts))
        return ProblemId(self.name, self.is_built_in, path, reading)

    @property
    def card(self) -> Card:
        """What is known without the texts."""
        return self.described(self.spec_file().card if self.is_spec else Card(self.name))

    def described(self, card: Card) -> Card:
        if suite := self.suite:
            citation = "\n".join(filter(None, [suite.citation, card.citation]))
            card = replace(card, suite=suite.name, suite_title=suite.title, citation=citation)
        has_namesake = not self.is_built_in and card.name.lower() in built_in()
        return replace(card, variant=OWN_TEXTS) if has_namesake else card

    def spec_file(self) -> "SpecFile":
        from tbench.specs.spec import SpecFile

        assert self.path
        return SpecFile(self.path)


def _absolute(path: Path) -> Path:
    """A link to a file keeps its own name, which names the problem and says what kind of file it is."""
    target = path.resolve()
    return target if target.is_dir() or target.name == path.name else path.parent.resolve() / path.name


def entries_of(suite: Suite) -> list[Entry]:
    return [Entry(name, path, suite, is_named=False) for name, path in suite.members()]


def built_in() -> dict[str, Entry]:
    return {entry.name.lower(): entry for suite in built_in_suites().values() for entry in entries_of(suite)}


def find(given: str) -> Entry:
    path = Path(given).expanduser()
    if entry := built_in().get(given.lower()):
        if path.exists():
            notify(f"'{given}' means the built-in problem {entry.name}. For the folder of that name, write ./{given}")
        return replace(entry, is_named=True)
    if given and path.exists():
        return Entry(name_of(path), path)
    if given.lower() in built_in_suites():
        raise TbenchError(f"'{given}' is a suite, not a problem. Use --suite {given.lower()}.")
    if path.suffix or len(path.parts) > 1:
        raise TbenchError(f"{path}: no such file or folder.")
    raise TbenchError(f"Unknown problem '{given}'. {suggest(given, (entry.name for entry in built_in().values()))}")


def find_again(problem: ProblemId) -> Entry:
    """The problem of a stored trial."""
    if not problem.built_in and not problem.path:
        raise TbenchError(f"{problem.name}: the result doesn't say where its texts are.")
    entry = built_in().get(problem.name.lower()) if problem.built_in else find(str(problem.path))
    if entry is None:
        raise TbenchError(f"This tbench has no problem called '{problem.name}'.")
    return replace(entry, reading=problem.reading)


def select(suites: Iterable[str], problems: Iterable[str]) -> list[Entry]:
    entries = [entry for name in suites for entry in entries_of(find_suite(name))] + [find(name) for name in problems]
    firsts: dict[ProblemId, Entry] = {}
    for entry in entries:
        firsts.setdefault(entry.id, entry)
    return list(firsts.values())


def with_reading(entries: Sequence[Entry], reading: Reading) -> list[Entry]:
    """Give each problem the options that apply to it, and refuse any that applies to none."""
    if reading.texts and len(entries) != 1:
        raise TbenchError("--texts holds the texts of one problem, so name exactly one with -p.")
    texts = reading.texts and str(_absolute(Path(reading.texts).expanduser()))
    reading = replace(reading, texts=texts, skip_class=tuple(sorted(set(reading.skip_class))))
    given = [replace(entry, reading=_applicable(reading, entry)) for entry in entries]
    for key, owners in (("encoding", "pin"), ("columns", "describe"), ("no_header", "describe")):
        if getattr(reading, key) and not any(getattr(entry.reading, key) for entry in given):
            option = "--" + key.replace("_", "-")
            raise TbenchError(f"{option} is for your own files, and these problems {owners} theirs. Leave it out.")
    return given


def _applicable(reading: Reading, entry: Entry) -> Reading:
    if reading.texts or not entry.is_spec:
        return reading
    encoding = reading.encoding if reading.encoding and not entry.spec_file().is_pinned else None
    return Reading(encoding=encoding, skip_class=reading.skip_class)


def read(entry: Entry, store: Store, edit: Callable[[str, Pretext], str] = lambda text, pretext: text) -> Problem:
    """The problem, with each text edited as soon as it is read, so that a large corpus is never held twice."""
    from tbench import layouts

    reading = entry.reading
    if entry.is_spec and not reading.texts:
        from tbench.specs.recipe import follow

        file = entry.spec_file()
        pretext = file.pretext
        problem = follow(file, store, reading.encoding, lambda text: edit(text, pretext))
        problem = replace(problem, works=layouts.without_classes(problem.works, reading.skip_class))
    else:
        problem = (
            _with_own_texts(entry)
            if reading.texts
            else layouts.read_problem(entry.path or entry.frame, entry.name, reading)
        )
        works, problem = list(problem.works), replace(problem, works=())
        edit_in_place(works, lambda text: edit(text, problem.pretext))
        problem = replace(problem, works=tuple(works))
    card = entry.described(problem.card)
    if reading.skip_class:
        card = replace(card.marked(f"without {' and '.join(reading.skip_class)}"), published=())
    return replace(problem, card=card)


def own_files(entry: Entry) -> list[Path]:
    """Return the user's files that the problem may be read from."""
    from tbench.layouts.documents import files_in

    places = [Path(place) for place in (entry.path, entry.reading.texts) if place]
    if entry.is_spec:
        file = entry.spec_file()
        places += file.inputs if entry.reading.texts else [*file.inputs, *file.local_sources]
    return [path for place in places for path in files_in(place)]


def _with_own_texts(entry: Entry) -> Problem:
    from tbench import layouts

    texts = Path(str(entry.reading.texts))
    if not entry.is_spec:
        raise TbenchError(f"--texts replaces the texts of a spec, and {entry.path or entry.name} is not one.")
    if not texts.exists():
        raise TbenchError(f"{texts}: no such file or folder.")
    file = entry.spec_file()
    spec, own = file.spec, layouts.read_problem(texts, entry.name, replace(entry.reading, texts=None))
    if spec.classes and len(labels := {work.label for work in own.works}) != len(spec.classes):
        raise TbenchError(f"{texts}: has {len(labels)} classes, but {spec.name} has {len(spec.classes)}.")
    card = replace(file.card, cautions=own.card.cautions, published=())
    if spec.works:
        card = replace(card, variant=OWN_TEXTS, fidelity=None, texts="The user's own copy.", notes=(), licences=())
    has_split = any(expected.test for expected in spec.classes.values())
    protocol = spec.protocol or ("fixed" if has_split else None)
    return Problem(card, own.works, file.pretext, protocol, spec.folds, spec.duplicates, own.codes)
