"""Read what `--tune` is given.

A classifier as it enters a run: identified, and with the values that it is to be tuned over.

A run is first a list of trials.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.data.catalogue import Entry
from tbench.errors import TbenchError, suggest
from tbench.hashing import digest
from tbench.model import ClassifierId, ClassifierInfo, Setting, Trial, storable
from tbench.plugins.fingerprints import Identity
from tbench.plugins.registry import Reference, parse_value, spell
from tbench.privacy import hide, hide_in_name, hide_parameter, remember
from tbench.runner.calls import Failure
from tbench.runner.executors import LocalExecutor
from tbench.terminal import notify

_PART = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)


def parse_tuning(given: str | Iterable[str] | Mapping[str, Iterable[Any]] | None) -> dict[str, list[Any]]:
    """Each parameter with its values, from a dict or from texts such as `c=0.1,1` and `ngram_range=(1,1),(1,2)`."""
    if isinstance(given, Mapping):
        pairs = [(key, _listed(values)) for key, values in given.items()]
    else:
        pairs = [_parse(text) for text in ([given] if isinstance(given, str) else given or ())]
    tuning: dict[str, list[Any]] = {}
    for key, values in pairs:
        if key in tuning:
            raise TbenchError(f"--tune gives '{key}' twice. Give all its values together, as {key}=A,B.")
        if not values:
            raise TbenchError(f"--tune gives no values for '{key}'.")
        for value in values:
            # A value is stored as it is spelt, and the classifier gets what is read back from that.
            if isinstance(parse_value(spell(value)), str) and not isinstance(value, str):
                raise TbenchError(f"tune: the values of '{key}' must be numbers, text, or tuples or lists of those.")
        tuning[key] = values
    return tuning


def _listed(values: Any) -> list[Any]:
    if isinstance(values, str):
        return _parse(f"key={values}")[1]
    return list(values) if isinstance(values, Iterable) else [values]


def _parse(text: str) -> tuple[str, list[Any]]:
    key, _, rest = (part.strip() for part in text.partition("="))
    values, depth = [""], 0
    for part in _PART.findall(rest):  # A comma within quotes or brackets belongs to its value.
        depth += (part in tuple("([{")) - (part in tuple(")]}"))
        if part == "," and not depth:
            values.append("")
        else:
            values[-1] += part
    remember({key: values})
    if not key.isidentifier() or not all(map(str.strip, values)):
        raise TbenchError(f"--tune takes KEY=V1,V2, such as c=0.1,1,10, and not '{hide(text)}'.")
    return key, [parse_value(value.strip()) for value in values]


CANDIDATE_LIMIT = 1000
Tuning = Mapping[str, Sequence[Any]]


class ClassifierSpec(Struct, frozen=True, eq=False):
    """`name` is as the user typed it. If the classifier can't be loaded, `identity` says why.

    `tuning` holds the values to choose among, which `id` lacks if they are secrets.
    """

    name: str
    id: ClassifierId
    reference: Reference
    identity: Identity | Failure
    tuning: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def info(self) -> ClassifierInfo:
        return (
            ClassifierInfo(self.name)
            if isinstance(self.identity, Failure)
            else replace(self.identity.info, name=self.name)
        )

    @property
    def code(self) -> str:
        identity = self.identity
        return digest(storable(identity.reason)) if isinstance(identity, Failure) else identity.code

    @property
    def candidates(self) -> list[dict[str, Any]]:
        """Each combination of the tuned values, in the order given."""
        choices = [[(key, parse_value(value)) for value in values] for key, values in self.tuning]
        return [dict(combination) for combination in product(*choices)] if choices else []

    def with_values(self, values: dict[str, Any]) -> Reference:
        return replace(self.reference, parameters=self.reference.parameters | values)


def classifier_spec(reference: Reference, local: LocalExecutor, alias: str | None = None) -> ClassifierSpec:
    identity = local.identify(reference)
    if isinstance(identity, Failure):
        parameters = tuple((key, spell(value)) for key, value in sorted(reference.parameters.items()))
    else:
        parameters = identity.changed
        for notice in identity.notices:
            notify(notice)
    alias = alias and hide_in_name(alias)
    parameters = tuple((key, hide_parameter(key, value)) for key, value in parameters)
    origin = "plugin" if reference.live is None else "live"
    path = reference.path and storable(reference.path)
    classifier = ClassifierId(reference.base_name, origin, path, alias, parameters)  # type: ignore[arg-type]
    return ClassifierSpec(alias or reference.name, classifier, reference, identity)


def with_tuning(specs: Sequence[ClassifierSpec], tuning: Tuning, local: LocalExecutor) -> list[ClassifierSpec]:
    """Tune each classifier over those of the parameters that it has."""
    loaded = [each.identity for each in specs if isinstance(each.identity, Identity)]
    known = sorted({key for identity in loaded for key in identity.accepts})
    for key in tuning:
        if key not in known and len(loaded) == len(specs):
            raise TbenchError(f"--tune: none of these classifiers has the parameter '{key}'. {suggest(key, known)}")
    return [_tuned(spec, tuning, local) for spec in specs]


def _tuned(spec: ClassifierSpec, tuning: Tuning, local: LocalExecutor) -> ClassifierSpec:
    identity = spec.identity
    keys = [key for key in sorted(tuning) if isinstance(identity, Failure) or key in identity.accepts]
    if fixed := [key for key in keys if key in spec.reference.parameters]:
        raise TbenchError(f"{spec.name} fixes '{fixed[0]}', so --tune can't choose it. Give it in one place.")
    grid = tuple((key, tuple(dict.fromkeys(map(spell, tuning[key])))) for key in keys)
    hidden = tuple((key, tuple(hide_parameter(key, value) for value in values)) for key, values in grid)
    spec = replace(spec, id=replace(spec.id, tuning=hidden), tuning=grid)
    if not grid or isinstance(identity, Failure):
        return spec
    if len(candidates := spec.candidates) > CANDIDATE_LIMIT:
        raise TbenchError(f"--tune gives {len(candidates):,} combinations, over the limit of {CANDIDATE_LIMIT:,}.")
    # This refuses a bad value before any work, and a value may name a file whose contents belong in the key.
    codes, data, files = {identity.code}, {identity.info.data}, dict(identity.files)
    for values in candidates:
        candidate = local.identify(spec.with_values(values))
        if isinstance(candidate, Failure):
            return replace(spec, identity=candidate)
        codes.add(candidate.code)
        data.add(candidate.info.data)
        files |= candidate.files
    info = replace(identity.info, data=digest(sorted(filter(None, data))) if any(data) else None)
    return replace(spec, identity=replace(identity, info=info, code=digest(sorted(codes)), files=files))


class PlannedTrial(Struct, frozen=True):
    """A trial, with the means to carry it out. Its setting is as asked for, until its problem has been read."""

    trial: Trial
    entry: Entry
    spec: ClassifierSpec


def make_plan(
    entries: Sequence[Entry], settings: Sequence[Setting], seeds: Sequence[int], specs: Sequence[ClassifierSpec]
) -> list[PlannedTrial]:
    """Problem by problem, so that only one need be in memory."""
    return [
        PlannedTrial(Trial(entry.id, setting, spec.id, seed), entry, spec)
        for entry, setting, seed, spec in product(entries, settings, seeds, specs)
    ]
