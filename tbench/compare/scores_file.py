"""Read a user's own table of scores, as a spreadsheet, pandas or R saves it.

The table may be wide, with a row for each problem and a column for each classifier or the other way round, or long,
with a row for each score. `read_score_file` finds the table in the file, works out its shape, and reads its numbers.
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from msgspec import Struct

from tbench.data.layouts.cells import CellTable, Row
from tbench.data.layouts.delimited import find_separator, split_rows
from tbench.data.layouts.labels import in_nfc
from tbench.errors import TbenchError, first_few, suggest
from tbench.files import MEGABYTE, read_text
from tbench.model import ClassifierInfo, Fidelity, Kind, ProblemInfo
from tbench.terminal import notify, one_line

_NUMBER = re.compile(r"([+\-−]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?)\s*(%?)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_MISSING = re.compile(r"|nan|#?n/?a|n\.a\.|<na>|none|null|missing|failed|[-–—]+", re.IGNORECASE)


class Cell(Struct, frozen=True):
    """A score as it was written, and where."""

    text: str
    place: str


def _is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _is_missing(text: str) -> bool:
    return bool(_MISSING.fullmatch(text))


def _numbers(cells: Sequence[Cell]) -> list[float]:
    """Read the cells together, since one may show how to read another. A percentage becomes a fraction."""
    parsed = []
    for cell in cells:
        if not (match := _NUMBER.fullmatch(cell.text)):
            raise TbenchError(
                f"{cell.place}: '{cell.text}' is not a number. Leave the cell empty if there is no score."
            )
        parsed.append((Decimal(match[1].replace(",", ".").replace("−", "-")), bool(match[2])))
    commas = [cell for cell in cells if "," in cell.text]
    if commas and (any("." in cell.text for cell in cells) or all(_GROUPED.fullmatch(cell.text) for cell in commas)):
        raise TbenchError(
            f"{commas[0].place}: the comma in '{commas[0].text}' could mark decimals or thousands. "
            "Write every score with a decimal point, and with no mark for thousands."
        )
    if any(is_percent for _, is_percent in parsed):
        for (value, is_percent), cell in zip(parsed, cells, strict=True):
            if not is_percent and abs(value) > 1:
                raise TbenchError(
                    f"{cell.place}: '{cell.text}' has no % sign, but other scores have. Use it for all or none."
                )
    return [float(value / 100 if is_percent else value) for value, is_percent in parsed]


_FACTS = ("kind", "fidelity", "family", "metric")
_PROBLEM = re.compile(r"(problem|data[ _-]?set|data|task|corpus|benchmark)s?([ _.-]?(name|id))?", re.IGNORECASE)
_CLASSIFIER = re.compile(
    r"(classifier|clf|model|method|algorithm|algo|system|estimator|learner|approach)s?([ _.-]?(name|id))?",
    re.IGNORECASE,
)
_RUN = re.compile(r"(seed|fold|run|repeat|repetition|rep|resample|split|trial|iteration)([ _.-]?id)?", re.IGNORECASE)
_SERIAL = re.compile(r"|#|no\.?|id|index|name|year|unnamed: 0", re.IGNORECASE)
_SUMMARY = re.compile(r"(?:mean|average|avg\.?|median|total|sum)(?:[ _](?:rank|score)s?)?:?", re.IGNORECASE)


class Score(Struct, frozen=True):
    """One score as it was written. Its `run` tells it from others of the same classifier on the same problem."""

    problem: str
    classifier: str
    cell: Cell
    row: Row
    run: tuple[str, ...]


def _with_classifiers_as_columns(table: CellTable) -> CellTable:
    """Transpose a table that has a row for each classifier. Messages then number its rows as the file's columns."""
    worded = [place for place in range(table.width) if _holds_words(table, place)]
    if len(worded) != 1 or worded[0] not in _headed(table, _CLASSIFIER) or _headed(table, _PROBLEM):
        return table
    names = worded[0]
    rows = [row.cells for row in table.rows if sum(map(bool, row.cells)) > 1]
    header = ("problem", *(cells[names] for cells in rows))
    if not all(header) or len(set(header)) < len(header):
        raise TbenchError(
            f"{table.origin}: each row needs its own name under '{table.header[names]}'. "
            "If the table has a row a score, call the column of problems 'problem'."
        )
    notify(f"Read {table.origin} as a row a classifier and a column a problem.")
    places = [place for place in range(table.width) if place != names and not _SERIAL.fullmatch(table.header[place])]
    columns = [Row(place + 1, (table.header[place], *(cells[place] for cells in rows))) for place in places]
    return CellTable(table.origin, table.kind, header, columns, "column")


def _scores_in(table: CellTable) -> list[Score]:
    """Work out whether the table is wide or long, and which columns hold names, and return its scores."""
    worded = [place for place in _not_facts(table) if _holds_words(table, place)]
    problems, classifiers = (_headed(table, pattern) for pattern in (_PROBLEM, _CLASSIFIER))
    if problems and classifiers and classifiers[0] in worded:
        return _long(table, problems[0], classifiers[0])
    if len(worded) == 2 and all(len(set(_cells(table, place))) < len(table.rows) for place in worded):
        if not problems and not classifiers:
            raise TbenchError(
                f"{table.origin}: has a row a score, but does not say which of '{table.heading(worded[0])}' and "
                f"'{table.heading(worded[1])}' names the problems. Call one 'problem' and the other 'classifier'."
            )
        is_problem_first = worded[0] in problems or worded[1] in classifiers
        return _long(table, *(worded if is_problem_first else reversed(worded)))
    if worded[:1] == [1] and _SERIAL.fullmatch(table.header[0]) and _counts_up(_cells(table, 0)):
        return _wide(table, names=1, first=1)  # The first column is pandas' or R's index.
    if problems and problems[0] in worded and 0 not in worded:
        return _wide(table, names=problems[0])
    if 0 in worded or any(pattern.fullmatch(table.header[0]) for pattern in (_PROBLEM, _RUN, _SERIAL)):
        return _wide(table, names=0)
    if _numbers_are_names(table):
        notify(f"{table.origin}: taking the numbers under '{table.header[0]}' for the names of problems, not scores.")
        return _wide(table, names=0)
    notify(f"{table.origin}: no column names the problems, so '{table.header[0]}' is a classifier like the others.")
    return _wide(table, names=None)


def _wide(table: CellTable, names: int | None, first: int = 0) -> list[Score]:
    """Read a row for each problem. The scores are in the columns from the `first` on, but for that of `names`."""
    others = [place for place in range(first, table.width) if place != names]
    runs = [place for place in _headed(table, _RUN) if place in others and names is not None]
    columns = [place for place in _not_facts(table) if place in others and place not in runs]
    for heading in filter(_SUMMARY.fullmatch, (table.header[place] for place in columns)):
        notify(f"{table.origin}: '{heading}' is compared as a classifier. If it sums up the others, remove it.")
    rows = []
    for number, row in enumerate(table.rows, 1):
        name = f"problem {number}" if names is None else row.cells[names]
        if _SUMMARY.fullmatch(name) or not any(row.cells[place] for place in others):
            notify(f"{table.where(row)}: not using '{name}', which is a summary or a note and not a problem.")
        elif not name:
            raise TbenchError(f"{table.where(row)}: the row has no name. Name its problem in the first column.")
        else:
            rows.append((name, row))
    for what, found in (
        ("rows", [] if runs else [name for name, _ in rows]),
        ("columns", [table.header[p] for p in columns]),
    ):
        if repeated := [name for name, times in Counter(found).items() if times > 1]:
            raise TbenchError(f"{table.origin}: two {what} are called '{repeated[0]}'. Rename or remove one.")
    for place in columns:
        texts = [row.cells[place] for _, row in rows if not _is_missing(row.cells[place])]
        if len(texts) > 1 and not any(re.search(r"\d", text) for text in texts):
            raise TbenchError(
                f"{table.origin}: the column '{table.header[place]}' holds no numbers. "
                "Remove it, or put it first if it names problems."
            )
    return [_score(table, row, name, table.header[place], place, runs) for name, row in rows for place in columns]


def _long(table: CellTable, problem: int, classifier: int) -> list[Score]:
    """Read a row for each score, given the columns that name the problem and the classifier."""
    runs = _headed(table, _RUN)
    others = [place for place in _not_facts(table) if place not in (problem, classifier, *runs)]
    measures = [p for p in others if not _holds_words(table, p) and not _SERIAL.fullmatch(table.header[p])]
    measures = [place for place in measures if table.header[place].lower() == "score"] or measures
    if len(measures) != 1:
        found = first_few([table.header[place] for place in measures]) or "none"
        raise TbenchError(
            f"{table.origin}: a table with a row a score needs one column of numbers, and has {found}. "
            "Call the one to compare 'score'."
        )
    roles = (f"{role} '{table.header[p]}'" for role, p in (("problems", problem), ("classifiers", classifier)))
    notify(f"Read {table.origin} as a row a score: {', '.join(roles)}, scores '{table.header[measures[0]]}'.")
    scores = []
    for row in table.rows:
        names = row.cells[problem], row.cells[classifier]
        if any(map(_SUMMARY.fullmatch, names)) or sum(map(bool, row.cells)) == 1:
            notify(f"{table.where(row)}: not using this row, which is a summary or a note.")
        elif not all(names):
            raise TbenchError(f"{table.where(row)}: the row must name its problem and its classifier.")
        else:
            scores.append(_score(table, row, *names, measures[0], runs))
    return scores


def _score(table: CellTable, row: Row, problem: str, classifier: str, place: int, runs: list[int]) -> Score:
    where = f"{table.where(row)}, row '{problem}', column '{table.header[place]}'"
    return Score(problem, classifier, Cell(row.cells[place], where), row, tuple(row.cells[run] for run in runs))


def _numbers_are_names(table: CellTable) -> bool:
    """Return whether the first column holds whole numbers that count up, or are on another scale than the rest."""
    cells = _cells(table, 0)
    if not cells or not all(re.fullmatch(r"\d{1,18}", cell) for cell in cells):
        return False
    others = [
        cell.replace(",", ".") for row in table.rows for cell in row.cells[1:] if re.fullmatch(r"\d+[.,]?\d*", cell)
    ]
    is_other_scale = any(max(map(float, others), default=0) <= top < max(map(int, cells)) for top in (1, 100))
    return is_other_scale or (len(cells) > 2 and cells[0] in ("0", "1") and _counts_up(cells))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(number) for number in range(first, first + len(cells))] for first in (0, 1))


def _holds_words(table: CellTable, place: int) -> bool:
    """Return whether most of a column's cells are words. A single word is a slip, and is reported as one."""
    cells = [cell for cell in _cells(table, place) if not _is_missing(cell)]
    return 2 * sum(not _is_number(cell) for cell in cells) > len(cells)


def _cells(table: CellTable, place: int) -> list[str]:
    """Return a column's cells, without those of notes and summaries."""
    rows = (row for row in table.rows if sum(map(bool, row.cells)) > 1 and not _SUMMARY.fullmatch(row.cells[0]))
    return [row.cells[place] for row in rows]


def _headed(table: CellTable, pattern: re.Pattern[str]) -> list[int]:
    return [place for place, heading in enumerate(table.header) if pattern.fullmatch(heading)]


def _not_facts(table: CellTable) -> list[int]:
    return [place for place, heading in enumerate(table.header) if not place or heading.lower() not in _FACTS]


_SIZE_LIMIT = 10 * MEGABYTE
_CLASSIFIER_LIMIT = 100
FORMULA_STARTS = ("=", "+", "-", "@")
_RULE = re.compile(r"[-:]+")  # Under the header of a Markdown table.
_CHOICES = {"kind": get_args(Kind), "fidelity": get_args(Fidelity)}

Runs = dict[tuple[str, ...], float]
"""A classifier's scores on one problem, by their seed or fold."""


class Scores(Struct, frozen=True):
    """A file's contents. A score's key is its places in `infos` and `classifier_infos`. A missing one has no key."""

    infos: list[ProblemInfo]
    classifier_infos: list[ClassifierInfo]
    scores: dict[tuple[int, int], float]


def read_score_file(path: Path, encoding: str | None) -> Scores:
    """Read a table of scores. Where it has several seeds or folds, each score is the mean over them."""
    table = _with_classifiers_as_columns(_table(in_nfc(read_text(path, encoding, _SIZE_LIMIT)), path))
    written = _scores_in(table)
    _check_metrics(written, table)
    headings = list(dict.fromkeys(score.classifier for score in written))
    if len(headings) > _CLASSIFIER_LIMIT:
        raise TbenchError(f"{path}: {len(headings)} classifiers are over the limit of {_CLASSIFIER_LIMIT}.")
    rows = {score.problem: score.row for score in written}
    infos = [_problem_info(name, row, table) for name, row in rows.items()]
    classifier_infos = [_classifier_info(heading) for heading in headings]
    for what, names in (
        ("problems", [info.name for info in infos]),
        ("classifiers", [info.name for info in classifier_infos]),
    ):
        if repeated := [name for name, times in Counter(names).items() if times > 1]:
            raise TbenchError(f"{path}: two {what} are called '{repeated[0]}'. Rename or remove one.")
    means = _means(_runs([score for score in written if not _is_missing(score.cell.text)], table), path)
    scores = {
        (row, column): means[problem, heading]
        for row, problem in enumerate(rows)
        for column, heading in enumerate(headings)
        if (problem, heading) in means
    }
    if not scores:
        raise TbenchError(f"{path}: there are no scores under the header.")
    return Scores(infos, classifier_infos, scores)


def _table(text: str, path: Path) -> CellTable:
    """Find the table in the text, passing over a title above the header and columns that are empty throughout."""
    rows = split_rows(text, find_separator(text), path)
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    rows = [Row(row.line, tuple("".join(row.cells[place : place + 1]) for place in used)) for row in rows]
    filled = [sum(map(bool, row.cells[1:])) for row in rows]
    times = Counter(filter(None, filled))
    if not times:
        raise TbenchError(f"{path}: found no table. It needs a header, a row a problem and a column a classifier.")
    usual = max(times, key=lambda count: (times[count], count))
    start = next(place for place, count in enumerate(filled) if count >= usual)
    if start and _lacks_corner(rows[start - 1], rows[start]):
        start -= 1
        rows[start] = Row(rows[start].line, ("", *rows[start].cells[:-1]))
    line, header = rows[start].line, rows[start].cells
    body = [row for row in rows[start + 1 :] if row.cells != header and not _RULE.fullmatch("".join(row.cells))]
    if not all(header[1:]):
        where = next((row.line for row in body if row.cells[header.index("", 1)]), line)
        raise TbenchError(
            f"{path}, line {where}: a cell has no column name above it, in the header on line {line}. "
            "If the file has decimal commas, separate its cells with semicolons."
        )
    if all(map(_is_number, header[1:])) and not all(map(str.isdigit, header[1:])):
        raise TbenchError(f"{path}, line {line}: this holds scores. Put a header above it that names every classifier.")
    if not body:
        raise TbenchError(f"{path}: there are no scores under the header.")
    return CellTable(str(path), "scores", header, body)


def _lacks_corner(above: Row, first: Row) -> bool:
    """Return whether `above` is a header with no cell over the rows' names, as R's write.table writes it."""
    *headings, last = above.cells
    return len(headings) > 1 and all(headings) and not last and all(map(_is_number, first.cells[1:]))


def _check_metrics(written: list[Score], table: CellTable) -> None:
    """Raise an error if one problem has scores by two metrics."""
    firsts: dict[str, str] = {}
    for score in written if table.has("metric") else ():
        metric = score.row.cells[table.indices("metric")[0]]
        if metric.lower() != (first := firsts.setdefault(score.problem, metric)).lower():
            raise TbenchError(
                f"{table.where(score.row)}: '{score.problem}' has scores by '{first}' and by '{metric}'. Keep one."
            )


def _runs(written: list[Score], table: CellTable) -> dict[str, dict[str, Runs]]:
    found: dict[str, dict[str, Runs]] = {}
    for score, value in zip(written, _numbers([score.cell for score in written]), strict=True):
        runs = found.setdefault(score.problem, {}).setdefault(score.classifier, {})
        if score.run in runs:
            raise TbenchError(
                f"{table.where(score.row)}: a second score for '{score.classifier}' on '{score.problem}'. "
                "Remove one, or tell repeated runs apart by a column called 'seed' or 'fold'."
            )
        runs[score.run] = value
    return found


def _means(found: dict[str, dict[str, Runs]], path: Path) -> dict[tuple[str, str], float]:
    """Average over the runs that a problem's classifiers have in common, so that their means can be compared."""
    means: dict[tuple[str, str], float] = {}
    uneven, has_repeats = [], False
    for problem, by_classifier in found.items():
        common = set.intersection(*map(set, by_classifier.values()))
        if not common:
            raise TbenchError(f"{path}: the classifiers have no seed or fold in common on '{problem}'.")
        most = max(map(len, by_classifier.values()))
        has_repeats |= most > 1
        if most > len(common):
            uneven.append(problem)
        means |= {(problem, name): mean(runs[run] for run in common) for name, runs in by_classifier.items()}
    if has_repeats:
        left_out = f" Some are left out on {first_few(uneven)}." if uneven else ""
        notify(f"{path}: each score is the mean over the runs that all classifiers have on its problem.{left_out}")
    return means


def _problem_info(name: str, row: Row, table: CellTable) -> ProblemInfo:
    cells = {heading.lower(): cell for heading, cell in zip(table.header[1:], row.cells[1:], strict=True)}
    stated: dict[str, Any] = {fact: cells.get(fact, "").lower() or None for fact in _CHOICES}
    for fact, value in stated.items():
        if value and value not in _CHOICES[fact]:
            raise TbenchError(f"{table.where(row)}: '{value}' is not a {fact}. {suggest(value, _CHOICES[fact])}")
    return ProblemInfo(_unguarded(name), family=_unguarded(cells.get("family", "")), **stated)


def _classifier_info(heading: str) -> ClassifierInfo:
    name = _unguarded(heading)
    return ClassifierInfo(name.removesuffix(" (dummy)").rstrip("†‡"), dummy=name.endswith(" (dummy)"))


def _unguarded(cell: str) -> str:
    """Remove the apostrophe by which a CSV file keeps a name from being taken for a formula."""
    return one_line(cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell)
