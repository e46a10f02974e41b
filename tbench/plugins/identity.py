"""What a classifier is, for the reader of a table and for the key of a stored result."""

import inspect
import sys
import textwrap
from pathlib import Path
from typing import Any

from msgspec import Struct

from tbench.hashing import checksum, digest
from tbench.plugins import estimators, inner_folds
from tbench.plugins.data_files import DataFiles
from tbench.plugins.dependencies import Dependencies
from tbench.plugins.live_state import LiveState
from tbench.plugins.loading import Plugin
from tbench.plugins.parameters import printed_whole, spell, whole_if_possible
from tbench.plugins.registry import Reference
from tbench.privacy import hide_parameter, marks_of_environment, short_path

_LONGEST_VALUE = 300


class About(Struct, frozen=True):
    name: str
    description: str = ""
    parameters: dict[str, str] = {}
    dummy: bool = False
    citation: str = ""


class Identity(Struct, frozen=True):
    """
    code: a digest of the source, the files in `depends_on` and a live object's state, but not of `changed`.
    reusable: whether `code` is sure to cover all of those, so that a stored result can be served.
    changed: the given parameters that differ from the defaults, each in its one spelling.
    accepts: the parameters that can be set.
    isolated: whether it needs a worker process although it is built in.
    files: what a cluster's worker needs, by relative name.
    """

    about: About
    manual: str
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
    manual = inspect.cleandoc(documented.__doc__ or "")
    # A built-in may say what a parameter stands for today, such as the commit of a model's branch.
    resolved = getattr(example, "resolved_parameters", {}) if reference.built_in else {}
    about = About(
        name=reference.name,
        description=manual.partition("\n")[0],
        parameters={key: _printed(key, value) for key, value in (plugin.parameters | resolved).items()},
        dummy=getattr(example, "dummy", False) is True,
        citation=citation if isinstance(citation := getattr(example, "citation", ""), str) else "",
    )
    dependencies = Dependencies(own_package=(reference.module or "").partition(".")[0])
    state, reusable = (
        _live_state(plugin, dependencies) if plugin.module is None else _stored_state(plugin, dependencies)
    )
    sources = {name: checksum(path.read_bytes()) for name, path in dependencies.files.items()}
    data = DataFiles(plugin)
    return Identity(
        about=about,
        manual=manual,
        code=digest(state, sources, data.checksums, resolved),
        libraries=tuple(sorted(dependencies.libraries)),
        files=data.portable | dependencies.files,
        reusable=reusable,
        changed=_changed(plugin),
        accepts=plugin.accepts,
        notices=tuple(f"{reference.name}: {notice}" for notice in inner_folds.notices(example)),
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
