"""Find what a classifier depends on: its source files, the libraries that they import, and its data files."""

import ast
import importlib.util
import inspect
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import ModuleType
from typing import Any

from tbench.hashing import plain_source
from tbench.model import Package
from tbench.plugins import estimators
from tbench.plugins.contract import ContractError
from tbench.plugins.inputs import checksums_under, files_under
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import BUILT_IN_PACKAGE, Reference
from tbench.version import VERSION

_DISTRIBUTIONS = {"bs4": "beautifulsoup4", "sklearn": "scikit-learn"}
_IMPORT_STATEMENT = re.compile(rb"\n *((?:from [\w.]+ )?import (?:\([^)]*\)|[\w., ]+(?=\r?\n| #)))")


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
            folder = built_in_folder()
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
        if path.is_relative_to(built_in_folder()):  # Parsing a whole file is slow, and these have a known layout.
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


def read_source(path: Path) -> bytes:
    """Return a module's file as it enters a digest. Python's line ends make no difference to that."""
    return plain_source(path.read_bytes()) if path.suffix == ".py" else path.read_bytes()


def files_in_any_place(main: Path, package: str, every: Iterable[Path]) -> list[Path]:
    """Return those of a plugin's source files that it has both as a file and inside a `package`, apart from `main`.

    If it imports nothing from its package, the rest of that is left out. An `__init__.py` without code always is.
    """
    if package and not any(level or name.partition(".")[0] == package for level, name in _imports(main.read_bytes())):
        alone = SourceFiles()
        alone.add_file(main)
        every = alone.files.values()
    return [path for path in every if path != main and (path.name != "__init__.py" or _has_code(path))]


def _has_code(path: Path) -> bool:
    """Return whether a file holds more than a docstring and its `__version__`."""
    try:
        statements = [ast.unparse(each) for each in ast.parse(path.read_bytes()).body]
    except SyntaxError:
        return True
    return not all(re.fullmatch(r"""(__version__ = )?('[^']*'|"[^"]*")""", each) for each in statements)


def package_of(reference: Reference, module: ModuleType) -> Package | None:
    """Return the installed package from which a user's plugin came, if it came from one."""
    file = getattr(module, "__file__", None)
    if reference.package or reference.built_in or not reference.module or not file or not is_installed(file):
        return reference.package
    names = set(_packages_distributions().get(reference.module.partition(".")[0], []))
    if len(names) != 1 or "tbench" in names:
        return None
    return Package(name := names.pop(), metadata.version(name))


@cache
def built_in_folder() -> Path:
    """Return the folder that holds the built-in classifiers."""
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
    """Return whether a file belongs to an installed package, in whichever folder of the import path that lies."""
    if not {"site-packages", "dist-packages"}.isdisjoint(Path(path).parts):
        return True
    file = Path(path).absolute()
    roots = (root for entry in sys.path if (root := Path(entry).absolute()) in file.parents)
    return any(file.parts[len(root.parts)] in _installed_names(root) for root in roots)


_names_by_folder: dict[Path, set[str]] = {}
_names_lock = threading.RLock()


def _installed_names(folder: Path) -> set[str]:
    """Return the names of the files and folders that an installer put in a folder, as its metadata there lists them.

    An editable install lists only its link to the user's code. The .egg-info that it leaves beside that code has no
    version in its name, unlike an installed one.
    """
    with _names_lock:
        if folder not in _names_by_folder:
            # This is stored first, because reading the metadata may be watched, and the watcher asks again.
            names = _names_by_folder[folder] = set()
            with suppress(OSError, ValueError):
                for info in (*folder.glob("*.dist-info"), *folder.glob("*-[0-9]*.egg-info")):
                    distribution = metadata.Distribution.at(info)
                    if record := distribution.read_text("RECORD"):
                        names.update(re.findall(r'^"?([^/,"\n]+)', record, re.MULTILINE))
                    else:
                        modules = (distribution.read_text("top_level.txt") or "").split()
                        names.update(modules, (f"{module}.py" for module in modules))
            names.discard("__pycache__")
        return _names_by_folder[folder]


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
        locations: The absolute path of each listed file or folder.
        named: Those of the locations that only a program's arguments name. The program may well write them.
    """

    def __init__(self, plugin: Plugin) -> None:
        self.checksums: list[dict[str, str]] = []
        self.portable: dict[str, Path] = {}
        self.locations: list[Path] = []
        self._plugin_folder = plugin.reference.path.parent if plugin.reference.path else None
        function = plugin.target if inspect.isfunction(plugin.target) else None
        for owner in (plugin.module, function, *estimators.parts(plugin.example)):
            for path in _depends_on(owner):
                self._add(path)
        declared = len(self.locations)
        for name in getattr(plugin.example, "named_files", ()) if plugin.reference.built_in else ():
            self._add(Path(name))
        self.named = self.locations[declared:]

    def _add(self, declared: Path) -> None:
        # A plugin may open a relative path from the working folder or from its own, so both count.
        roots = [root for root in (self._plugin_folder, Path.cwd()) if root]
        locations = [path for path in dict.fromkeys(root / declared for root in roots) if path.exists()]
        if not locations:
            raise ContractError(f"depends_on lists {declared}, and there is no such file or folder")
        for location in locations:
            self.checksums.append(checksums_under(location))
            self.locations.append(Path(os.path.normpath(location)))
            if name := self._portable_name(declared):
                self.portable |= {
                    (name / each.relative_to(location)).as_posix(): each for each in files_under(location)
                }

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
