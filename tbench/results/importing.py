"""Read a file of predictions that were made elsewhere, match its rows to a problem's test cases, and store the result.

A row finds its case by the id that `tbench export` gave it. Only if the user says that the file is `as_published` may
it rely on the order of the source's test set, and on the source's codes for the classes.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.data.layouts.cells import CellTable, Row, read_table_text
from tbench.data.layouts.delimited import HEADER_WITHIN, delimited_table
from tbench.data.layouts.formats import json_tables, read_tables
from tbench.data.layouts.workbooks import WORKBOOK_SUFFIXES
from tbench.errors import TbenchError, counted, first_few, suggest
from tbench.model import ClassifierId, ClassifierInfo, ReadOptions, Setting, Trial, storable
from tbench.model_selection.dataset import Dataset, ListedCase, in_order_of_result
from tbench.model_selection.prepare import prepare
from tbench.naming import in_nfc
from tbench.output import check_replaceable
from tbench.results.export import cases_with_ids
from tbench.results.migrations import UnreadableResultError, decode_result
from tbench.results.record import Result, make_record, make_result
from tbench.results.store import ResultsFolder
from tbench.terminal import notify, one_line
from tbench.version import VERSION

_HEADINGS = ("predicted", "prediction", "predictions")
_NO_ANSWER = ("", "null", "none")
_EMPTIED = ("", "null", "none", "na", "nan", "#name?")  # What R, pandas and spreadsheets write for a cell they lost.
_SHORTEST_CUT = 255  # Spreadsheets cut a cell at 255 characters or, more often, at 32,767.


def imported_result(
    name: str, entry: Entry, setting: Setting, seed: int, path: Path, as_published: bool, sheet: str | None = None
) -> Result:
    """Read a file of predictions for a problem's test cases, and return them as the result of `name`."""
    if not name.strip() or name == "all" or name != storable(name):
        raise TbenchError(f"'{name}' can't name a column. Choose another name.")
    dataset = Dataset(prepare(entry, DownloadCache(), setting), seed)
    has_fixed_split = dataset.design.splitter.uses_given_split
    if as_published and not has_fixed_split:
        raise TbenchError(
            f"--as-published follows a source's own test set, but {dataset.info.name} is tested on works that tbench "
            "draws. Leave it out, and give each row the id from `tbench export`."
        )
    cases = cases_with_ids(dataset)
    table = _read_table(path, sheet, dataset)
    by_id = _cases_by_id(table, cases)
    if as_published and not by_id:
        matched = _match_by_order(table, cases)
    elif table.has("id"):
        matched = _match_by_id(table, cases, by_id or {str(case.id): case for case in cases})
    else:
        raise TbenchError(
            f"{path}: its rows have no id. Give a table with the columns id and predicted, and take the ids from "
            "`tbench export`."
            + " If the file follows the source's own test set line by line, add --as-published."
            * has_fixed_split
        )

    written = table.column(_heading(table))
    labels = _Labels(dataset, written, as_published)
    _check_agreement(table, matched, labels)
    rows = zip(table.rows, matched, written, strict=True)
    predicted = {case.id: labels.meant_by(label, table.where(row)) for row, case, label in rows if case}
    in_order = [predicted[case.id] for case in in_order_of_result(cases)]
    trial = Trial(entry.id, setting, ClassifierId(name, "imported"), seed)
    record = make_record(trial, dataset, ClassifierInfo(name, "Predictions that were made elsewhere."), None)
    return make_result(record, dataset, in_order, scores=None, versions={"tbench": VERSION})


def store_imported(result: Result, folder: ResultsFolder, source: Path, overwrite: bool) -> None:
    """Store the result. Earlier predictions can't be made again, so only `overwrite` lets others take their place.

    A run's result of the same name has another file and another column, so neither displaces the other.
    """
    places = folder.paths_for(result)
    # A file's name ends in a digest of the trial, which changes when the texts are moved.
    versions = places[0].name.rsplit(".", 2)[0]
    stored = {path: _stored(path) for path in sorted(places[0].parent.glob(f"{versions}.*.json"))}
    twins = {
        path: each
        for path, each in stored.items()
        if each and (each.trial.setting, each.trial.seed) == (result.trial.setting, result.trial.seed)
    }
    newest = sorted(twins, key=lambda path: twins[path].created)[-1:]
    displaced = list(dict.fromkeys([*places, *newest]))
    check_replaceable(
        displaced,
        precious=[path for path in displaced if path not in twins or twins[path].cases != result.cases],
        reason=f"that holds other predictions by '{result.classifier.name}', which tbench can't make again",
        inputs=[source],
        overwrite=overwrite,
    )
    folder.save(result)


def _stored(path: Path) -> Result | None:
    try:
        return decode_result(path.read_bytes())
    except (OSError, UnreadableResultError):
        return None


# The file


def _read_table(path: Path, sheet: str | None, dataset: Dataset) -> CellTable:
    """Return the file as a table. A file with a label on each line is a table of one column."""
    if path.suffix.lower() in (*WORKBOOK_SUFFIXES, ".parquet"):
        return next(iter(read_tables(path, ReadOptions(sheet=sheet), _HEADINGS[:1]).values()))
    text = read_table_text(path, None)
    if text.lstrip().startswith(("{", "[")):
        return next(iter(json_tables(text, path).values()))
    for line in text.lower().split("\n", HEADER_WITHIN)[:HEADER_WITHIN]:
        cells = [cell.strip(' "') for cell in re.split(r"[\t;|,]", line)]
        if len(cells) > 1 and (names := [name for name in (*_HEADINGS, "id") if name in cells]):
            return delimited_table(text, path, names=names)

    rows = [Row(number, (line.strip(),)) for number, line in enumerate(text.rstrip().split("\n"), 1)]
    first = rows[0].cells[0].strip('"')
    if first.lower() in (*_HEADINGS, "label") and first not in dataset.classes:
        del rows[0]
    if len(rows) != len(dataset.tested):  # An empty line is no answer only if the count needs it to be.
        rows = [row for row in rows if row.cells[0]]
    return CellTable(str(path), "a label a line", _HEADINGS[:1], rows)


def _heading(table: CellTable) -> str:
    """Return the name of the column of predictions."""
    if found := next(filter(table.has, _HEADINGS), None):
        return found
    raise TbenchError(f"{table.origin}: call the column of predictions 'predicted'. {table.listing()}")


def _as_saved(cell: str) -> str:
    """Return what stays the same when a spreadsheet or pandas takes a cell for a number, as with 07, 7 and 7.0."""
    number = re.fullmatch(r"\+?(-?)0*(\d+)(?:[.,]0+)?", cell)
    return number[1] + number[2] if number else cell


# From rows to cases


def _cases_by_id(table: CellTable, cases: list[ListedCase]) -> dict[str, ListedCase]:
    """Return the cases by the kind of id that the table uses, or none if its ids are not tbench's.

    Release 0.2.0 knew every case by its number. Those ids are taken if they are exactly the numbers of the test cases.
    """
    written = set(map(_as_saved, table.column("id"))) if table.has("id") else set()
    by_id = {str(case.id): case for case in cases}
    if not written.isdisjoint(by_id):
        return by_id
    by_number = {str(number): case for number, case in enumerate(cases, 1)}
    if written != {number for number, case in by_number.items() if case.fold is not None}:
        return {}
    notify(f"{table.origin}: its ids are read as the numbers that `export` gave the cases up to tbench 0.2.0.")
    return by_number


def _match_by_id(table: CellTable, cases: list[ListedCase], by_id: dict[str, ListedCase]) -> list[ListedCase | None]:
    """Return each row's test case. A row may also hold a training case, with no prediction, and then has None."""
    matched: list[ListedCase | None] = []
    places: dict[int, str] = {}
    for row, written, label in zip(table.rows, table.column("id"), table.column(_heading(table)), strict=True):
        place, case = table.where(row), by_id.get(_as_saved(written))
        if case is None:
            raise TbenchError(
                f"{place}: the id '{written[:60]}' is unknown. Use the ids from `tbench export`, and give `import` the "
                "same seed and settings."
            )
        if case.fold is None and label.lower() not in _EMPTIED:
            raise TbenchError(
                f"{place}: the id '{written}' is a {case.split or 'training'} case, which is not tested. "
                "Remove the row, or leave its prediction empty."
            )
        if case.id in places:
            raise TbenchError(f"{place}: the id {written} is repeated from {places[case.id]}.")
        places[case.id] = place
        matched.append(None if case.fold is None else case)
    if missing := [str(case.id) for case in cases if case.fold is not None and case.id not in places]:
        raise TbenchError(
            f"{table.origin}: there is no row for {counted(len(missing), 'test case')}. The missing ids are "
            f"{first_few(missing)}. For no answer, give the id and leave its prediction empty."
        )
    return matched


def _match_by_order(table: CellTable, cases: list[ListedCase]) -> list[ListedCase | None]:
    """Return the test cases in the source's order, if the table has a row for each and has not been sorted anew."""
    tested = [case for case in cases if case.fold is not None]
    if len(table.rows) != len(tested):
        where = table.where(table.rows[: len(tested) + 1][-1]) if table.rows else table.origin
        raise TbenchError(
            f"{where}: there are {counted(len(table.rows), 'label')} for {counted(len(tested), 'test case')}. "
            "--as-published needs a line for each, with null for no answer."
        )
    for heading in filter(table.has, ("id", "idx", "index")):
        numbers = [int(cell) for cell in map(_as_saved, table.column(heading)) if re.fullmatch(r"\d{1,18}", cell)]
        if numbers and numbers != sorted(numbers) == list(range(min(numbers), min(numbers) + len(tested))):
            raise TbenchError(
                f"{table.origin}: '{heading}' numbers the rows in another order than the file's. --as-published needs "
                "the source's order, so sort the rows, or remove that column if they are in order."
            )
    return list(tested)


def _check_agreement(table: CellTable, matched: list[ListedCase | None], labels: "_Labels") -> None:
    """Raise an error at the first row whose text, work, label or fold is not that of its case."""
    agrees: dict[str, Callable[[str, str], bool]] = {
        "text": _is_same_text,
        "work": lambda cell, work: _as_saved(in_nfc(cell)) == _as_saved(work.strip()),
        "label": labels.can_mean,
        "fold": lambda cell, fold: _as_saved(cell) == fold,
    }
    columns = {field: table.column(field) for field in agrees if table.has(field)}
    for index, (row, case) in enumerate(zip(table.rows, matched, strict=True)):
        for field, cells in columns.items():
            cell = cells[index]
            if case and cell.lower() not in _EMPTIED and not agrees[field](cell, str(getattr(case, field))):
                raise TbenchError(
                    f"{table.where(row)}: the {field} '{one_line(cell)[:60]}' is not that of the case {case.id}. "
                    "The rows may be out of step with their cases, or `export` had another seed or other settings."
                )


def _is_same_text(cell: str, text: str) -> bool:
    """Spreadsheets change white space, drop control characters and a leading apostrophe, and cut long texts short."""
    given, own = (
        _as_saved(re.sub(r"[\s\x00-\x1f]+", "", in_nfc(each)).casefold().lstrip("'")) for each in (cell, text)
    )
    return given == own or (len(cell) >= _SHORTEST_CUT and own.startswith(given))


# From labels to classes


class _Labels:
    """Finds the class that a label means.

    A label is a class's name, in any letter case, and may be written `__label__name` as fastText does. In a file that
    is as published it may also be the source's code, which Hugging Face's models write as `LABEL_1`.
    """

    def __init__(self, dataset: Dataset, written: Sequence[str], as_published: bool) -> None:
        self._classes = dataset.classes
        self._has_fixed_split = dataset.design.splitter.uses_given_split
        exact = {label: label for label in self._classes}
        loose = [_as_saved(label).casefold() for label in self._classes]
        self._names = {key: label for key, label in zip(loose, self._classes, strict=True) if loose.count(key) == 1}
        self._names |= exact
        codes = dataset.design.problem.codes or {label: label for label in self._classes if label.isdecimal()}
        self._codes = {code: label for code, label in codes.items() if label in exact}
        self._codes |= {f"label_{code}": label for code, label in self._codes.items()}
        if not as_published:
            self._allowed = self._names
        elif all(_look_up(label, self._codes) or label.lower() in _NO_ANSWER for label in set(written)):
            self._allowed = self._codes  # A code may be another class's name, as where 0 stands for one star.
        else:
            self._allowed = self._codes | self._names

    def can_mean(self, written: str, label: str) -> bool:
        """Return whether a cell gives this class, by its name or its code."""
        return label in (_look_up(written, self._names), _look_up(written, self._codes))

    def meant_by(self, written: str, place: str) -> str | None:
        """Return the class that is predicted, or None for no answer. Raise an error if the label is not allowed."""
        if (label := _look_up(written, self._allowed)) or written.strip('"').lower() in _NO_ANSWER:
            return label
        nearest = suggest(written, self._classes)
        hint = f"{nearest} " if nearest.endswith("?") else ""
        if self._has_fixed_split and (coded := _look_up(written, self._codes)):
            hint = f"If it is the source's own code, which stands for '{coded}', add --as-published. "
        raise TbenchError(
            f"{place}: unknown label '{written[:60]}'. {hint}The labels are: {first_few(self._classes, 200)}."
        )


def _look_up(written: str, spellings: dict[str, str]) -> str | None:
    written = in_nfc(written)
    unquoted = written.removeprefix('"').removesuffix('"')
    fasttext = re.fullmatch(r"__label__(.+?)(?: [01](?:\.\d+)?(?:e-\d+)?)?", unquoted)  # A probability may follow.
    forms = [written, unquoted, *([unquoted.removeprefix("__label__"), fasttext[1]] if fasttext else [])]
    forms += [_as_saved(form).casefold() for form in forms]
    return next((spellings[form] for form in forms if form in spellings), None)
