"""Group a comparison's problems into families, each of which counts once in mean ranks and tests.

Two problems are related if they are one problem under two settings, if their specs declare one family, or if they share
most of their texts. A family holds all those that are related, directly or through others.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import yaml
from msgspec.structs import replace

from tbench.compare.grid import Row
from tbench.compare.histories import History
from tbench.data import catalogue
from tbench.model import Sketch
from tbench.model_selection.sketch import share_most_texts
from tbench.results.record import Record


def with_families(rows: Sequence[Row], histories: Sequence[History]) -> list[Row]:
    """Return the rows with their families. Each row comes as a family of just its own problem's settings."""
    declared = [_declared_family(history[-1]).casefold() for history in histories]
    own = [name or row.family for name, row in zip(declared, rows, strict=True)]
    names = [{name, row.family} for name, row in zip(own, rows, strict=True)]
    fingerprints = [history[-1].fingerprint for history in histories]
    sketches = list(map(_sketch, histories))

    def are_related(one: int, other: int) -> bool:
        if names[one] & names[other] or fingerprints[one] == fingerprints[other]:
            return True
        first, second = sketches[one], sketches[other]
        return bool(first and second and share_most_texts(first, second))

    first_member = list(range(len(rows)))
    for one, other in combinations(range(len(rows)), 2):
        kept, merged = sorted((first_member[one], first_member[other]))
        if kept != merged and are_related(one, other):
            first_member = [kept if place == merged else place for place in first_member]
    return [replace(row, family=own[place]) for row, place in zip(rows, first_member, strict=True)]


def _sketch(history: History) -> Sketch | None:
    """Return the sketch of the problem's newest texts. Results of earlier releases have none."""
    return next((each.sketch for each in history if each.sketch and each.fingerprint == history[-1].fingerprint), None)


def _declared_family(record: Record) -> str:
    """Return the family that a problem's spec declares. A built-in's is today's, whenever its results were stored."""
    name = record.problem.name.lower()
    if record.trial.problem.built_in and (family := _built_in_family(name)) is not None:
        return family
    return record.problem.family


@cache
def _built_in_family(name: str) -> str | None:
    """Read one key of a built-in spec, since validating the whole of each would make a report slow."""
    entry = catalogue.built_in().get(name)
    if not entry or not entry.path:
        return None
    return str(yaml.load(entry.path.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader)).get("family", ""))
