"""Identify a classifier: describe it for the reader of a report, and digest all that could change its predictions.

The digest enters the key of a stored result, so it decides whether a run may reuse that result.
"""

import inspect
import os
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import listed
from tbench.hashing import checksum, digest
from tbench.model import ClassifierInfo
from tbench.paths import short_path
from tbench.plugins import contract, estimators
from tbench.plugins.dependencies import (
    DataFiles,
    SourceFiles,
    built_in_folder,
    files_in_any_place,
    is_installed,
    is_library,
    library_version,
    package_of,
    read_source,
)
from tbench.plugins.inputs import Input, contents
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference, spell
from tbench.plugins.watching import UserFolders, files_read
from tbench.privacy import hide, hide_parameter, marks_of_environment, marks_of_variables, secret_hider

_LONGEST_VALUE = 300  # A parameter's value is cut to this many characters for display.

# A vectorizer notes the address of its stop words, which differs in each process.
_IGNORED_ATTRIBUTES = ("_stop_words_id",)
_QUOTED_NAME = re.compile(rb"""['"](\w+)(?=['"])""")


class Identity(Struct, frozen=True):
    """What a run needs to know about a classifier. It holds none of the plugin's objects, so a worker can send it back.

    Attributes:
        info: The description that is stored with each result.
        docstring: The whole docstring of the classifier's class or function.
        code: A digest of its source files, the files in `depends_on`, and a live object's state. It does not cover
            `changed`, which enters a result's key separately.
        state: A digest of the object that a user's plugin builds, which its source alone may not decide.
        environment: A digest of the environment variables that its source names, if any is set.
        sources: The user's files that `code` covers.
        named: Those of the `sources` that only a program's arguments name. The program may well write them.
        reads: What it found in the user's files while it was loaded.
        libraries: The installed packages that it imports, whose versions also enter the key.
        versions: Those versions, if it was loaded in a worker. Its import path may reach more than the run's does.
        files: The source and data files that a cluster's worker needs, by relative name.
        reusable: Whether `code` and `state` are sure to be complete, so that a stored result can be served.
        changed: The given parameters that differ from their defaults, with each value as `spell` writes it.
        parameter_names: The parameters that can be set or tuned.
        notices: What the user should be told before it runs.
        isolated: Whether it needs a worker process of its own although it is built in.
        takes_task: Whether its `fit` takes the task, which then enters the key.
        is_batched: Whether it sets `checkpoint_every`.
        destination: Where it sends the texts, or "" if it doesn't say. That enters `state`, and is not stored.
    """

    info: ClassifierInfo
    docstring: str
    code: str
    state: str | None
    environment: str | None
    sources: tuple[Input, ...]
    named: tuple[Input, ...]
    reads: tuple[Input, ...]
    libraries: tuple[str, ...]
    versions: dict[str, str]
    files: dict[str, Path]
    reusable: bool
    changed: tuple[tuple[str, str], ...]
    parameter_names: frozenset[str]
    notices: tuple[str, ...]
    isolated: bool
    takes_task: bool = False
    is_batched: bool = False
    destination: str = ""


def identify(reference: Reference) -> Identity:
    """Load a classifier and return its identity. This runs the plugin's code, but fits nothing."""
    plugin = Plugin(reference)
    example = plugin.example
    documented = plugin.target if inspect.isfunction(plugin.target) else type(example)
    docstring = inspect.cleandoc(documented.__doc__ or "")
    citation = getattr(example, "citation", "")

    # These attributes are no part of the contract, so on a user's classifier they may mean anything.
    built_in = example if reference.built_in else None
    version = getattr(built_in, "version", None)
    isolated = getattr(built_in, "isolated", False)
    declares_all = getattr(built_in, "declares_all_files", True)
    resolved = getattr(built_in, "resolved_parameters", {})  # For example, the commit that a model's branch is at.

    data = DataFiles(plugin)
    info = ClassifierInfo(
        name=reference.name,
        description=_description(plugin, docstring),
        parameters={key: _format_value(key, value) for key, value in (plugin.parameters | resolved).items()},
        dummy=getattr(example, "dummy", False) is True,
        citation=citation if isinstance(citation, str) else "",
        version=version,
        data=digest(data.checksums) if data.checksums else None,
        zero_shot=contract.is_zero_shot(example),
        pretrained=any(getattr(part, "pretrained", False) is True for part in estimators.parts(example)),
        templates=tuple(map(hide, contract.declared_texts(example, "prompt_template"))),
    )
    notices = [*estimators.notices_about_groups(example), *estimators.notices_about_task(example)]
    sources = SourceFiles(own_package=(reference.module or "").partition(".")[0])
    state, reusable = _live_state(plugin, sources) if plugin.module is None else _imported_state(plugin, sources)
    texts = {name: read_source(path) for name, path in sources.files.items()}
    if plugin.module and not built_in:
        source = _source(plugin, plugin.module, sources, state)
        info = replace(info, source=source, package=package_of(reference, plugin.module))
    own = {name: path for name, path in sources.files.items() if not path.is_relative_to(built_in_folder())}
    built, is_complete = _built_state(plugin, own.values()) if plugin.module and not built_in else (None, True)
    destination = " and ".join(contract.declared_texts(example, "sends_texts_to"))
    reads = files_read(reference)
    system_files = [path for path in data.named if not UserFolders(reference).hold(str(path))]  # Such as Rscript.
    return Identity(
        info=info,
        docstring=docstring,
        code=digest(state, {name: checksum(text) for name, text in texts.items()}, data.checksums, resolved),
        state=digest(built, destination) if destination else built,  # Two servers may use one name for two models.
        environment=_environment(texts[name] for name in own) if built else None,
        sources=tuple(contents(path) for path in (*own.values(), *data.locations) if path not in system_files),
        named=tuple(map(contents, data.named)),
        reads=tuple(reads),
        libraries=tuple(sorted(sources.libraries)),
        versions={} if reference.is_trusted else {name: library_version(name) for name in sources.libraries},
        files=_portable(reads, reference) | data.portable | sources.files,
        reusable=reusable and is_complete and declares_all,
        changed=_changed_parameters(plugin),
        parameter_names=plugin.parameter_names,
        notices=tuple(f"{reference.name}: {notice}" for notice in notices),
        isolated=isolated,
        takes_task=bool(estimators.parts_taking_task(example)),
        is_batched=contract.batch_size(example) is not None,
        destination=destination,
    )


def _description(plugin: Plugin, docstring: str) -> str:
    """Return the first paragraph of the docstring that tells what this classifier is.

    The docstring of a wrapper from a library, such as a pipeline, is about any wrapper. The plugin's module then speaks
    for it, or else its parts are named.
    """
    kind, is_object = type(plugin.example), not (inspect.isclass(plugin.target) or inspect.isfunction(plugin.target))
    parts = [type(part).__name__ for part in estimators.parts(plugin.example) if estimators.is_estimator(part)]
    if is_object and len(parts) > 1 and kind.__module__.partition(".")[0] in ("sklearn", "tbench"):
        names = listed(dict.fromkeys(name for name in parts if name != "Pipeline") or ["a pipeline"])
        docstring = inspect.cleandoc((plugin.module and plugin.module.__doc__) or f"A model built from {names}.")
    elif docstring.startswith(f"{kind.__name__}("):  # A dataclass without a docstring is given its signature.
        docstring = ""
    return " ".join(docstring.partition("\n\n")[0].split())


def _source(plugin: Plugin, module: ModuleType, sources: SourceFiles, state: object) -> str | None:
    """Digest an imported plugin as `code` does, but without what differs between a file and an installed copy of it.

    That is the name of its module, the rest of its package, and whether the user named the classifier in it.
    """
    package = (plugin.reference.module or "").partition(".")[0]
    # A package's `__init__.py` may only pass on what one of its modules defines.
    defining = sys.modules.get(getattr(plugin.target, "__module__", ""), module)
    is_definition = inspect.isclass(plugin.target) or inspect.isfunction(plugin.target)
    if hasattr(module, "__path__") and is_definition and defining.__name__.startswith(f"{package}."):
        module = defining if any(value is plugin.target for value in vars(defining).values()) else module
    main = Path(str(getattr(module, "__file__", None)))
    if main not in sources.files.values() or not isinstance(state, list):
        return None
    names = sorted(name for name, value in vars(module).items() if value is plugin.target)
    others = files_in_any_place(main, package, sources.files.values())
    checksums = sorted((path.name, checksum(read_source(path))) for path in others)
    return digest(names or plugin.reference.attribute, checksum(read_source(main)), checksums, state[1:])


def code_of_file(path: Path, attribute: str | None) -> tuple[str | None, list[Path]]:
    """Return the `code` of a plugin's file and its source files, without running it.

    The `code` is None if more than the source may enter it.
    """
    sources, import_path = SourceFiles(), sys.path[:]
    try:
        sys.path += [str(path.parent), str(Path.cwd())]
        sources.add_file(path)
    finally:
        sys.path[:] = import_path
    texts = {name: read_source(file) for name, file in sources.files.items()}
    if any(re.search(rb"depends_on|Frozen|importlib|__import__|sys\.path", text) for text in texts.values()):
        return None, []
    checksums = {name: checksum(text) for name, text in texts.items()}
    return digest([attribute, []], checksums, [], {}), list(sources.files.values())


def _environment(sources: Iterable[bytes]) -> str | None:
    using = (source for source in sources if b"environ" in source or b"getenv" in source)
    marks = marks_of_variables(name.decode() for source in using for name in _QUOTED_NAME.findall(source))
    return digest(marks) if marks else None


def _portable(reads: Iterable[Input], reference: Reference) -> dict[str, Path]:
    """Return the files that were read in the plugin's folder or the working one, by their names from there."""
    paths = [Path(each.path) for each in reads if each.kind == "contents"]
    roots = [Path.cwd(), *([reference.path.parent] if reference.path else [])]
    return {path.relative_to(root).as_posix(): path for root in roots for path in paths if path.is_relative_to(root)}


def _format_value(key: str, value: Any) -> str:
    """Print a value on one line, without secrets or folders, and cut it short if it is something like a vocabulary."""
    if isinstance(value, str) and len(value) < 10 * _LONGEST_VALUE:
        return short_path(hide_parameter(key, repr(value)))
    printed = short_path(hide_parameter(key, estimators.full_repr(value)))
    return textwrap.shorten(printed, _LONGEST_VALUE, placeholder=" ...")


def _changed_parameters(plugin: Plugin) -> tuple[tuple[str, str], ...]:
    reference = plugin.reference
    if not reference.parameters:
        return ()

    def spelling(value: Any) -> str:
        # The built-ins take 1.0 and 1 alike. Other classifiers may not, as with scikit-learn's max_df.
        return spell(_whole_floats_as_ints(value) if reference.built_in else value)

    defaults = plugin.defaults
    given = [(key, spelling(value)) for key, value in sorted(reference.parameters.items())]
    return tuple((key, value) for key, value in given if key not in defaults or value != spelling(defaults[key]))


def _whole_floats_as_ints(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return type(value)(map(_whole_floats_as_ints, value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def _imported_state(plugin: Plugin, sources: SourceFiles) -> tuple[object, bool]:
    """Add an imported plugin's files to `sources`. Return what those files don't show, and whether that is complete."""
    reference = plugin.reference
    if reference.path:
        sources.add_file(reference.path)
        sources.add_loaded(reference.path.parent)
    else:
        sources.add_module(str(reference.module))
    if not sources.files:
        state, _ = _live_state(plugin, sources)
        return state, False
    # The source doesn't show what a fitted model that it loads has learnt.
    hasher = _ObjectHasher(sources)
    parts = estimators.parts(plugin.example, into_frozen=False)
    models = [hasher.hash(part) for part in parts if estimators.is_frozen(part)]
    # A parameter that is hidden as a secret makes another version of the classifier. A built-in takes none from the
    # environment, and a variable that happens to equal one of its defaults must not change its key.
    not_given = [value for key, value in plugin.parameters.items() if key not in reference.parameters]
    marks = [] if reference.built_in else marks_of_environment(" ".join(map(estimators.full_repr, not_given)))
    return [reference.attribute, models, *marks], hasher.is_complete


def _built_state(plugin: Plugin, own_files: Iterable[Path]) -> tuple[str, bool]:
    """Digest the classifier that a plugin builds, with its modules' constants. Also return whether that is complete."""
    files = {str(path) for path in own_files if not is_installed(path)}
    namespaces = (getattr(module, "__dict__", {}) for module in list(sys.modules.values()))
    by_file = {each["__file__"]: _constants(each) for each in namespaces if str(each.get("__file__")) in files}
    hasher = _ParameterHasher(plugin.reference)
    state = digest(hasher.hash(plugin.example), sorted(map(hasher.hash, by_file.values())))
    return state, hasher.is_complete


def _constants(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Return the numbers and strings in a module or a class, any of which may have come from the environment."""

    def is_plain(value: Any) -> bool:
        return all(map(is_plain, value)) if type(value) is tuple else isinstance(value, int | float | str | PurePath)

    return {key: value for key, value in namespace.items() if not key.startswith("__") and is_plain(value)}


def _live_state(plugin: Plugin, sources: SourceFiles) -> tuple[object, bool]:
    """Add a live object's files to `sources`. Return a digest of the object, and whether that is complete.

    The files are not enough, because the object has parameters, and its code in memory may be older than they are. A
    copy is digested, since that is what runs: it lacks what an earlier fit learnt, unless that is frozen.
    """
    hasher = _ObjectHasher(sources)
    state = hasher.hash(plugin.target if plugin.is_factory else estimators.clone(plugin.target))
    return state, hasher.is_complete


class _ObjectHasher:
    """Digests objects in memory, with their code, so fully that equal digests mean equal behaviour.

    The modules that it meets are added to `sources`. `is_complete` turns false at the first object that has no source
    file or can't be digested.
    """

    def __init__(self, sources: SourceFiles) -> None:
        self.is_complete = True
        self._sources = sources
        self._seen: dict[int, tuple[object, str]] = {}  # Each object is kept, so that no other gets its id.
        self._is_own_module: dict[str, bool] = {}
        self._depth = 0
        self._hide_secrets = secret_hider()

    def hash(self, value: Any) -> str:
        """Return a text that stands for the value, and is the same in every process."""
        if value is None or isinstance(value, int | float | complex | str):
            return ascii(self._hide_secrets(value) if isinstance(value, str) else value)
        if id(value) not in self._seen:
            # While a value is being digested, any reference back to it from inside is written as its depth.
            self._seen[id(value)] = value, f"enclosing {self._depth}"
            self._seen[id(value)] = value, self._digest(value)
        return self._seen[id(value)][1]

    def _digest(self, value: Any) -> str:
        self._depth += 1
        try:
            return digest(self._contents(value))
        except Exception:  # The classifier is then run afresh, which is always safe.
            self.is_complete = False
            return type(value).__qualname__
        finally:
            self._depth -= 1

    def _contents(self, value: Any) -> Any:
        """Return what a value consists of, with each of its components hashed."""
        if isinstance(value, bytes):
            return checksum(value)
        if type(value) in (list, tuple):
            return [type(value).__name__, *map(self.hash, value)]
        if type(value) is dict:
            return [self.hash(pair) for pair in value.items() if pair[0] not in _IGNORED_ATTRIBUTES]
        if isinstance(value, set | frozenset):
            return sorted(map(self.hash, value))
        if isinstance(value, re.Pattern):
            return self.hash((value.pattern, value.flags))
        if isinstance(value, CodeType):
            return self.hash((value.co_code, value.co_consts, value.co_names))
        if isinstance(value, staticmethod | classmethod | property):
            return self.hash(value.fget if isinstance(value, property) else value.__func__)
        if isinstance(value, ModuleType):
            self._add_module(value.__name__)
            return value.__name__
        if isinstance(value, type | FunctionType):
            return self._definition(value)
        if type(value).__module__.startswith("scipy.stats") and hasattr(value, "dist"):
            # A search draws from it with its own seed, but it also holds a generator that differs in each process.
            return self.hash((type(value.dist), value.args, value.kwds))
        if hasattr(type(value), "cache_info"):  # A cached function would be reduced to its name.
            return self._cached_function(value)
        # Anything else is taken apart as pickle would. The fourth and fifth parts are iterators over its items.
        reduced = value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return self.hash(reduced)
        return self.hash((*reduced[:3], *(list(items or ()) for items in reduced[3:5])))

    def _cached_function(self, function: Any) -> str:
        if function.cache_info().currsize and self._add_module(function.__module__):
            self.is_complete = False  # What it remembers can't be seen, and may come from a file that has changed.
        return self.hash(function.__wrapped__)

    def _definition(self, value: type | FunctionType) -> Any:
        """Return the name of a class or function, and also its code, unless a library defines it under that name."""
        name = f"{value.__module__}.{value.__qualname__}"
        is_own = self._add_module(value.__module__)
        is_local_or_lambda = "<" in value.__qualname__
        if not (is_own or is_local_or_lambda):
            return name
        if isinstance(value, type):
            members = {
                key: member
                for key, member in vars(value).items()
                if inspect.isfunction(member) or not key.startswith(("__", "_abc_"))
            }
            return [name, self.hash((value.__bases__, members))]
        closure = [cell.cell_contents for cell in value.__closure__ or ()]
        used_globals = {key: value.__globals__[key] for key in _names_in(value.__code__) if key in value.__globals__}
        return [name, self.hash((value.__code__, value.__defaults__, value.__kwdefaults__, closure, used_globals))]

    def _add_module(self, name: str) -> bool:
        """Add a module to the sources, and return whether it is the user's own."""
        if name not in self._is_own_module:
            file = getattr(sys.modules.get(name), "__file__", None)
            is_own = self._is_own_module[name] = not is_library(name, file)
            if is_own and not (file and Path(file).is_file()):
                self.is_complete = False
            elif not (is_own and Path(str(file)) in self._sources.files.values()):
                self._sources.add_module(name)
        return self._is_own_module[name]


class _ParameterHasher(_ObjectHasher):
    """Digests an object whose source is digested separately, so that the digest is the same in any folder."""

    def __init__(self, reference: Reference) -> None:
        super().__init__(SourceFiles())
        self._folders = sorted(UserFolders(reference).own, key=len, reverse=True)

    def hash(self, value: Any) -> str:
        if isinstance(value, str | PurePath):
            text = str(value)
            folder = next((each for each in self._folders if (text + os.sep).startswith(each + os.sep)), "")
            value = text.removeprefix(folder)
        return super().hash(value)

    def _definition(self, value: type | FunctionType) -> Any:
        if isinstance(value, type):
            classes = (each for each in value.__mro__ if _is_own(each.__module__))
            return [value.__qualname__, self.hash([_constants(vars(each)) for each in classes])]
        closure = [cell.cell_contents for cell in value.__closure__ or ()] if _is_own(value.__module__) else []
        return [value.__qualname__, self.hash(closure)]

    def _cached_function(self, function: Any) -> str:
        return self.hash(function.__wrapped__)

    def _add_module(self, name: str) -> bool:
        return False


def _is_own(module: str) -> bool:
    return not is_library(module, getattr(sys.modules.get(module), "__file__", None))


def _names_in(code: CodeType) -> list[str]:
    """Return the global and attribute names that a function uses, with those of the functions inside it."""
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names_in(constant)
    return names
