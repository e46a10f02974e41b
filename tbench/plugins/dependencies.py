"""Find what a classifier depends on: its source files, the libraries that they import, and its data files."""

import ast
import hashlib
import importlib.util
import inspect
import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import ModuleType
from typing import Any

from tbench.plugins import estimators
from tbench.plugins.contract import ContractError
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import BUILT_IN_PACKAGE
from tbench.version import VERSION

_DISTRIBUTIONS = {"sklearn": "scikit-learn"}
_CODE_SUFFIXES = (".py", ".pyc", ".so")
_IMPORT_STATEMENT = re.compile(rb"\n *((?:from [\w.]+ )?import (?:\([^)]*\)|[\w., ]+(?=\r?\n| #)))")
_IGNORED_FOLDERS = ("__pycache__", ".git")


class SourceFiles:
    """The source files that a classifier's code reaches, and the libraries that they import.

    They are found by reading import statements, so that an import inside a method counts before it has run. The package
    `own_package` is followed file by file even if it is installed as a library is.

    Attributes:
        files: Where each file is, by its name relative to the import path.
        libraries: The top-level names of the installed packages that are imported.
    """

    def __init__(self, own_package: str | None = None) -> None:
        self.files: dict[str, Path] = {}
        self.libraries: set[str] = set()
        self._own_package = own_package

    def add_module(self, dotted: str) -> None:
        """Add a module and all that it imports. A library is only noted by name, unless it is Python's own."""
        top, *rest = dotted.split(".")
        if f"{dotted}.".startswith(f"{BUILT_IN_PACKAGE}."):
            folder = _built_in_folder()
            self._add_along(folder, rest[1:], folder.parent)
        elif top == "__main__":
            self.add_file(Path(str(sys.modules[top].__file__)))
        elif top not in sys.stdlib_module_names and (spec := importlib.util.find_spec(top)):
            locations = list(spec.submodule_search_locations or [str(spec.origin)])
            if is_library(top, locations[0]) and top != self._own_package:
                self.libraries.add(top)
            else:
                for location in map(Path, locations):
                    self._add_along(location.parent, [top, *rest], location.parent)

    def add_file(self, path: Path, root: Path | None = None) -> None:
        """Add a file and all that it imports. It is named relative to `root`, or else to its own folder."""
        root = root if root and path.is_relative_to(root) else path.parent
        name = path.relative_to(root).as_posix()
        if self.files.get(name) == path:
            return
        if name in self.files:  # Another file has this name already.
            name = str(path)
        self.files[name] = path
        if path.suffix != ".py":
            return
        source = path.read_bytes()
        if path.is_relative_to(_built_in_folder()):  # Parsing a whole file is slow, and these have a known layout.
            source = b"\n".join(_IMPORT_STATEMENT.findall(source))
        for level, dotted in _imports(source):
            if level:
                self._add_along(path.parents[level - 1], dotted.split("."), root)
            else:
                self.add_module(dotted)

    def add_loaded(self, folder: Path) -> None:
        """Add the modules that have been imported from a folder, which finds those that no import statement shows."""
        for module in list(sys.modules.values()):
            file = own_file(module, folder)
            if file and file.suffix == ".py" and file not in self.files.values():
                self.add_file(file, folder)

    def _add_along(self, folder: Path, names: list[str], root: Path) -> None:
        """Add each package and module that importing a dotted name from the folder would run."""
        for name in names:
            if not folder.is_dir():
                return
            compiled = (folder / f"{name}{suffix}" for suffix in EXTENSION_SUFFIXES)
            for path in (folder / name / "__init__.py", folder / f"{name}.py", *compiled):
                if path.is_file() and path not in self.files.values():
                    self.add_file(path, root)
            folder /= name


@cache
def _built_in_folder() -> Path:
    return Path(importlib.import_module(BUILT_IN_PACKAGE).__path__[0])


@lru_cache(maxsize=1024)
def _imports(source: bytes) -> tuple[tuple[int, str], ...]:
    """Return the dotted name of everything that the source imports, each after its number of leading dots.

    Classifiers share files, so this is cached. The key is the source itself, so that an edit is always seen.
    """
    try:
        tree = ast.parse(source)
    except SyntaxError:  # Importing the file will report it.
        return ()
    found = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            found += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            found += [(node.level, prefix + alias.name.replace("*", "__init__")) for alias in node.names]
    return tuple(found)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Walk a syntax tree without entering expressions, which are most of a file and hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


def is_installed(path: str | Path) -> bool:
    """Return whether a file lies among the installed packages."""
    return not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts)


def is_library(module_name: str, file: str | None) -> bool:
    """Return whether a module belongs to an installed package, to tbench or to Python, and so not to the user."""
    top = module_name.partition(".")[0]
    return (file is not None and is_installed(file)) or top == "tbench" or top in sys.stdlib_module_names


def own_file(module: ModuleType, folder: Path) -> Path | None:
    """Return the file of a loaded module, if it is the user's and lies in the folder."""
    attributes = getattr(module, "__dict__", {})  # Asking a lazy module for an attribute would import it.
    file = str(attributes.get("__file__"))
    is_own = Path(file).is_relative_to(folder) and not is_library(str(attributes.get("__name__")), file)
    return Path(file) if is_own else None


@cache
def library_version(name: str) -> str:
    """Return the installed version of the library that is imported under this name."""
    if name == "tbench":
        return VERSION
    try:
        return metadata.version(_DISTRIBUTIONS.get(name, name))
    except metadata.PackageNotFoundError:  # Its distribution has another name, which is slow to find.
        return ", ".join(sorted({metadata.version(each) for each in _packages_distributions().get(name, [])}))


_packages_distributions = cache(metadata.packages_distributions)


class DataFiles:
    """The files that a plugin lists in `depends_on`, whether on its module, its function or any of its parts.

    Attributes:
        checksums: For each listed file or folder, the checksums of its files. They are named only by their place inside
            a listed folder, so that a copy on another machine has the same key.
        portable: The files that would be found under the same relative name on another machine, by that name.
        paths: The absolute path of every file.
    """

    def __init__(self, plugin: Plugin) -> None:
        self.checksums: list[dict[str, str]] = []
        self.portable: dict[str, Path] = {}
        self.paths: set[Path] = set()
        self._plugin_folder = plugin.reference.path.parent if plugin.reference.path else None
        function = plugin.target if inspect.isfunction(plugin.target) else None
        for owner in (plugin.module, function, *estimators.parts(plugin.example)):
            for path in _depends_on(owner):
                self._add(path)

    def _add(self, declared: Path) -> None:
        # A plugin may open a relative path from the working folder or from its own, so both count.
        roots = [root for root in (self._plugin_folder, Path.cwd()) if root]
        locations = [path for path in dict.fromkeys(root / declared for root in roots) if path.exists()]
        if not locations:
            raise ContractError(f"depends_on lists {declared}, and there is no such file or folder")
        for location in locations:
            files = {file.relative_to(location): file for file in _files_under(location)}
            self.checksums.append({inner.as_posix(): _file_checksum(file) for inner, file in files.items()})
            self.paths.update(file.resolve() for file in files.values())
            if name := self._portable_name(declared):
                self.portable |= {(name / inner).as_posix(): file for inner, file in files.items()}

    def _portable_name(self, declared: Path) -> Path | None:
        if self._plugin_folder and declared.is_relative_to(self._plugin_folder):
            declared = declared.relative_to(self._plugin_folder)
        return None if declared.is_absolute() or ".." in declared.parts else declared


def _depends_on(owner: Any) -> list[Path]:
    """Return the paths in an object's `depends_on`, which is a path, several paths, or a method that returns them."""
    # A property that raises AttributeError must not pass for one that is absent.
    given = owner.depends_on if hasattr(type(owner), "depends_on") else getattr(owner, "depends_on", None)
    if callable(given):
        given = given()
    if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
        given = [given]
    paths = [path for path in given if path is not None]
    for path in paths:
        if not isinstance(path, str | os.PathLike) or path == "":
            raise ContractError(f"depends_on must list files or folders, not {path!r:.60}")
    if isinstance(given, set):
        paths.sort(key=str)
    return [Path(path).expanduser() for path in paths]


def _files_under(location: Path) -> Iterator[Path]:
    if location.is_file():
        yield location
    for folder, subfolders, names in os.walk(location, followlinks=True):
        subfolders[:] = [name for name in subfolders if name not in _IGNORED_FOLDERS]
        yield from (path for name in names if (path := Path(folder, name)).is_file())


def _file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def record_files_read(folders: Sequence[Path]) -> Iterator[set[Path]]:
    """Collect the data files in these folders that are read within the block. The set is filled when the block ends.

    It leaves out files that were also written, and it can't see those that compiled code opens.
    """
    opened: list[tuple[Any, int]] = []
    is_recording = True

    def record(event: str, arguments: tuple[Any, ...]) -> None:
        if is_recording and event == "open" and not isinstance(arguments[0], int):
            opened.append((arguments[0], arguments[2]))

    found: set[Path] = set()
    sys.addaudithook(record)  # A hook can't be removed, so it is switched off afterwards.
    try:
        yield found
    finally:
        is_recording = False
    paths = [(Path(os.fsdecode(name)).resolve(), flags) for name, flags in opened]
    written = {path for path, flags in paths if flags & (os.O_WRONLY | os.O_RDWR)}
    found.update(path for path, _ in paths if path not in written and _is_data_file(path, folders))


def _is_data_file(path: Path, folders: Sequence[Path]) -> bool:
    """Return whether a file lies in one of the folders, and is not code, installed or hidden."""
    if path.suffix in _CODE_SUFFIXES or is_installed(path) or not path.is_file():
        return False
    relative = (path.relative_to(folder) for folder in folders if path.is_relative_to(folder))
    return any(not _is_hidden(each) for each in relative)


def _is_hidden(path: Path) -> bool:
    return any(part.startswith(".") for part in path.parts)
