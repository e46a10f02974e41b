"""Which of the user's own files a plugin's code reaches, and which libraries.

The files that a classifier says it reads, in `depends_on`.

Notice the data files that a plugin reads, for `check` to compare with its `depends_on`.

Describe a live classifier so fully that an equal description means equal behaviour.

Its source files are not enough: it has parameters, and its code in memory may be older than the files.

What a classifier is, for the reader of a table and for the key of a stored result.
"""

import ast
import hashlib
import importlib.util
import inspect
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import metadata, resources
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from msgspec import Struct

from tbench.hashing import checksum, digest
from tbench.model import ClassifierInfo
from tbench.paths import short_path
from tbench.plugins import estimators
from tbench.plugins.contract import ContractError
from tbench.plugins.estimators import notices
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference, printed_whole, spell, whole_if_possible
from tbench.privacy import hide_parameter, marks_of_environment
from tbench.version import VERSION

_BUILT_INS = "tbench.classifiers"
_DISTRIBUTIONS = {"sklearn": "scikit-learn"}


def is_library(module_name: str, file: str | None) -> bool:
    top = module_name.partition(".")[0]
    installed = file is not None and not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return installed or top == "tbench" or top in sys.stdlib_module_names


def own_file(module: ModuleType, folder: Path) -> Path | None:
    """The file of a loaded module, if it is the user's and lies in the folder."""
    attributes = getattr(module, "__dict__", {})  # Asking a lazy module for an attribute would import it.
    file = str(attributes.get("__file__"))
    is_own = Path(file).is_relative_to(folder) and not is_library(str(attributes.get("__name__")), file)
    return Path(file) if is_own else None


class Dependencies:
    """Found by reading import statements, so that an import inside a method counts before it has run.

    `files` maps each file's path, as seen from the import path, to where it is.
    """

    def __init__(self, own_package: str | None = None) -> None:
        self.files: dict[str, Path] = {}
        self.libraries: set[str] = set()
        self._own_package = own_package

    def add_module(self, dotted: str) -> None:
        top, *rest = dotted.split(".")
        if f"{dotted}.".startswith(f"{_BUILT_INS}."):
            folder = Path(str(resources.files(_BUILT_INS)))
            self._walk(folder, rest[1:], folder.parent)
        elif top == "__main__":
            self.add_file(Path(str(sys.modules[top].__file__)))
        elif top not in sys.stdlib_module_names and (spec := importlib.util.find_spec(top)):
            places = list(spec.submodule_search_locations or [str(spec.origin)])
            if is_library(top, places[0]) and top != self._own_package:
                self.libraries.add(top)
            else:
                for place in map(Path, places):
                    self._walk(place.parent, [top, *rest], place.parent)

    def add_loaded(self, modules: Iterable[ModuleType], folder: Path) -> None:
        """Those that were imported from the folder in a way that no import statement shows."""
        for module in modules:
            file = own_file(module, folder)
            if file and file.suffix == ".py" and file not in self.files.values():
                self.add_file(file, folder)

    def add_file(self, path: Path, root: Path | None = None) -> None:
        root = root if root and path.is_relative_to(root) else path.parent
        name = path.relative_to(root).as_posix()
        if self.files.get(name) == path:
            return
        self.files[name if name not in self.files else str(path)] = path
        for level, dotted in _imports(path) if path.suffix == ".py" else ():
            if level:
                self._walk(path.parents[level - 1], dotted.split("."), root)
            else:
                self.add_module(dotted)

    def _walk(self, folder: Path, parts: list[str], root: Path) -> None:
        for part in parts:
            if not folder.is_dir():
                return
            compiled = (folder / f"{part}{suffix}" for suffix in EXTENSION_SUFFIXES)
            for path in (folder / part / "__init__.py", folder / f"{part}.py", *compiled):
                if path.is_file() and path not in self.files.values():
                    self.add_file(path, root)
            folder /= part


def _imports(path: Path) -> Iterator[tuple[int, str]]:
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # Importing it will say so.
        return
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name.replace("*", "__init__")) for alias in node.names)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Expressions are most of a file, and hold no import."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


@cache
def library_version(name: str) -> str:
    if name == "tbench":
        return VERSION
    try:
        return metadata.version(_DISTRIBUTIONS.get(name, name))
    except metadata.PackageNotFoundError:  # Its distribution has another name, which is slow to find.
        return ", ".join(sorted({metadata.version(each) for each in _distributions().get(name, [])}))


_distributions = cache(metadata.packages_distributions)


_PASSED_OVER = ("__pycache__", ".git")


class DataFiles:
    """`checksums` hold no path but those inside a folder, so that a copy on another machine has the same key.

    `portable` maps a name to each file that would be found under that name on another machine.
    """

    def __init__(self, plugin: Plugin) -> None:
        self.checksums: list[dict[str, str]] = []
        self.portable: dict[str, Path] = {}
        self.paths: set[Path] = set()
        self._plugin_folder = plugin.reference.path.parent if plugin.reference.path else None
        function = plugin.target if inspect.isfunction(plugin.target) else None
        for owner in (plugin.module, function, *estimators.parts(plugin.example)):
            for path in _declared(owner):
                self._add(path)

    def _add(self, declared: Path) -> None:
        # A plugin may open a relative path from the working folder or from its own, so both count.
        roots = [root for root in (self._plugin_folder, Path.cwd()) if root]
        places = [place for place in dict.fromkeys(root / declared for root in roots) if place.exists()]
        if not places:
            raise ContractError(f"depends_on lists {declared}, and there is no such file or folder")
        for place in places:
            files = {file.relative_to(place): file for file in _files(place)}
            self.checksums.append({inner.as_posix(): _checksum(file) for inner, file in files.items()})
            self.paths.update(file.resolve() for file in files.values())
            if name := self._portable_name(declared):
                self.portable |= {(name / inner).as_posix(): file for inner, file in files.items()}

    def _portable_name(self, declared: Path) -> Path | None:
        if self._plugin_folder and declared.is_relative_to(self._plugin_folder):
            declared = declared.relative_to(self._plugin_folder)
        return None if declared.is_absolute() or ".." in declared.parts else declared


def _declared(part: Any) -> list[Path]:
    # A property that raises AttributeError must not pass for one that is absent.
    given = part.depends_on if hasattr(type(part), "depends_on") else getattr(part, "depends_on", None)
    if callable(given):
        given = given()
    if isinstance(given, str | os.PathLike) or not isinstance(given, Iterable):
        given = [given]
    paths = [path for path in given if path is not None]
    for path in paths:
        if not isinstance(path, str | os.PathLike) or path == "":
            raise ContractError(f"depends_on must list files or folders, not {path!r:.60}")
    return [Path(path).expanduser() for path in (sorted(paths, key=str) if isinstance(given, set) else paths)]


def _files(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for folder, folders, names in os.walk(place, followlinks=True):
        folders[:] = [name for name in folders if name not in _PASSED_OVER]
        yield from (path for name in names if (path := Path(folder, name)).is_file())


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


_CODE = (".py", ".pyc", ".so")


@contextmanager
def data_read_within(folders: Sequence[Path]) -> Iterator[set[Path]]:
    """The set is filled on leaving. It lacks files that were also written, and those that compiled code opened."""
    opened: list[tuple[Any, int]] = []
    watching = True

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if watching and event == "open" and not isinstance(arguments[0], int):
            opened.append((arguments[0], arguments[2]))

    found: set[Path] = set()
    sys.addaudithook(note)  # A hook can't be removed, so it is switched off.
    try:
        yield found
    finally:
        watching = False
    paths = [(Path(os.fsdecode(name)).resolve(), flags) for name, flags in opened]
    written = {path for path, flags in paths if flags & (os.O_WRONLY | os.O_RDWR)}
    found.update(path for path, _ in paths if path not in written and _is_data(path, folders))


def _is_data(path: Path, folders: Sequence[Path]) -> bool:
    if path.suffix in _CODE or is_library("", str(path)) or not path.is_file():
        return False
    inner = (path.relative_to(folder) for folder in folders if path.is_relative_to(folder))
    return any(not any(part.startswith(".") for part in each.parts) for each in inner)


# A vectorizer notes the address of its stop words, which is another in each process.
_INCIDENTAL = ("_stop_words_id",)


class LiveState:
    """`is_complete` turns false at the first thing that has no source file or can't be described."""

    def __init__(self, dependencies: Dependencies) -> None:
        self.is_complete = True
        self._dependencies = dependencies
        self._described: dict[int, tuple[object, str]] = {}
        self._depth = 0
        self._modules: dict[str, bool] = {}

    def describe(self, value: Any) -> str:
        if value is None or isinstance(value, int | float | complex | str):
            return ascii(value)
        if id(value) not in self._described:
            # The value is kept, so that no other gets its id. Until it is described, what it holds refers to its depth.
            self._described[id(value)] = value, f"enclosing {self._depth}"
            self._described[id(value)] = value, self._digest(value)
        return self._described[id(value)][1]

    def _digest(self, value: Any) -> str:
        self._depth += 1
        try:
            return digest(self._composite(value))
        except Exception:  # It is then run afresh, which is always safe.
            self.is_complete = False
            return type(value).__qualname__
        finally:
            self._depth -= 1

    def _composite(self, value: Any) -> Any:
        if isinstance(value, bytes):
            return checksum(value)
        if type(value) in (list, tuple):
            return [type(value).__name__, *map(self.describe, value)]
        if type(value) is dict:
            return [self.describe(pair) for pair in value.items() if pair[0] not in _INCIDENTAL]
        if isinstance(value, set | frozenset):
            return sorted(map(self.describe, value))
        if isinstance(value, re.Pattern):
            return self.describe((value.pattern, value.flags))
        if isinstance(value, CodeType):
            return self.describe((value.co_code, value.co_consts, value.co_names))
        if isinstance(value, staticmethod | classmethod | property):
            return self.describe(value.fget if isinstance(value, property) else value.__func__)
        if isinstance(value, ModuleType):
            self._is_own(value.__name__)
            return value.__name__
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if type(value).__module__.startswith("scipy.stats") and hasattr(value, "dist"):
            # A search draws from it with its own seed, but it also holds a generator that differs in each process.
            return self.describe((type(value.dist), value.args, value.kwds))
        if hasattr(type(value), "cache_info"):  # A cached function would be reduced to its name.
            return self.describe(value.__wrapped__)
        reduced = value.__reduce_ex__(4)
        return self.describe(reduced if isinstance(reduced, str) else (*reduced[:3], *map(_listed, reduced[3:5])))

    def _definition(self, value: type | FunctionType) -> Any:
        name = f"{value.__module__}.{value.__qualname__}"
        if not self._is_own(value.__module__) and "<" not in value.__qualname__:
            return name
        if isinstance(value, type):
            members = {
                key: member
                for key, member in vars(value).items()
                if inspect.isfunction(member) or not key.startswith(("__", "_abc_"))
            }
            return [name, self.describe((value.__bases__, members))]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        used = {key: value.__globals__[key] for key in _names(value.__code__) if key in value.__globals__}
        return [name, self.describe((value.__code__, value.__defaults__, value.__kwdefaults__, enclosed, used))]

    def _is_own(self, module_name: str) -> bool:
        if module_name not in self._modules:
            file = getattr(sys.modules.get(module_name), "__file__", None)
            own = self._modules[module_name] = not is_library(module_name, file)
            if own and not (file and Path(file).is_file()):
                self.is_complete = False
            elif not (own and Path(str(file)) in self._dependencies.files.values()):
                self._dependencies.add_module(module_name)
        return self._modules[module_name]


def _names(code: CodeType) -> list[str]:
    inner = (name for constant in code.co_consts if isinstance(constant, CodeType) for name in _names(constant))
    return [*code.co_names, *inner]


def _listed(items: Any) -> list[Any]:
    return list(items or ())


_LONGEST_VALUE = 300


class Identity(Struct, frozen=True):
    """
    code: a digest of the source, the files in `depends_on` and a live object's state, but not of `changed`.
    reusable: whether `code` is sure to cover all of those, so that a stored result can be served.
    changed: the given parameters that differ from the defaults, each in its one spelling.
    accepts: the parameters that can be set.
    isolated: whether it needs a worker process although it is built in.
    files: what a cluster's worker needs, by relative name.
    """

    info: ClassifierInfo
    docstring: str
    code: str
    libraries: tuple[str, ...]
    files: dict[str, Path]
    reusable: bool = True
    changed: tuple[tuple[str, str], ...] = ()
    accepts: frozenset[str] = frozenset()
    notices: tuple[str, ...] = ()
    isolated: bool = False


def identify(reference: Reference) -> Identity:
    plugin = Plugin(reference)
    example = plugin.example
    documented = plugin.target if inspect.isfunction(plugin.target) else type(example)
    docstring = inspect.cleandoc(documented.__doc__ or "")
    # A built-in may say what a parameter stands for today, such as the commit of a model's branch.
    resolved = getattr(example, "resolved_parameters", {}) if reference.built_in else {}
    data = DataFiles(plugin)
    info = ClassifierInfo(
        name=reference.name,
        description=docstring.partition("\n")[0],
        parameters={key: _printed(key, value) for key, value in (plugin.parameters | resolved).items()},
        dummy=getattr(example, "dummy", False) is True,
        citation=citation if isinstance(citation := getattr(example, "citation", ""), str) else "",
        version=getattr(example, "version", None) if reference.built_in else None,
        data=digest(data.checksums) if data.checksums else None,
    )
    dependencies = Dependencies(own_package=(reference.module or "").partition(".")[0])
    state, reusable = (
        _live_state(plugin, dependencies) if plugin.module is None else _stored_state(plugin, dependencies)
    )
    sources = {name: checksum(path.read_bytes()) for name, path in dependencies.files.items()}
    return Identity(
        info=info,
        docstring=docstring,
        code=digest(state, sources, data.checksums, resolved),
        libraries=tuple(sorted(dependencies.libraries)),
        files=data.portable | dependencies.files,
        reusable=reusable,
        changed=_changed(plugin),
        accepts=plugin.accepts,
        notices=tuple(f"{reference.name}: {notice}" for notice in notices(example)),
        isolated=reference.built_in and getattr(example, "isolated", False),
    )


def _printed(key: str, value: Any) -> str:
    """Print it on one line, without secrets or folders, and cut short if it is something like a vocabulary."""
    if isinstance(value, str) and len(value) < 10 * _LONGEST_VALUE:
        return short_path(hide_parameter(key, repr(value)))
    return textwrap.shorten(short_path(hide_parameter(key, printed_whole(value))), _LONGEST_VALUE, placeholder=" ...")


def _changed(plugin: Plugin) -> tuple[tuple[str, str], ...]:
    def spelt(value: Any) -> str:
        return spell(whole_if_possible(value) if plugin.reference.built_in else value)

    defaults = plugin.defaults if plugin.reference.parameters else {}
    given = {key: spelt(value) for key, value in sorted(plugin.reference.parameters.items())}
    return tuple((key, value) for key, value in given.items() if key not in defaults or value != spelt(defaults[key]))


def _stored_state(plugin: Plugin, dependencies: Dependencies) -> tuple[object, bool]:
    reference = plugin.reference
    if reference.path:
        dependencies.add_file(reference.path)
        dependencies.add_loaded(list(sys.modules.values()), reference.path.parent)
    else:
        dependencies.add_module(str(reference.module))
    if not dependencies.files:
        return _live_state(plugin, dependencies)[0], False
    # The source doesn't show what a fitted model that it loads has learnt.
    frozen = LiveState(dependencies)
    models = [frozen.describe(part) for part in estimators.parts(plugin.example, False) if estimators.is_frozen(part)]
    # Nor does it show the parameters that it takes from the environment.
    own = [value for key, value in plugin.parameters.items() if not (reference.built_in or key in reference.parameters)]
    marks = marks_of_environment(" ".join(map(printed_whole, own)))
    return [reference.attribute, models, *marks], frozen.is_complete


def _live_state(plugin: Plugin, dependencies: Dependencies) -> tuple[object, bool]:
    """A copy is described, since that is what runs: it lacks what an earlier fit learnt, unless that is frozen."""
    state = LiveState(dependencies)
    description = state.describe(plugin.target if plugin.is_factory else estimators.fresh_copy(plugin.target))
    return description, state.is_complete
