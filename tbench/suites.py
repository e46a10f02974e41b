"""A suite is a folder of problems. Its suite.yaml, if it has one, gives its title, citation and order."""

from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, suggest
from tbench.files import MEGABYTE, PACKED_SUFFIXES, read_text
from tbench.terminal import notify, printable

SUITE_FILE = "suite.yaml"
SPEC_SUFFIXES = (".yaml", ".yml")
Role = Literal["default", "fallback"]


class _SuiteFile(Struct, frozen=True, forbid_unknown_fields=True):
    title: str = ""
    citation: str = ""
    description: str = ""
    problems: tuple[str, ...] = ()
    role: Role | None = None


class Suite(_SuiteFile, frozen=True, kw_only=True):
    """With no problem named, `run` takes the default suite, and the fallback too if some texts can't be had."""

    name: str
    folder: str
    built_in: bool = False

    def members(self) -> list[tuple[str, Path]]:
        """Each problem's name and path, in order."""
        folder = Path(self.folder)
        if self.built_in:
            return [(name, folder / f"{name.lower()}.yaml") for name in self.problems]
        paths = [_listed(folder, name) for name in self.problems] or _found(folder)
        if not paths:
            raise TbenchError(f"{folder} holds no problems. A suite is a folder of specs, tables and problem folders.")
        return [(name_of(path), path) for path in paths]


def name_of(path: Path) -> str:
    unpacked = Path(path.stem) if path.suffix.lower() in PACKED_SUFFIXES else path
    return printable(path.resolve().name if path.is_dir() else unpacked.stem)


def is_spec(path: Path) -> bool:
    return path.suffix.lower() in SPEC_SUFFIXES and not path.is_dir()


@cache
def built_in_suites() -> dict[str, Suite]:
    """The default comes first."""
    files = sorted(Path(str(resources.files("tbench.problems"))).glob(f"*/{SUITE_FILE}"))
    suites = [replace(_read(file.parent, "utf-8"), built_in=True) for file in files]
    return {suite.name: suite for suite in sorted(suites, key=lambda suite: suite.role != "default")}


def suite_with_role(role: Role) -> Suite:
    return next(suite for suite in built_in_suites().values() if suite.role == role)


def find_suite(given: str) -> Suite:
    path = Path(given).expanduser()
    if suite := built_in_suites().get(given.lower()):
        if path.is_dir():
            notify(f"'{given}' means the built-in suite. For the folder of that name, write ./{given}.")
        return suite
    if given and path.is_dir():
        return _read(path)
    raise TbenchError(f"Unknown suite '{given}', and there is no such folder. {suggest(given, built_in_suites())}")


def _read(folder: Path, encoding: str | None = None) -> Suite:
    import yaml

    file, stated = folder / SUITE_FILE, _SuiteFile()
    if file.exists():
        try:  # Every value is read as text.
            data = yaml.load(read_text(file, encoding, MEGABYTE), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            stated = msgspec.convert(data or {}, _SuiteFile)
        except (yaml.YAMLError, msgspec.ValidationError) as error:
            cause = " ".join(str(error).split())
            raise TbenchError(f"{file}: {cause}. It may give a title, a citation and a list of problems.") from None
    return Suite(**msgspec.structs.asdict(stated), name=name_of(folder), folder=str(folder))


def _listed(folder: Path, name: str) -> Path:
    if name and (folder / name).exists():
        return folder / name
    by_name = {name_of(path).casefold(): path for path in sorted(folder.iterdir(), key=is_spec)}
    if name.casefold() not in by_name:
        known = (path.name for path in by_name.values() if path.name != SUITE_FILE)
        raise TbenchError(f"{folder / SUITE_FILE} lists '{name}', which is not there. {suggest(name, known)}")
    return by_name[name.casefold()]


def _found(folder: Path) -> list[Path]:
    """Every spec, table and folder, but for those that a spec draws on."""
    from tbench import layouts
    from tbench.layouts.documents import entries, is_output_folder
    from tbench.layouts.row_files import other_side

    paths = [path for path in entries(folder) if path.name[0] != "_" and path.name != SUITE_FILE]
    paths = [path for path in paths if not is_output_folder(path)]
    used = _used_by([path for path in paths if is_spec(path)])
    paths = [path for path in paths if not any(each.is_relative_to(path.resolve()) for each in used)]
    problems = [path for path in paths if is_spec(path) or layouts.can_read(path)]
    for path in problems:
        if not is_spec(path) and (other := other_side(path)) in problems:
            raise TbenchError(
                f"{path.name} and {other and other.name} are splits of one problem, and a suite would run them as two. "
                f"Give each problem a folder of its own in {folder}, or if it is one problem use -p."
            )
    for path in paths:
        if path not in problems:
            notify(f"Not using {path}: it is not a spec, a table or a folder of texts.")
    return problems


def _used_by(specs: list[Path]) -> set[Path]:
    from tbench.specs.spec import SpecFile

    used: set[Path] = set()
    for path in specs:
        with suppress(TbenchError):  # It is a file that others include, or it will be refused when it is read.
            file = SpecFile(path)
            used |= {each.resolve() for each in (*file.inputs, *file.local_sources) if each != path}
    return used
