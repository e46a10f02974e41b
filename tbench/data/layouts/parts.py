"""Find evidence that rows or numbered files are parts of larger works, and word the question that it raises.

Folds that part a book's passages would test a classifier on the book that it learnt. The question travels with the
problem, and is asked only where folds are to be dealt.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.data.layouts.cells import CellTable, Unusable
from tbench.data.layouts.splits import split_named
from tbench.errors import first_few
from tbench.model import Work

_NUMBERED = re.compile(r"(?P<name>.*?[^\W\d_].*?)[-_. ]+(?P<number>\d+)(\.[^\W\d_]+)*")
_DATE = re.compile(r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(\d\d)?)([T ].*)?")
_DATE_HEADING = re.compile(r"(.*[_ ])?(date|time|datetime|timestamp)([_ ].*)?", re.IGNORECASE)
_RATING = re.compile(r"(10|\d)([.,]\d)?")
_RATING_HEADING = re.compile(r"rating|stars?\b|score|overall", re.IGNORECASE)
_FIRST_ROWS = 2000
_REASON = "Folds must keep the parts of a work together, or the score would be far too high."


# Rows


class SpareCells(Struct, frozen=True):
    """The columns of a table that have no role, and the work that each row became.

    `columns` gives each column's index by its spelling in `--columns`. `rows` are the indices of the `works`' rows.
    """

    table: CellTable
    columns: dict[str, int]
    rows: list[int]
    works: list[Work]


def question_about_rows(tables: Sequence[SpareCells], works: Sequence[Work], given: str | None) -> str:
    """Return the question that a spare column raises, or an empty string if none does.

    `works` have their final labels, and `given` is what the user gave as `--columns`.
    """
    spare = dict.fromkeys(column for table in tables for column in table.columns)
    if not (columns := [column for column in spare if not _is_ruled_out_quickly(column, tables, works)]):
        return ""
    labels = _labels_by_name(works)
    found = {column: n_values for column in columns if (n_values := _count_works(column, tables, labels))}
    if not found:
        return ""
    likeliest, *others = sorted(found, key=found.__getitem__)

    def option(column: str) -> str:
        return "--columns " + shell.quote(",".join(filter(None, [given, f"work={column}"])))

    also = f" (or so with {first_few(others, 3)})" if others else ""
    return (
        f"the column '{likeliest}' has {found[likeliest]:,} values, each of which keeps to one class, so the rows may "
        f"be parts of that many works. {_REASON} If they are, give {option(likeliest)}{also}. If the rows are "
        f"independent, give {option('none')}"
    )


def _is_ruled_out_quickly(column: str, tables: Sequence[SpareCells], works: Sequence[Work]) -> bool:
    """Return whether a value has two classes in the first rows, or if too few values repeat, as with most columns."""
    first = replace(tables[0], rows=tables[0].rows[:_FIRST_ROWS], works=tables[0].works[:_FIRST_ROWS])
    pairs = set(_labelled_cells(column, [first], _labels_by_name(works[:_FIRST_ROWS])))
    if len(dict(pairs)) < len(pairs):
        return True
    holders = [each for each in tables if column in each.columns]
    distinct = set(chain.from_iterable(each.table.cells_at(each.columns[column]) for each in holders))
    n_repeats = sum(len(each.table.rows) for each in holders) - len(distinct)
    return 4 * n_repeats <= len(works)  # At most two rows share a value for each repeat.


def _labels_by_name(works: Sequence[Work]) -> dict[str, str]:
    return {work.name: work.label for work in works if work.split != "aside"}


def _count_works(column: str, tables: Sequence[SpareCells], labels: Mapping[str, str]) -> int:
    """Return the number of the column's values if they look like the names of works, and otherwise 0.

    They do if each keeps to one class, most rows share theirs with other rows, and they outnumber the classes.
    """
    label_of: dict[str, str] = {}
    repeated: set[str] = set()
    n_filled = 0
    for cell, label in _labelled_cells(column, tables, labels):
        n_filled += 1
        if cell not in label_of:
            label_of[cell] = label
        elif label_of[cell] == label:
            repeated.add(cell)
        else:
            return 0
    n_sharing = n_filled - (len(label_of) - len(repeated))
    if 2 * n_sharing <= len(labels) or len(label_of) <= len(set(labels.values())):
        return 0
    is_date = _DATE_HEADING.fullmatch(column) or all(map(_DATE.fullmatch, label_of))
    is_rating = _RATING_HEADING.search(column) and all(map(_RATING.fullmatch, label_of))
    return 0 if is_date or is_rating else len(label_of)


def _labelled_cells(column: str, tables: Sequence[SpareCells], labels: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield each of the column's cells that is filled, with the class of its row."""
    for spare in tables:
        if (index := spare.columns.get(column)) is None:
            continue
        for row, work in zip(spare.rows, spare.works, strict=True):
            cells = spare.table.rows[row].cells
            cell = cells[index] if index < len(cells) else ""
            if cell and not isinstance(cell, Unusable) and (label := labels.get(work.name)):
                yield cell, label


# Files


def question_about_files(works: Sequence[Work], series: Mapping[str, str]) -> str:
    """Return the question that several series of files in one class raise, or an empty string if no class has them."""
    by_class: dict[str, dict[str, list[str]]] = {}
    for work in works:
        if work.name in series:
            by_class.setdefault(work.label, {}).setdefault(series[work.name], []).append(work.name)
    for label, own in by_class.items():
        if len(own) > 1:
            first, second, *_ = next(iter(own.values()))
            return (
                f"the class {label} has {len(own):,} series of numbered files, such as {first} and {second}, and each "
                f"series may be one work. {_REASON} If each series is a work, give --numbered-files parts. If "
                "each file is a work of its own, give --numbered-files works"
            )
    return ""


def series_of_files(works: Sequence[Work]) -> dict[str, str]:
    """Return the series of each file that is in one. A series is named by its path, without the split's folder."""
    spellings: dict[str, str] = {}
    series = {}
    for work in works:
        *folders, file = PurePosixPath(work.name).parts
        if match := _NUMBERED.fullmatch(file):
            if work.split and (split := next((each for each in folders if split_named(each) == work.split), None)):
                folders.remove(split)
            name = "/".join([*folders, match["name"]])
            series[work.name] = spellings.setdefault(name.casefold(), name)
    sizes = Counter(series.values())
    return {file: name for file, name in series.items() if sizes[name] > 1}
