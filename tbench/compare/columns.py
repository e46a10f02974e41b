"""Find the columns that a user means by the names of classifiers, for `-c`, `--focus` and `--rename`.

A classifier may be named as any table shows it, with or without its marks, or as it was given to `run`.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from tbench.compare.grid import Column
from tbench.compare.histories import History, is_elsewhere, make_columns
from tbench.errors import TbenchError, suggest
from tbench.naming import parse_classifier_name, tuning_mark
from tbench.paths import short_path
from tbench.plugins import registry
from tbench.plugins.registry import Reference, parse_value, spell
from tbench.privacy import hide_in_name, hide_parameter
from tbench.results.store import is_shipped


class NoSuchColumnError(TbenchError):
    """Raised when no result is of the classifier that the user named as `given`."""

    def __init__(self, given: str, columns: Iterable[Column]) -> None:
        self.given = given
        names = (column.name for column in columns)
        super().__init__(f"There are no results for the classifier '{hide_in_name(given)}'. {suggest(given, names)}")


def choose_columns(
    histories: Sequence[History], names: Sequence[str], rows: Sequence[History]
) -> tuple[dict[Column, History], frozenset[Column]]:
    """Return the columns to show on these rows, and among them one for each name but `all`.

    They come in the order given, each under the name that was typed. With no names, all are shown. A name that doesn't
    say whether the classifier is tuned brings both its tuned and its untuned results.
    """
    known = dict(zip(make_columns(histories), histories, strict=True))
    if not names:
        return {column: known[column] for column in sorted(known, key=lambda column: column.name)}, frozenset()
    names = [name for given in names for name in registry.split_sweep(given)]
    row_of = {id(record): place for place, history in enumerate(rows) for record in history}
    places = {column: {row_of[id(each)] for each in known[column] if id(each) in row_of} for column in known}
    is_all_a_name = any(column.name == "all" for column in known)
    meanings = {given: _meanings(given, known) for given in names if given != "all" or is_all_a_name}
    closest = {next(iter(found)) for found in meanings.values()}
    chosen: dict[Column, str] = {}
    named = set()
    for given in names:
        if given not in meanings:
            found = [each for built_in in registry.resolve_all([given]) for each in _by_value(built_in, known)[:1]]
            chosen |= {column: column.name for column in found if column not in chosen}
            continue
        first, *others = meanings[given]
        others = [column for column in others if places[column] and column not in closest]
        has_no_own = all(is_shipped(record) for record in known[first] if id(record) in row_of)
        gives_way = has_no_own and any(places[first] <= places[other] for other in others)
        found = others if gives_way else [first, *others]
        chosen |= {column: meanings[given][column] for column in found if column not in chosen}
        named.add(max(found, key=lambda column: len(places[column])))
    if len(set(chosen.values())) < len(chosen):
        chosen = {column: column.name for column in chosen}
    new = {column: replace(column, name=name, info=replace(column.info, name=name)) for column, name in chosen.items()}
    return {new[column]: known[column] for column in chosen}, frozenset(new[column] for column in named)


def find_column(given: str, columns: Sequence[Column]) -> Column:
    """Return the one column that a user means by this name. A name without marks is the untuned one's, if any."""
    first, *others = _meanings(given, {column: [] for column in columns})
    if rivals := [each for each in others if bool(each.classifier.tuning) == bool(first.classifier.tuning)]:
        names = " or ".join(f"'{column.name}'" for column in (first, *rivals))
        raise TbenchError(f"'{hide_in_name(given)}' may mean {names}. Give one of those names.")
    return first


def tuned_versions(column: Column, columns: Iterable[Column]) -> list[Column]:
    """Return the other columns that are of the same classifier, with some of its parameters tuned."""
    untuned = replace(column.classifier, tuning=())
    others = (each for each in columns if each is not column and each.classifier.tuning)
    return [each for each in others if replace(each.classifier, tuning=()) == untuned]


def _meanings(given: str, known: Mapping[Column, History]) -> dict[Column, str]:
    """Return the columns that a name may mean, the closest first, each with the name to show it under."""
    asked = parse_classifier_name(given)

    def has_the_marks(column: Column) -> bool:
        is_tuned_so = asked.tuned_over in (None, tuple(key for key, _ in column.classifier.tuning))
        return is_tuned_so and (column.classifier.is_imported or not asked.is_imported)

    fitting = {column: history for column, history in known.items() if has_the_marks(column)}
    for name, columns in ((given, known), (asked.name, fitting)):
        for spelling in (str, str.casefold):
            if column := next((each for each in columns if spelling(each.name) == spelling(name)), None):
                others = [] if column.classifier.tuning else tuned_versions(column, fitting)
                return {each: each.name for each in (column, *others)}
    with suppress(TbenchError):
        reference = registry.resolve(asked.plain)
        if found := _by_value(reference, fitting):
            found = [found[0], *tuned_versions(found[0], fitting)]
            return {each: short_path(reference.name) + tuning_mark(each.classifier.tuning) for each in found}
    namesakes = [
        column
        for column, history in fitting.items()
        if asked.plain in (column.plain_name, *(record.classifier.name for record in history))
    ]
    if not namesakes:
        raise NoSuchColumnError(given, known)
    return {each: each.name for each in sorted(namesakes, key=lambda column: bool(column.classifier.tuning))}


def _by_value(reference: Reference, known: Mapping[Column, History]) -> list[Column]:
    """Return the columns of this classifier and these parameters, however spelt. Untuned ones come first."""
    given = {key: parse_value(hide_parameter(key, spell(value))) for key, value in reference.parameters.items()}
    found = []
    for column, history in known.items():
        classifier = column.classifier
        changed = {key: parse_value(value) for key, value in classifier.parameters}
        values = {key: parse_value(value) for key, value in column.info.parameters.items()} | changed
        is_same = changed.keys() <= given.keys() and all(values.get(key, ...) == given[key] for key in given)
        paths = {classifier.path, *(record.trial.classifier.path for record in history)}
        is_here = not reference.path or str(reference.path) in paths or not is_elsewhere(classifier.path)
        if classifier.name == reference.base_name and not classifier.alias and is_same and is_here:
            found.append(column)
    return sorted(found, key=lambda column: (bool(column.classifier.tuning), column.classifier.is_imported))
