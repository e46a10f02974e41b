"""Find a problem or a suite from the name or path that a user gives, and read the problem's works.

A suite is a folder of problems. Its suite.yaml, if it has one, gives its title, citation and order. The readers of
specs and layouts are imported only where they are used, so that a run on a cached problem never loads them.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tbench.data.download import DownloadCache
from tbench.errors import TbenchError, suggest
from tbench.files import MEGABYTE, PACKED_SUFFIXES, cache_folder, read_text, write_whole
from tbench.hashing import checksum, digest
from tbench.model import Problem, ProblemId, ProblemInfo, ReadOptions, Setting, Task, edit_in_place, storable
from tbench.naming import in_nfc, without_problem_marks
from tbench.options import SETTINGS, flag_of
from tbench.terminal import notify, printable

if TYPE_CHECKING:
    from tbench.data.specs.spec import SpecFile

OWN_TEXTS = "own texts"
SUITE_FILE = "suite.yaml"
SPEC_SUFFIXES = (".yaml", ".yml")
Role = Literal["default", "fallback"]


class _SuiteFile(Struct, frozen=True, forbid_unknown_fields=True):
    """What a suite.yaml may say."""

    title: str = ""
    citation: str = ""
    description: str = ""
    problems: tuple[str, ...] = ()
    role: Role | None = None
    protocol: tuple[str, ...] | str = ()
    dev: tuple[str, ...] = ()


class Suite(_SuiteFile, frozen=True, kw_only=True):
    """A folder of problems.

    With no problem named, `run` takes the suite whose `role` is default, and the fallback if some texts can't be had.
    `dev` names its development problems, which `--dev` runs as they are, in place of the whole suite.
    """

    name: str
    folder: str
    built_in: bool = False

    @property
    def protocols(self) -> tuple[str, ...]:
        """The protocols under which the suite's problems are run, unless their specs state their own."""
        return (self.protocol,) if isinstance(self.protocol, str) else tuple(dict.fromkeys(self.protocol))

    def members(self) -> list[tuple[str, Path]]:
        """Return each problem's name and path, in order."""
        folder = Path(self.folder)
        if self.built_in:
            return [(name, folder / f"{name.lower()}.yaml") for name in self.problems]
        paths = [_listed_path(folder, name) for name in self.problems] or _problems_in(folder)
        if not paths:
            raise TbenchError(f"{folder} holds no problems. A suite is a folder of specs, tables and problem folders.")
        return [(name_of(path), path) for path in paths]


class Entry(Struct, frozen=True, eq=False):
    """A problem that has been found but not yet read.

    Attributes:
        path: Its spec, folder or table. A table in memory has none, and is in `frame`.
        reading: The user's options for reading it.
        is_named: Whether the user named it, as against its coming with a suite.
        expected_classes: Classes such as `unknown` that raise no question, because the caller deals with them.
        task, task_file: The task that takes the place of its own, and where that came from, as `Trial.task` has it.
    """

    name: str
    path: Path | None
    suite: Suite | None = None
    reading: ReadOptions = ReadOptions()
    frame: Any = None
    is_named: bool = True
    expected_classes: tuple[str, ...] = ()
    task: Task | None = None
    task_file: str | None = None

    @property
    def is_spec(self) -> bool:
        return self.path is not None and is_spec(self.path)

    @property
    def is_pinned(self) -> bool:
        """Whether it is a spec whose files are all pinned downloads, so that their encodings are fixed too."""
        return self.is_spec and self.spec_file().is_pinned

    @property
    def is_built_in(self) -> bool:
        return self.suite is not None and self.suite.built_in

    @property
    def is_dev_problem(self) -> bool:
        """Whether its suite sets it aside for development, so that `--dev` has nothing in it to hold back."""
        return self.suite is not None and self.name in self.suite.dev

    @property
    def id(self) -> ProblemId:
        """The problem's identity, as it is stored in a trial."""
        path = storable(_absolute(self.path)) if self.path and not self.is_built_in else None
        reading = replace(self.reading, texts=self.reading.texts and storable(self.reading.texts))
        return ProblemId(self.name, self.is_built_in, path, reading)

    @property
    def info(self) -> ProblemInfo:
        """What is known of the problem without reading its texts."""
        return self.described(self.spec_file().info if self.is_spec else ProblemInfo(self.name))

    def settings(self, asked: Setting) -> list[Setting]:
        """Return the setting under each protocol that the spec or the suite lists, unless the user chose a protocol.

        A built-in spec is slow to parse, so only its suite can list several.
        """
        if asked.dev and self.is_dev_problem:
            asked = replace(asked, dev=False)
        if asked.protocol or asked.folds:
            return [asked]
        stated = self.spec_file().spec.protocol if self.is_spec and not self.is_built_in else []
        protocols = dict.fromkeys(stated or (self.suite.protocols if self.suite else ()))
        return [asked] if len(stated) == 1 or not protocols else [replace(asked, protocol=name) for name in protocols]

    def described(self, info: ProblemInfo) -> ProblemInfo:
        """Return `info` with the suite's name and citation, and marked if it shares a built-in problem's name."""
        if suite := self.suite:
            citation = "\n".join(filter(None, [suite.citation, info.citation]))
            info = replace(info, suite=suite.name, suite_title=suite.title, citation=citation)
        has_namesake = not self.is_built_in and info.name.lower() in built_in()
        return replace(info, variant=OWN_TEXTS) if has_namesake else info

    def spec_file(self) -> "SpecFile":
        """Parse the problem's spec."""
        from tbench.data.specs.spec import SpecFile

        assert self.path
        return SpecFile(self.path)


def built_in() -> dict[str, Entry]:
    """Return every built-in problem, by its name in lower case."""
    return {entry.name.lower(): entry for suite in built_in_suites().values() for entry in entries_of(suite)}


def find(given: str) -> Entry:
    """Return the built-in problem of this name, or else the problem at this path."""
    path = Path(given).expanduser()
    if entry := built_in().get(given.lower()):
        if path.exists():
            notify(f"'{given}' means the built-in problem {entry.name}. For the folder of that name, write ./{given}")
        return replace(entry, is_named=True)
    if given and path.exists():
        return Entry(name_of(path), path)
    if (unmarked := without_problem_marks(given)) != given:
        return find(unmarked)
    if given.endswith("]") and " [" in given:
        name, _, marks = given[:-1].partition(" [")
        raise TbenchError(f"'{given}' names a row of results. Give the problem {name}, and the options for: {marks}.")
    if given.lower() in built_in_suites():
        raise TbenchError(f"'{given}' is a suite, not a problem. Use --suite {given.lower()}.")
    if path.suffix or len(path.parts) > 1:
        raise TbenchError(f"{path}: no such file or folder.")
    raise TbenchError(f"Unknown problem '{given}'. {suggest(given, (entry.name for entry in built_in().values()))}")


def find_again(problem: ProblemId) -> Entry:
    """Return the problem of a stored trial, with the options by which it was read."""
    if not problem.built_in and not problem.path:
        raise TbenchError(f"{problem.name}: the result doesn't say where its texts are.")
    entry = built_in().get(problem.name.lower()) if problem.built_in else find(str(problem.path))
    if entry is None:
        raise TbenchError(f"This tbench has no problem called '{problem.name}'.")
    return replace(entry, reading=problem.reading)


def select(suites: Iterable[str], problems: Iterable[str]) -> list[Entry]:
    """Return the problems of these suites and then the named problems, each once."""
    entries = [entry for name in suites for entry in entries_of(find_suite(name))] + [find(name) for name in problems]
    unique: dict[ProblemId, Entry] = {}
    for entry in entries:
        if (first := unique.setdefault(entry.id, entry)) is not entry and entry.is_named:
            unique[entry.id] = replace(first, is_named=True)
    return list(unique.values())


def for_development(entries: Sequence[Entry]) -> list[Entry]:
    """Return the problems that `--dev` runs. A suite that has development problems gives only those."""
    return [each for each in entries if each.is_named or each.is_dev_problem or not (each.suite and each.suite.dev)]


def is_dev_problem(problem: ProblemId, suite: str | None, folders: Iterable[str] = ()) -> bool:
    """Return whether a stored problem is a development problem of the suite with which it was run.

    A user's suite is looked for among these `folders`, as it may have moved, and then where it was.
    """
    if problem.built_in:
        return (entry := built_in().get(problem.name.lower())) is not None and entry.is_dev_problem
    if not suite or not problem.path:
        return False
    path = Path(problem.path)
    for folder in (*(Path(each).expanduser() for each in folders), path.parent):
        if name_of(folder) == suite and (folder / SUITE_FILE).is_file():
            with suppress(TbenchError):  # A fault in it is reported when the suite is run or named.
                return name_of(path) in _read_suite(folder).dev
    return False


def with_reading(entries: Sequence[Entry], reading: ReadOptions) -> list[Entry]:
    """Give each problem the reading options that apply to it, and raise an error if one applies to none."""
    if reading.texts and len(entries) != 1:
        raise TbenchError("--texts holds the texts of one problem, so name exactly one with -p.")
    texts = reading.texts and str(_absolute(Path(reading.texts).expanduser()))
    reading = replace(reading, texts=texts, skip_class=tuple(sorted(set(reading.skip_class))))
    given = [replace(entry, reading=_applicable(reading, entry)) for entry in entries]
    for key, value in msgspec.to_builtins(reading).items():
        if value and not any(getattr(entry.reading, key) for entry in given):
            if key == "encoding":
                raise TbenchError("--encoding is for your own files, and these problems pin theirs. Leave it out.")
            advice = "" if all(entry.is_built_in for entry in entries) else f", or put `{key}` in the spec"
            raise TbenchError(
                f"{flag_of(key)} is for your own files, and these problems describe theirs. Leave it out{advice}."
            )
    return given


def with_task(entries: Sequence[Entry], given: str | Path | Mapping[str, Any] | None) -> list[Entry]:
    """Give each problem the task of `--task`, if there is one. Its classes are checked when the problem is read."""
    if given is None:
        return list(entries)
    from tbench.data.specs.tasks import read_task, task_from_dict

    if not entries:
        raise TbenchError("--task describes a problem, so name one with -p.")
    if isinstance(given, Mapping):
        task, file = task_from_dict(given), ""
    else:
        path = Path(given).expanduser()
        task, file = read_task(path), storable(_absolute(path))
    return [replace(entry, task=task, task_file=file) for entry in entries]


def with_given_task(problem: Problem, entry: Entry) -> Problem:
    """Return the problem with the task of `--task`, if there is one. Raise an error if a task names another class."""
    task = entry.task or problem.task
    if entry.task is None and (entry.is_built_in or entry.reading.texts or not task.classes):
        return problem
    labels = sorted({work.label for work in problem.works})
    spellings = {in_nfc(label): label for label in labels}
    task = replace(task, classes={spellings.get(in_nfc(label), label): text for label, text in task.classes.items()})
    skipped = (*entry.reading.skip_class, *(entry.spec_file().reading.skip_class if entry.is_spec else ()))
    for label in task.classes:
        if label not in (*labels, *skipped):
            where = Path(entry.task_file).name if entry.task_file else "task"
            raise TbenchError(f"{where}: {problem.info.name} has no class '{label}'. {suggest(label, labels)}")
    return replace(problem, task=task)


def without_unused_encoding(entries: Sequence[Entry], reading: ReadOptions) -> ReadOptions:
    """Drop the encoding if all these problems pin theirs, for a command that also reads other files with it."""
    is_unused = not reading.texts and (not reading.encoding or all(entry.is_pinned for entry in entries))
    return replace(reading, encoding=None) if is_unused else reading


def _applicable(reading: ReadOptions, entry: Entry) -> ReadOptions:
    """Return the options that apply to a problem. A spec describes its files, and pins its downloads' encodings."""
    if reading.texts or not entry.is_spec:
        return reading
    encoding = reading.encoding if reading.encoding and not entry.is_pinned else None
    return ReadOptions(encoding=encoding, skip_class=reading.skip_class)


def read(
    entry: Entry, downloads: DownloadCache, editor: Callable[[Problem], Callable[[str], str]] = lambda problem: str
) -> Problem:
    """Read the problem's works, and edit each text at once, so that a large corpus is never held twice.

    `editor` is given the problem, perhaps still without its works, and returns the function that edits a text.
    """
    from tbench.data.layouts.labels import without_classes
    from tbench.data.layouts.registry import read_problem

    reading = entry.reading
    if entry.is_spec and not reading.texts:
        from tbench.data.specs.recipes import run_recipe

        problem = run_recipe(entry.spec_file(), downloads, reading.encoding, editor)
        problem = replace(problem, works=without_classes(problem.works, reading.skip_class, problem.codes))
    else:
        if reading.texts:
            problem = _with_own_texts(entry)
        else:
            problem = read_problem(entry.path or entry.frame, entry.name, reading, entry.expected_classes)
        works = list(problem.works)
        problem = replace(problem, works=())  # The list alone now holds the old texts.
        edit_in_place(works, editor(problem))
        problem = replace(problem, works=tuple(works))
    if entry.is_built_in and entry.suite and entry.suite.protocols:
        problem = problem.with_protocols(entry.suite.protocols)
    info = entry.described(problem.info)
    if reading.skip_class:
        info = replace(info.marked(f"without {' and '.join(reading.skip_class)}"), published=())
        if info.metric.partition(":")[2] in reading.skip_class:  # The official metric is of a class that is gone.
            info = replace(info, metric="")
    return replace(problem, info=info)


def own_files(entry: Entry) -> list[Path]:
    """Return the user's files that the problem may be read from."""
    from tbench.data.layouts.listing import files_in
    from tbench.data.layouts.registry import listed_files

    places = [Path(place) for place in (entry.path, entry.reading.texts) if place]
    if places and (entry.reading.texts or not entry.is_spec):
        places += listed_files(places[-1], entry.reading)
    if entry.is_spec:
        file = entry.spec_file()
        places += file.inputs if entry.reading.texts else [*file.inputs, *file.local_sources]
        for each in (each for files in file.files.values() for each in files if not entry.reading.texts):
            if each.source.layout:
                reading = replace(file.reading, encoding=each.source.encoding or entry.reading.encoding)
                places += listed_files(each.folder / str(each.source.path), reading)
    return [path for place in places for path in files_in(place)]


def _with_own_texts(entry: Entry) -> Problem:
    """Return a spec's problem with the texts that `--texts` gives in place of the spec's own."""
    from tbench.data.layouts.registry import read_problem

    texts = Path(str(entry.reading.texts))
    if not entry.is_spec:
        raise TbenchError(f"--texts replaces the texts of a spec, and {entry.path or entry.name} is not one.")
    if not texts.exists():
        raise TbenchError(f"{texts}: no such file or folder.")
    file = entry.spec_file()
    spec, own = file.spec, read_problem(texts, entry.name, replace(entry.reading, texts=None))
    if spec.classes and len(labels := {work.label for work in own.works}) != len(spec.classes):
        raise TbenchError(f"{texts}: has {len(labels)} classes, but {spec.name} has {len(spec.classes)}.")
    info = replace(file.info, cautions=own.info.cautions, preparation=own.info.preparation, published=())
    if spec.works:
        info = replace(info, variant=OWN_TEXTS, fidelity=None, texts="The user's own copy.", notes=(), licences=())
    has_split = any(expected.test for expected in spec.classes.values())
    outline = file.outline(own).with_protocols(spec.protocol or (["fixed"] if has_split else []))
    outline = replace(outline, question=own.question, has_single_rows=own.has_single_rows, corrections=own.corrections)
    return replace(outline, info=info, works=own.works, codes=own.codes)


@cache
def built_in_suites() -> dict[str, Suite]:
    """Return the built-in suites by name, with the default one first."""
    files = sorted(Path(import_module("tbench.problems").__path__[0]).glob(f"*/{SUITE_FILE}"))
    suites = sorted(_read_built_in_suites(files), key=lambda suite: suite.role != "default")
    return {suite.name: suite for suite in suites}


def _read_built_in_suites(files: list[Path]) -> list[Suite]:
    """Read the suites through the cache, so that a run on cached problems need not import the YAML parser at all."""
    key = digest([(storable(file), checksum(file.read_bytes())) for file in [Path(__file__), *files]])
    cached = cache_folder() / "suites" / f"{key[:32]}.json"
    with suppress(OSError, ValueError, msgspec.DecodeError):
        return msgspec.json.decode(cached.read_bytes(), type=list[Suite])
    suites = [_read_suite(file.parent, is_built_in=True) for file in files]
    with suppress(OSError, UnicodeError):
        if (cache_folder() / "prepared").is_dir():  # Without cached problems, there would be nothing to gain.
            write_whole(cached, msgspec.json.encode(suites))
    return suites


def suite_with_role(role: Role) -> Suite:
    """Return the built-in suite that is the default or the fallback."""
    return next(suite for suite in built_in_suites().values() if suite.role == role)


def find_suite(given: str) -> Suite:
    """Return the built-in suite of this name, or else the suite in this folder."""
    path = Path(given).expanduser()
    if suite := built_in_suites().get(given.lower()):
        if path.is_dir():
            notify(f"'{given}' means the built-in suite. For the folder of that name, write ./{given}.")
        return suite
    if given and path.is_dir():
        return _read_suite(path)
    raise TbenchError(f"Unknown suite '{given}', and there is no such folder. {suggest(given, built_in_suites())}")


def entries_of(suite: Suite) -> list[Entry]:
    """Return a suite's problems, in order."""
    return [Entry(name, path, suite, is_named=False) for name, path in suite.members()]


def _read_suite(folder: Path, is_built_in: bool = False) -> Suite:
    import yaml

    file, stated = folder / SUITE_FILE, _SuiteFile()
    encoding = "utf-8" if is_built_in else None
    if file.exists():
        try:  # Every value is read as text.
            data = yaml.load(read_text(file, encoding, MEGABYTE), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            stated = msgspec.convert(data or {}, _SuiteFile)
        except (yaml.YAMLError, msgspec.ValidationError) as error:
            cause = " ".join(str(error).split())
            keys = "a title, a citation, problems, dev problems and a protocol"
            raise TbenchError(f"{file}: {cause}. It may give {keys}.") from None
    suite = Suite(**msgspec.structs.asdict(stated), name=name_of(folder), folder=str(folder))
    [option] = (each for each in SETTINGS if each.name == "protocol")
    for name in suite.protocols:
        option.check(name, called=f"{file}: its protocol")
    if is_built_in or not suite.dev:
        return replace(suite, built_in=is_built_in)
    dev = tuple(name_of(_listed_path(folder, name)) for name in suite.dev)
    members = {name_of(_listed_path(folder, name)) for name in suite.problems} or set(dev)
    if strays := [name for name in dev if name not in members]:
        raise TbenchError(f"{file}: '{strays[0]}' is under dev, so list it under problems too.")
    return replace(suite, dev=dev)


def _listed_path(folder: Path, name: str) -> Path:
    """Return the path of a problem that suite.yaml lists. By its bare name, a spec wins over its texts."""
    if name and (folder / name).exists():
        return folder / name
    by_name = {name_of(path).casefold(): path for path in sorted(folder.iterdir(), key=is_spec)}
    if name.casefold() not in by_name:
        known = (path.name for path in by_name.values() if path.name != SUITE_FILE)
        raise TbenchError(f"{folder / SUITE_FILE} lists '{name}', which is not there. {suggest(name, known)}")
    return by_name[name.casefold()]


def _problems_in(folder: Path) -> list[Path]:
    """Return every spec, table and folder of texts in a folder, except those that a spec draws on."""
    from tbench.data.layouts.listing import entries, is_output_folder
    from tbench.data.layouts.pan import COLLECTION_FILE
    from tbench.data.layouts.registry import can_read
    from tbench.data.layouts.tables import file_of_other_split

    paths = [path for path in entries(folder) if path.name[0] != "_" and path.name not in (SUITE_FILE, COLLECTION_FILE)]
    paths = [path for path in paths if not is_output_folder(path)]
    used = _files_used_by([path for path in paths if is_spec(path)])
    paths = [path for path in paths if not any(each.is_relative_to(path.resolve()) for each in used)]
    problems = [path for path in paths if is_spec(path) or can_read(path)]
    for path in problems:
        if not is_spec(path) and (other := file_of_other_split(path)) in problems:
            raise TbenchError(
                f"{path.name} and {other and other.name} are splits of one problem, and a suite would run them as two. "
                f"Give each problem a folder of its own in {folder}, or if it is one problem use -p."
            )
    for path in paths:
        if path not in problems:
            notify(f"Not using {path}: it is not a spec, a table or a folder of texts.")
    return problems


def _files_used_by(specs: list[Path]) -> set[Path]:
    from tbench.data.specs.spec import SpecFile

    used: set[Path] = set()
    for path in specs:
        with suppress(TbenchError):  # It is a file that others include, or it will be refused when it is read.
            file = SpecFile(path)
            used |= {each.resolve() for each in (*file.inputs, *file.local_sources) if each != path}
    return used


def name_of(path: Path) -> str:
    """Return the name of the problem or suite at a path, which is the path's own without its suffixes."""
    unpacked = Path(path.stem) if path.suffix.lower() in PACKED_SUFFIXES else path
    return printable(path.resolve().name if path.is_dir() else unpacked.stem)


def is_spec(path: Path) -> bool:
    """Return whether the path names a YAML file."""
    return path.suffix.lower() in SPEC_SUFFIXES and not path.is_dir()


def _absolute(path: Path) -> Path:
    """Return an absolute path. A link to a file keeps its own name, which names the problem and the kind of file."""
    target = path.resolve()
    return target if target.is_dir() or target.name == path.name else path.parent.resolve() / path.name
