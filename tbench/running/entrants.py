"""A classifier as it enters a run: identified, and with the values that it is to be tuned over."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tbench.errors import TbenchError, suggest
from tbench.hashing import digest
from tbench.model import ClassifierId, storable
from tbench.plugins.identity import About, Identity
from tbench.plugins.parameters import parse_value, spell
from tbench.plugins.registry import Reference
from tbench.privacy import hide_in_name, hide_parameter
from tbench.running.calls import Failure
from tbench.running.local import LocalExecutor
from tbench.terminal import notify

CANDIDATE_LIMIT = 1000
Tuning = Mapping[str, Sequence[Any]]


class Entrant(Struct, frozen=True, eq=False):
    """`name` is as the user typed it. If the classifier can't be loaded, `identity` says why.

    `tuning` holds the values to choose among, which `id` lacks if they are secrets.
    """

    name: str
    id: ClassifierId
    reference: Reference
    identity: Identity | Failure
    tuning: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def about(self) -> About:
        return About(self.name) if isinstance(self.identity, Failure) else replace(self.identity.about, name=self.name)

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


def enter(reference: Reference, local: LocalExecutor, alias: str | None = None) -> Entrant:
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
    return Entrant(alias or reference.name, classifier, reference, identity)


def with_tuning(entrants: Sequence[Entrant], tuning: Tuning, local: LocalExecutor) -> list[Entrant]:
    """Tune each classifier over those of the parameters that it has."""
    loaded = [each.identity for each in entrants if isinstance(each.identity, Identity)]
    known = sorted({key for identity in loaded for key in identity.accepts})
    for key in tuning:
        if key not in known and len(loaded) == len(entrants):
            raise TbenchError(f"--tune: none of these classifiers has the parameter '{key}'. {suggest(key, known)}")
    return [_tuned(entrant, tuning, local) for entrant in entrants]


def _tuned(entrant: Entrant, tuning: Tuning, local: LocalExecutor) -> Entrant:
    identity = entrant.identity
    keys = [key for key in sorted(tuning) if isinstance(identity, Failure) or key in identity.accepts]
    if fixed := [key for key in keys if key in entrant.reference.parameters]:
        raise TbenchError(f"{entrant.name} fixes '{fixed[0]}', so --tune can't choose it. Give it in one place.")
    grid = tuple((key, tuple(dict.fromkeys(map(spell, tuning[key])))) for key in keys)
    hidden = tuple((key, tuple(hide_parameter(key, value) for value in values)) for key, values in grid)
    entrant = replace(entrant, id=replace(entrant.id, tuning=hidden), tuning=grid)
    if not grid or isinstance(identity, Failure):
        return entrant
    if len(candidates := entrant.candidates) > CANDIDATE_LIMIT:
        raise TbenchError(f"--tune gives {len(candidates):,} combinations, over the limit of {CANDIDATE_LIMIT:,}.")
    # This refuses a bad value before any work, and a value may name a file whose contents belong in the key.
    codes, files = {identity.code}, dict(identity.files)
    for values in candidates:
        candidate = local.identify(entrant.with_values(values))
        if isinstance(candidate, Failure):
            return replace(entrant, identity=candidate)
        codes.add(candidate.code)
        files |= candidate.files
    return replace(entrant, identity=replace(identity, code=digest(sorted(codes)), files=files))
