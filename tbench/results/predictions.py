"""Join a result's predictions to the texts of its cases, and import predictions that were made elsewhere.

Both refer to a case by the id that `tbench export` gives it.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from tbench.data.catalogue import Entry
from tbench.data.download import DownloadCache
from tbench.data.layouts.delimited import HEADER_WITHIN, delimited_table
from tbench.data.layouts.formats import json_tables
from tbench.errors import TbenchError, counted, first_few, suggest
from tbench.files import read_text
from tbench.model import ClassifierId, ClassifierInfo, Setting, Trial, storable
from tbench.model_selection.dataset import Dataset, ListedCase, in_order_of_result, list_cases
from tbench.model_selection.prepare import prepare
from tbench.output import check_replaceable
from tbench.results.migrations import UnreadableResultError, decode_result
from tbench.results.record import Result, is_on_cases_of, make_record, make_result
from tbench.results.store import ResultsFolder
from tbench.terminal import no_notices
from tbench.version import VERSION


class Prediction(Struct, frozen=True):
    """One test case with its prediction. `margin` is the lead of the best score over the next."""

    id: int
    work: str
    fold: int
    label: str
    predicted: str | None
    correct: bool
    margin: float | None
    text: str


def with_texts(results: Sequence[Result], entry: Entry) -> Iterator[list[Prediction]]:
    """Yield the predictions of each result, with their texts. The results must share a problem and a setting.

    A result holds no text, so the problem is read again. An error is raised if its cases have changed since.
    """
    with no_notices():
        design = prepare(entry, DownloadCache(), results[0].trial.setting)
    for result in results:
        cases = result.cases
        listed = in_order_of_result(list_cases(Dataset(design, result.seed)))
        if not is_on_cases_of(result, design.fingerprint, [c.work for c in listed], [c.fold or 0 for c in listed]):
            raise TbenchError(
                f"{result.problem.full_name} has changed since {result.classifier.name} was run on it, so its texts "
                "are no longer those of the result. Run it again."
            )
        margins: Sequence[float | None] = cases.margin or [None] * len(listed)
        yield [
            Prediction(case.id, case.work, fold, case.label, predicted, predicted == case.label, margin, case.text)
            for case, fold, predicted, margin in zip(listed, cases.fold, cases.predicted, margins, strict=True)
        ]


_COLUMNS = ("id", "predicted")
_NO_ANSWER = ("", "null", "none")


class _WrittenLabel(Struct, frozen=True):
    """A predicted label as the user's file spells it, and its place in that file."""

    label: str
    place: str


def imported_result(name: str, entry: Entry, setting: Setting, seed: int, path: Path) -> Result:
    """Read a file of predictions for a problem's test cases, and return them as the result of `name`."""
    if not name.strip() or name == "all" or name != storable(name):
        raise TbenchError(f"'{name}' can't name a column. Choose another name.")
    text = read_text(path)
    dataset = Dataset(prepare(entry, DownloadCache(), setting), seed)
    cases = list_cases(dataset)
    by_id = _from_table(text, path, cases) if _is_table(text) else _from_lines(text, path, cases, dataset.classes)
    labels = _Labels(dataset.classes, dataset.design.problem.codes)
    predicted = {number: labels.meant_by(given) for number, given in by_id.items()}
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


def _is_table(text: str) -> bool:
    lines = text.lower().split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    return text.lstrip().startswith(("{", "[")) or any(all(name in line for name in _COLUMNS) for line in lines)


def _from_table(text: str, path: Path, cases: list[ListedCase]) -> dict[int, _WrittenLabel]:
    if text.lstrip().startswith(("{", "[")):
        table = next(iter(json_tables(text, path).values()))
    else:
        table = delimited_table(text, path, names=_COLUMNS)
    known = {str(case.id): case for case in cases}
    by_id: dict[int, _WrittenLabel] = {}
    for row, written, label in zip(table.rows, *map(table.column, _COLUMNS), strict=True):
        place, case = table.where(row), known.get(written.removesuffix(".0"))
        if case is None or case.fold is None:
            what = f"a {case.split or 'training'} case, which is not tested" if case else "unknown"
            raise TbenchError(
                f"{place}: the id '{written}' is {what}. Use the ids of the test cases in `tbench export`."
            )
        if case.id in by_id:
            raise TbenchError(f"{place}: the id {case.id} is repeated from {by_id[case.id].place}.")
        by_id[case.id] = _WrittenLabel(label, place)
    if missing := [str(case.id) for case in cases if case.fold is not None and case.id not in by_id]:
        raise TbenchError(
            f"{path}: there is no line for {counted(len(missing), 'test case')}. The missing ids are "
            f"{first_few(missing)}. For no answer, give the id and leave its prediction empty."
        )
    return by_id


def _from_lines(text: str, path: Path, cases: list[ListedCase], classes: Sequence[str]) -> dict[int, _WrittenLabel]:
    """Read a label a line. An empty line is no answer if the count needs it to be, and is otherwise passed over."""
    ids = [case.id for case in cases if case.fold is not None]
    lines = [_WrittenLabel(line.strip(), f"{path}, line {n}") for n, line in enumerate(text.rstrip().split("\n"), 1)]
    first = lines[0].label.strip('"')
    if first.lower() in ("predicted", "prediction", "predictions", "label") and first not in classes:
        del lines[0]
    filled = [line for line in lines if line.label]
    for reading in (lines, filled):
        if len(reading) == len(ids):
            return dict(zip(ids, reading, strict=True))
    where = filled[len(ids)].place if len(filled) > len(ids) else f"{filled[-1].place if filled else path}, the last"
    raise TbenchError(
        f"{where}: there are {counted(len(filled), 'label')} for {counted(len(ids), 'test case')}. Give a label a "
        "line, in the order of `tbench export` and with null for no answer, or a table of id and predicted."
    )


class _Labels:
    """Finds the class that a label means. It may be the name, the source's code, or the name in other letter case."""

    def __init__(self, classes: Sequence[str], codes: dict[str, str]) -> None:
        self._classes = classes
        folded = [label.casefold() for label in classes]
        self._spellings: dict[str, str | None] = dict.fromkeys(_NO_ANSWER)
        self._spellings |= {key: label for key, label in zip(folded, classes, strict=True) if folded.count(key) == 1}
        self._spellings |= {code: label for code, label in codes.items() if label in classes}
        self._spellings |= {label: label for label in classes}

    def meant_by(self, given: _WrittenLabel) -> str | None:
        written = unicodedata.normalize("NFC", given.label)
        unquoted = written.removeprefix('"').removesuffix('"')
        for spelling in (written, unquoted, unquoted.removesuffix(".0"), unquoted.casefold()):
            if spelling in self._spellings:
                return self._spellings[spelling]
        raise TbenchError(f"{given.place}: unknown label '{written[:60]}'. {suggest(written, self._classes)}")
