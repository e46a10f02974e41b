"""Make rows and columns of histories, under names that tell them apart."""

from collections.abc import Sequence

from msgspec.structs import replace

from tbench import catalogue
from tbench.comparison.grid import Column, Row
from tbench.comparison.selection.histories import History, texts_path
from tbench.model import Card
from tbench.naming import path_endings, telling_marks
from tbench.privacy import short_paths
from tbench.results.record import FORMAT, Record


def make_rows(histories: Sequence[History]) -> list[Row]:
    newest = [history[-1] for history in histories]
    paths = [next(filter(None, map(texts_path, reversed(history))), None) for history in histories]
    endings = path_endings([(record.problem.name, path) for record, path in zip(newest, paths, strict=True)])
    facts = [[ending, each.trial.problem.reading.columns or ""] for each, ending in zip(newest, endings, strict=True)]
    marks = telling_marks([record.problem.full_name for record in newest], facts)
    rows = []
    for record, ending, own_marks in zip(newest, endings, marks, strict=True):
        card, problem = _current_card(record), record.trial.problem
        texts = f"{card.name} {ending}".strip().casefold()
        task = [*problem.reading.skip_class, problem.reading.columns or ""]
        family = card.family.casefold() or texts
        rows.append(Row(card.marked(*own_marks), " ".join([texts, *task]).strip(), family, record.trial.setting))
    return rows


def make_columns(histories: Sequence[History]) -> list[Column]:
    newest = [history[-1] for history in histories]
    names = short_paths([min((record.classifier.name for record in history), key=len) for history in histories])
    ids = [record.trial.classifier for record in newest]
    endings = path_endings([(name, each.path) for name, each in zip(names, ids, strict=True)])
    grids = short_paths([" ".join(f"{key}={','.join(values)}" for key, values in each.tuning) for each in ids])
    facts = [
        ["imported" if each.is_imported else "", "tuned" if each.tuning else "", ending, grid]
        for each, ending, grid in zip(ids, endings, grids, strict=True)
    ]
    columns = []
    for history, name, marks in zip(histories, names, telling_marks(names, facts), strict=True):
        # A classifier that can't be loaded says nothing of itself.
        described = next((each for each in reversed(history) if each.classifier.description), history[-1])
        shown = f"{name} [{', '.join(marks)}]" if marks else name
        columns.append(Column(shown, replace(described.classifier, name=shown), history[-1].trial.classifier))
    return columns


def _current_card(record: Record) -> Card:
    """A result of format 1 doesn't know its problem's family or cautions."""
    entry = catalogue.built_in().get(record.problem.name.lower()) if record.format < FORMAT else None
    if entry and record.trial.problem.built_in:
        return replace(entry.card, variant=record.problem.variant)
    return record.problem
