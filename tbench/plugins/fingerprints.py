"""Identify a classifier: describe it for the reader of a report, and digest all that could change its predictions.

The digest enters the key of a stored result, so it decides whether a run may reuse that result.
"""

import inspect
import re
import sys
import textwrap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from msgspec import Struct

from tbench.hashing import checksum, digest
from tbench.model import ClassifierInfo
from tbench.paths import short_path
from tbench.plugins import estimators
from tbench.plugins.dependencies import DataFiles, SourceFiles, is_library
from tbench.plugins.loading import Plugin
from tbench.plugins.registry import Reference, spell
from tbench.privacy import hide_parameter, marks_of_environment

_LONGEST_VALUE = 300  # A parameter's value is cut to this many characters for display.

# A vectorizer notes the address of its stop words, which differs in each process.
_IGNORED_ATTRIBUTES = ("_stop_words_id",)


class Identity(Struct, frozen=True):
    """What a run needs to know about a classifier. It holds none of the plugin's objects, so a worker can send it back.

    Attributes:
        info: The description that is stored with each result.
        docstring: The whole docstring of the classifier's class or function.
        code: A digest of its source files, the files in `depends_on`, and a live object's state. It does not cover
            `changed`, which enters a result's key separately.
        libraries: The installed packages that it imports, whose versions also enter the key.
        files: The source and data files that a cluster's worker needs, by relative name.
        reusable: Whether `code` is sure to be complete, so that a stored result can be served.
        changed: The given parameters that differ from their defaults, with each value as `spell` writes it.
        parameter_names: The parameters that can be set or tuned.
        notices: What the user should be told before it runs.
        isolated: Whether it needs a worker process of its own although it is built in.
    """

    info: ClassifierInfo
    docstring: str
    code: str
    libraries: tuple[str, ...]
    files: dict[str, Path]
    reusable: bool
    changed: tuple[tuple[str, str], ...]
    parameter_names: frozenset[str]
    notices: tuple[str, ...]
    isolated: bool


def identify(reference: Reference) -> Identity:
    """Load a classifier and return its identity. This runs the plugin's code, but fits nothing."""
    plugin = Plugin(reference)
    example = plugin.example
    documented = plugin.target if inspect.isfunction(plugin.target) else type(example)
    docstring = inspect.cleandoc(documented.__doc__ or "")
    citation = getattr(example, "citation", "")

    # These three attributes are no part of the contract, so on a user's classifier they may mean anything.
    built_in = example if reference.built_in else None
    version = getattr(built_in, "version", None)
    isolated = getattr(built_in, "isolated", False)
    resolved = getattr(built_in, "resolved_parameters", {})  # For example, the commit that a model's branch is at.

    data = DataFiles(plugin)
    info = ClassifierInfo(
        name=reference.name,
        description=docstring.partition("\n")[0],
        parameters={key: _format_value(key, value) for key, value in (plugin.parameters | resolved).items()},
        dummy=getattr(example, "dummy", False) is True,
        citation=citation if isinstance(citation, str) else "",
        version=version,
        data=digest(data.checksums) if data.checksums else None,
    )
    sources = SourceFiles(own_package=(reference.module or "").partition(".")[0])
    state, reusable = _live_state(plugin, sources) if plugin.module is None else _imported_state(plugin, sources)
    source_checksums = {name: checksum(path.read_bytes()) for name, path in sources.files.items()}
    return Identity(
        info=info,
        docstring=docstring,
        code=digest(state, source_checksums, data.checksums, resolved),
        libraries=tuple(sorted(sources.libraries)),
        files=data.portable | sources.files,
        reusable=reusable,
        changed=_changed_parameters(plugin),
        parameter_names=plugin.parameter_names,
        notices=tuple(f"{reference.name}: {notice}" for notice in estimators.notices_about_groups(example)),
        isolated=isolated,
    )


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
    # Nor does it show the parameters that it takes from the environment. A built-in takes none, and a variable that
    # happens to equal one of its defaults must not change its key.
    not_given = [value for key, value in plugin.parameters.items() if key not in reference.parameters]
    marks = [] if reference.built_in else marks_of_environment(" ".join(map(estimators.full_repr, not_given)))
    return [reference.attribute, models, *marks], hasher.is_complete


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

    def hash(self, value: Any) -> str:
        """Return a text that stands for the value, and is the same in every process."""
        if value is None or isinstance(value, int | float | complex | str):
            return ascii(value)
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
            return self.hash(value.__wrapped__)
        # Anything else is taken apart as pickle would. The fourth and fifth parts are iterators over its items.
        reduced = value.__reduce_ex__(4)
        if isinstance(reduced, str):
            return self.hash(reduced)
        return self.hash((*reduced[:3], *(list(items or ()) for items in reduced[3:5])))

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


def _names_in(code: CodeType) -> list[str]:
    """Return the global and attribute names that a function uses, with those of the functions inside it."""
    names = list(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names += _names_in(constant)
    return names
