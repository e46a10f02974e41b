"""Turn what the user asked for into a plan: a list of trials, whose classifiers are identified and ready to run."""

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

Tuning = Mapping[str, Sequence[Any]]
"""The values to try for each parameter, like the `param_grid` of a grid search."""

CANDIDATE_LIMIT = 1000
_QUOTED_OR_CHARACTER = re.compile(r"""'[^']*'|"[^"]*"|.""", re.DOTALL)


class ClassifierSpec(Struct, frozen=True, eq=False):
    """A classifier as it enters a run.

    Attributes:
        name: The name to show, which is its alias or else what the user typed.
        id: What names it in a trial, and so in a stored result. Secrets are hidden there.
        reference: Where to load it from.
        identity: What was learnt by loading it, or why it can't be loaded.
        tuning: Each tuned parameter with its values, as `spell` writes them. Secrets are not hidden here.
    """

    name: str
    id: ClassifierId
    reference: Reference
    identity: Identity | Failure
    tuning: tuple[tuple[str, tuple[str, ...]], ...] = ()

    @property
    def info(self) -> ClassifierInfo:
        """The description to store. A classifier that can't be loaded has only its name."""
        if isinstance(self.identity, Failure):
            return ClassifierInfo(self.name)
        return replace(self.identity.info, name=self.name)

    @property
    def code(self) -> str:
        """A digest of the classifier's code, or of the reason why it can't be loaded."""
        if isinstance(self.identity, Failure):
            return digest(storable(self.identity.reason))
        return self.identity.code

    @property
    def takes_task(self) -> bool:
        """Whether the classifier is told the task."""
        return isinstance(self.identity, Identity) and self.identity.takes_task

    @property
    def candidates(self) -> list[dict[str, Any]]:
        """Every combination of the tuned values, in the order given. The list is empty if nothing is tuned."""
        choices = [[(key, parse_value(value)) for value in values] for key, values in self.tuning]
        return [dict(combination) for combination in product(*choices)] if choices else []

    def with_values(self, values: dict[str, Any]) -> Reference:
        """Return a reference to the classifier with these further parameters."""
        return replace(self.reference, parameters=self.reference.parameters | values)


class PlannedTrial(Struct, frozen=True):
    """A trial, with its problem's entry and its classifier. Its setting is as asked for, until the problem is read."""

    trial: Trial
    entry: Entry
    spec: ClassifierSpec


def make_plan(
    entries: Sequence[Entry], settings: Sequence[Setting], seeds: Sequence[int], specs: Sequence[ClassifierSpec]
) -> list[PlannedTrial]:
    """Return a trial for each combination. They go problem by problem, so that only one need be in memory."""
    return [
        PlannedTrial(Trial(entry.id, setting, spec.id, seed, entry.task_file if spec.takes_task else None), entry, spec)
        for entry, asked in product(entries, settings)
        for setting, seed, spec in product(entry.settings(asked), seeds, specs)
    ]


def classifier_spec(reference: Reference, local: LocalExecutor, alias: str | None = None) -> ClassifierSpec:
    """Load and identify a classifier. If it can't be loaded, the spec holds the failure, and so will its trials."""
    identity = local.identify(reference)
    if isinstance(identity, Failure):
        parameters = tuple((key, spell(value)) for key, value in sorted(reference.parameters.items()))
    else:
        parameters = identity.changed
        for notice in identity.notices:
            notify(notice)
    alias = alias and hide_in_name(alias)
    classifier_id = ClassifierId(
        name=reference.base_name,
        origin="plugin" if reference.live is None else "live",
        path=storable(reference.path) if reference.path else None,
        alias=alias,
        parameters=tuple((key, hide_parameter(key, value)) for key, value in parameters),
    )
    return ClassifierSpec(alias or reference.name, classifier_id, reference, identity)


def with_tuning(
    specs: Sequence[ClassifierSpec], tuning: Tuning, local: LocalExecutor, metric: str | None = None
) -> list[ClassifierSpec]:
    """Set each classifier to be tuned over those of the parameters that it has. Raise an error if none has one."""
    identities = [spec.identity for spec in specs if isinstance(spec.identity, Identity)]
    if len(identities) == len(specs):  # A classifier that can't be loaded might have any parameter.
        known = sorted({key for identity in identities for key in identity.parameter_names})
        for key in tuning:
            if key not in known:
                raise TbenchError(f"--tune: none of these classifiers has the parameter '{key}'. {suggest(key, known)}")
    return [_with_grid(spec, tuning, local, metric) for spec in specs]


def _with_grid(spec: ClassifierSpec, tuning: Tuning, local: LocalExecutor, metric: str | None) -> ClassifierSpec:
    identity = spec.identity
    keys = [key for key in sorted(tuning) if isinstance(identity, Failure) or key in identity.parameter_names]
    if fixed := [key for key in keys if key in spec.reference.parameters]:
        raise TbenchError(f"{spec.name} fixes '{fixed[0]}', so --tune can't choose it. Give it in one place.")
    grid = tuple((key, tuple(dict.fromkeys(map(spell, tuning[key])))) for key in keys)
    hidden = tuple((key, tuple(hide_parameter(key, value) for value in values)) for key, values in grid)
    spec = replace(spec, id=replace(spec.id, tuning=hidden, tuning_metric=metric if grid else None), tuning=grid)
    if not grid or isinstance(identity, Failure):
        return spec
    return replace(spec, identity=_identify_candidates(spec, identity, local))


def _identify_candidates(spec: ClassifierSpec, identity: Identity, local: LocalExecutor) -> Identity | Failure:
    """Load the classifier with each candidate's values, and return an identity that covers them all.

    This refuses a bad value before any work. A value may also name a file, whose contents belong in the key.
    """
    candidates = spec.candidates
    if len(candidates) > CANDIDATE_LIMIT:
        raise TbenchError(f"--tune gives {len(candidates):,} combinations, over the limit of {CANDIDATE_LIMIT:,}.")
    every = [identity]
    for values in candidates:
        candidate = local.identify(spec.with_values(values))
        if isinstance(candidate, Failure):
            return candidate
        every.append(candidate)
    data = sorted({each.info.data for each in every if each.info.data})
    templates = tuple(dict.fromkeys(template for each in every[1:] for template in each.info.templates))
    # A built-in works out some parameters from others, so one that is not tuned may still differ among the candidates.
    shown = [each.info.parameters for each in every[1:]]
    parameters = identity.info.parameters | {
        key: " or ".join(dict.fromkeys(each[key] for each in shown if key in each))
        for key in dict.fromkeys(key for each in shown for key in each)
        if key not in candidates[0] and spec.reference.built_in
    }
    info = replace(identity.info, parameters=parameters, data=digest(data) if data else None, templates=templates)
    return replace(
        identity,
        info=replace(info, zero_shot=False),  # Tuning uses labels.
        code=digest(sorted({each.code for each in every})),
        state=digest([each.state for each in every]) if any(each.state for each in every) else None,
        sources=tuple(sorted({source for each in every for source in each.sources})),
        reads=tuple(sorted({read for each in every for read in each.reads})),
        files={name: path for each in every for name, path in each.files.items()},
        reusable=all(each.reusable for each in every),
        takes_task=any(each.takes_task for each in every),
        is_batched=any(each.is_batched for each in every),
        destination=" and ".join(dict.fromkeys(each.destination for each in every if each.destination)),
    )


def parse_tuning(given: str | Iterable[str] | Mapping[str, Iterable[Any]] | None) -> dict[str, list[Any]]:
    """Return the values to try for each parameter, from a dict or from texts like `c=0.1,1` and `range=(1,1),(1,2)`."""
    if isinstance(given, Mapping):
        pairs = [(key, _as_list(values)) for key, values in given.items()]
    else:
        texts = [given] if isinstance(given, str) else given or ()
        pairs = [_parse_choices(text) for text in texts]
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


def _as_list(values: Any) -> list[Any]:
    if isinstance(values, str):
        return _parse_choices(f"key={values}")[1]
    return list(values) if isinstance(values, Iterable) else [values]


def _parse_choices(text: str) -> tuple[str, list[Any]]:
    """Parse `key=a,b,c`. A comma within quotes or brackets belongs to its value."""
    key, _, rest = (part.strip() for part in text.partition("="))
    values, depth = [""], 0
    for token in _QUOTED_OR_CHARACTER.findall(rest):
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += token
    remember({key: values})  # If the values are secrets, the message below must hide them.
    if not key.isidentifier() or not all(map(str.strip, values)):
        raise TbenchError(f"--tune takes KEY=V1,V2, such as c=0.1,1,10, and not '{hide(text)}'.")
    return key, [parse_value(value.strip()) for value in values]
