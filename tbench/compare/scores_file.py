"""Read a user's own table of scores, as a spreadsheet, pandas or R saves it.

This module finds the table in the file, and turns the cells that `scores_layout` picks into numbers that can be
compared: they must be by one metric and on one scale, and it must be known which way is better.
"""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from statistics import mean
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.compare.scores_layout import (
    MISSING,
    NUMBER,
    ROLES,
    ScoreLayout,
    WrittenScore,
    is_own_report,
    reads_as,
    refuse_repeats,
)
from tbench.data.layouts.cells import CellTable, Row
from tbench.data.layouts.columns import parse_columns
from tbench.data.layouts.delimited import find_separator, given_dialect, split_rows
from tbench.data.layouts.formats import refuse_options_of_formats
from tbench.data.layouts.workbooks import WORKBOOK_SUFFIXES, read_sheet
from tbench.errors import TbenchError, first_few, suggest
from tbench.files import MEGABYTE, read_text
from tbench.model import ClassifierInfo, Fidelity, Kind, ProblemInfo, ReadOptions
from tbench.naming import in_nfc
from tbench.terminal import notify, one_line

FORMULA_STARTS = ("=", "+", "-", "@")
_SIZE_LIMIT = 10 * MEGABYTE
_CLASSIFIER_LIMIT = 100
_CHOICES = {"kind": get_args(Kind), "fidelity": get_args(Fidelity)}

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_RULE = re.compile(r"[-:]+")  # Under the header of a Markdown table.

_LOWER_IS_BETTER = (
    r"(.* )?(errors?|err|loss|logloss|rmse|mse|mae|wer|cer|eer|brier|perplexity|misclassification"
    r"|time|runtime|seconds|latency)( .*)?|(.* )?ranks?|.*↓.*"
)


class ScoreOptions(Struct, frozen=True):
    """What the user said about the file. `lower_is_better` is None if they didn't say."""

    reading: ReadOptions = ReadOptions()
    skip: tuple[str, ...] = ()
    lower_is_better: bool | None = None


class Scores(Struct, frozen=True):
    """A file's contents. A score's key is its places in `infos` and `classifier_infos`. A missing one has no key."""

    infos: list[ProblemInfo]
    classifier_infos: list[ClassifierInfo]
    scores: dict[tuple[int, int], float]


def read_score_file(path: Path, options: ScoreOptions) -> Scores:
    """Read a table of scores. Where it has several seeds or folds, each score is the mean over them."""
    given = parse_columns(options.reading.columns, ROLES)
    title, whole = _find_table(_read_rows(path, options.reading), path)
    table = _without_skipped(whole, options.skip)
    written = ScoreLayout(table, given).scores()

    facts = {score.problem: score.facts for score in written}
    headings = list(dict.fromkeys(score.classifier for score in written))
    if len(headings) > _CLASSIFIER_LIMIT:
        raise TbenchError(f"{path}: {len(headings)} classifiers are over the limit of {_CLASSIFIER_LIMIT}.")
    infos = [_problem_info(name, facts[name], path) for name in facts]
    classifier_infos = [_classifier_info(heading) for heading in headings]
    refuse_repeats((info.name for info in infos), "problems", path)
    refuse_repeats((info.name for info in classifier_infos), "classifiers", path)

    _check_one_metric(written)
    means = _means([score for score in written if not MISSING.fullmatch(score.text)], path)
    if not means:
        raise TbenchError(f"{path}: there are no scores under the header.")
    if options.lower_is_better is None and not is_own_report(whole):
        _check_direction([title, table.header[0]], written, path)
    _check_scales(means, bool(options.lower_is_better), path)
    rows, columns = ({name: place for place, name in enumerate(names)} for names in (facts, headings))
    return Scores(infos, classifier_infos, {(rows[row], columns[column]): means[row, column] for row, column in means})


# From the file to a table


def _read_rows(path: Path, reading: ReadOptions) -> list[Row]:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        refuse_options_of_formats(path, reading, "a workbook", ["sheet"])
        return read_sheet(path, reading.sheet, _SIZE_LIMIT).rows
    refuse_options_of_formats(path, reading, "CSV", ["encoding", "delimiter"])
    text = read_text(path, reading.encoding, _SIZE_LIMIT)
    return split_rows(text, given_dialect(reading)[0] or find_separator(text), path)


def _find_table(rows: list[Row], path: Path) -> tuple[str, CellTable]:
    """Return any title above the header, and the table without the columns that are empty throughout."""
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})
    rows = [Row(row.line, tuple(in_nfc("".join(row.cells[at : at + 1])) for at in used)) for row in rows]
    filled = [sum(map(bool, row.cells[1:])) for row in rows]
    times = Counter(filter(None, filled))
    if not times:
        raise TbenchError(
            f"{path}: found no table. It needs a header, a row for each problem and a column for each classifier. "
            "If an unusual character separates the cells, give it with --delimiter."
        )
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
    if all(map(NUMBER.fullmatch, header[1:])) and not all(map(str.isdigit, header[1:])):
        raise TbenchError(f"{path}, line {line}: this holds scores. Put a header above it that names every classifier.")
    if not body:
        raise TbenchError(f"{path}: there are no scores under the header.")
    title = " ".join(cell for row in rows[:start] for cell in row.cells if cell)
    if title:
        notify(f"{path}: taking line {line} for the header, and not using what stands above it.")
    return title, CellTable(str(path), "scores", header, body)


def _lacks_corner(above: Row, first: Row) -> bool:
    """Return whether `above` is a header with no cell over the rows' names, as R's write.table writes it."""
    *headings, last = above.cells
    return len(headings) > 1 and all(headings) and not last and all(map(NUMBER.fullmatch, first.cells[1:]))


def _without_skipped(table: CellTable, names: Sequence[str]) -> CellTable:
    """Leave out the columns with these headings, and the rows that have one of these names in a cell."""
    headings = {_folded(heading) for heading in table.header}
    skipped = set(map(_folded, names))

    def names_in(row: Row) -> list[str]:  # A number names a row only in the first column, and if it heads no column.
        first = row.cells[0] not in table.header
        return [cell for place, cell in enumerate(row.cells) if (first and not place) or not NUMBER.fullmatch(cell)]

    known = dict.fromkeys(filter(None, [*table.header, *(name for row in table.rows for name in names_in(row))]))
    for name in names:
        if _folded(name) not in headings | set(map(_folded, known)):
            raise TbenchError(f"{table.origin}: --skip: no row or column is called '{name}'. {suggest(name, known)}")
    kept = [row for row in table.rows if skipped.isdisjoint(map(_folded, names_in(row)))]
    # An emptied column keeps its place, so that --columns can still give the others by their numbers.
    is_kept = [_folded(heading) not in skipped for heading in table.header]

    def emptied(cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(cell if keep else "" for cell, keep in zip(cells, is_kept, strict=True))

    return replace(table, header=emptied(table.header), rows=[Row(row.line, emptied(row.cells)) for row in kept])


def _folded(name: str) -> str:
    return in_nfc(name).strip().casefold()


# From the scores as written to numbers that can be compared


def _numbers(written: Sequence[WrittenScore]) -> list[float]:
    """Read the cells together, since one may show how to read another. A percentage becomes a fraction."""

    def refusal(score: WrittenScore, cause: str) -> TbenchError:
        return TbenchError(f"{score.place}, column '{score.heading}': '{score.text}' {cause}")

    parsed = []
    for score in written:
        if not (match := NUMBER.fullmatch(score.text)):
            raise refusal(score, "is not a number. Leave the cell empty if there is no score.")
        parsed.append((Decimal(match[1].replace(",", ".").replace("−", "-")), bool(match[2])))
    commas = [score for score in written if "," in score.text]
    if commas and (any("." in each.text for each in written) or all(_GROUPED.fullmatch(each.text) for each in commas)):
        raise refusal(
            commas[0],
            "has a comma that could mark decimals or thousands. "
            "Write every score with a decimal point, and with no mark for thousands.",
        )
    if any(is_percent for _, is_percent in parsed):
        for (value, is_percent), score in zip(parsed, written, strict=True):
            if not is_percent and abs(value) > 1:
                raise refusal(score, "has no % sign, but other scores have. Use it for all or none.")
    return [float(value / 100 if is_percent else value) for value, is_percent in parsed]


def _means(written: list[WrittenScore], path: Path) -> dict[tuple[str, str], float]:
    """Average over the runs that a problem's classifiers have in common, so that their means can be compared."""
    found: dict[str, dict[str, dict[tuple[str, ...], float]]] = {}
    for score, value in zip(written, _numbers(written), strict=True):
        runs = found.setdefault(score.problem, {}).setdefault(score.classifier, {})
        if score.run in runs:
            raise TbenchError(
                f"{score.place}: a second score for '{score.classifier}' on '{score.problem}'. "
                "Remove one, or tell repeated runs apart by a column called 'seed' or 'fold'."
            )
        runs[score.run] = value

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


def _check_one_metric(written: list[WrittenScore]) -> None:
    firsts: dict[str, str] = {}
    for score in written:
        metric = score.facts.get("metric", "")
        if metric.lower() != (first := firsts.setdefault(score.problem, metric)).lower():
            others = dict.fromkeys(each.facts["metric"] for each in written if each.facts["metric"] not in (first, ""))
            raise TbenchError(
                f"{score.place}: '{score.problem}' has scores by '{first}' and by '{metric}'. Keep one"
                + (f", as with --skip {shell.join(others)}" if others else ".")
            )


def _check_direction(titles: list[str], written: list[WrittenScore], path: Path) -> None:
    """Raise an error if the scores are named like a measure of which less is better."""
    names = [*titles, *(name for score in written for name in (score.heading, score.facts.get("metric", "")))]
    for name in dict.fromkeys(names):
        if reads_as(re.sub(r"[(\[]", " ", name), _LOWER_IS_BETTER):
            raise TbenchError(
                f"{path}: '{name}' suggests that a lower score is better. Say which way to rank, with "
                "--lower-is-better or --higher-is-better."
            )


def _check_scales(means: dict[tuple[str, str], float], lower_is_better: bool, path: Path) -> None:
    """Raise an error if some scores are fractions and others percentages. Losses may differ so between problems."""
    for axis in (1,) if lower_is_better else (1, 0):
        largest: dict[str, float] = {}
        for key, value in means.items():
            largest[key[axis]] = max(abs(value), largest.get(key[axis], 0))
        fractions = [name for name, value in largest.items() if 0 < value <= 1]
        large = [name for name, value in largest.items() if value > 10]
        if fractions and large:
            raise TbenchError(
                f"{path}: the scores are on two scales. Those of '{fractions[0]}' are at most 1, and those of "
                f"'{large[0]}' reach {largest[large[0]]:g}. Put a % sign after each percentage, or leave out what is "
                f"no score, as with --skip {shell.join(large if len(large) <= len(fractions) else fractions)}"
            )


def _problem_info(name: str, facts: dict[str, str], path: Path) -> ProblemInfo:
    stated: dict[str, Any] = {fact: facts.get(fact, "").lower() or None for fact in _CHOICES}
    for fact, value in stated.items():
        if value and value not in _CHOICES[fact]:
            raise TbenchError(
                f"{path}: '{value}', of '{name}', is not a {fact}. {suggest(value, _CHOICES[fact])} "
                f"To leave the column out, give --skip {shell.quote(fact)}"
            )
    return ProblemInfo(_unguarded(name), family=_unguarded(facts.get("family", "")), **stated)


def _classifier_info(heading: str) -> ClassifierInfo:
    name = _unguarded(heading)
    return ClassifierInfo(name.removesuffix(" (dummy)").rstrip("†‡"), dummy=name.endswith(" (dummy)"))


def _unguarded(cell: str) -> str:
    """Remove the apostrophe by which a CSV file keeps a name from being taken for a formula."""
    return one_line(cell[1:] if cell.startswith("'") and cell[1:].startswith(FORMULA_STARTS) else cell)
