"""Give classifiers and problems the names that a paper uses, for `--rename` and `--rename-latex`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from tbench.compare.columns import NoSuchColumnError, find_column
from tbench.compare.grid import Column, Grid, Row, with_columns, with_rows
from tbench.errors import TbenchError, suggest
from tbench.naming import without_problem_marks
from tbench.privacy import hide_in_name

Renames = Mapping[str, str] | Iterable[str]
"""The new name for each old one, or else each pair written as OLD=NEW."""

# What an old name means: a classifier, one row, or the name that all the settings of a problem have.
_Target = Column | Row | str


class Renaming(Struct, frozen=True):
    """A grid under its new names, with the row and the column that take the place of each old one."""

    grid: Grid
    rows: dict[Row, Row]
    columns: dict[Column, Column]


def renamed(grid: Grid, as_text: Renames, as_latex: Renames) -> Renaming:
    """Rename classifiers and problems. An old name that fits both is taken for the classifier's."""
    latex = dict(_pairs("--rename-latex", as_latex, grid))
    for name in latex.values():
        _check_latex(name)
    names = dict(_pairs("--rename", as_text, grid))
    if names.keys() & latex.keys():
        raise TbenchError("--rename and --rename-latex both name one classifier or problem. Give only one of them.")
    names |= latex

    old_rows = [*grid.rows, *grid.other_settings]
    columns = {column: replace(column, name=names.get(column, column.name)) for column in grid.columns}
    rows = {row: _renamed_row(row, names) for row in old_rows}
    if len({column.name for column in columns.values()}) < len(columns):
        raise TbenchError("--rename would give two classifiers one name.")
    for name_of in (attrgetter("name"), attrgetter("info.name")):  # With the marks of a setting, and without.
        if len(set(map(name_of, rows.values()))) < len(set(map(name_of, rows))):
            raise TbenchError("--rename would give two problems one name.")
    # A name without markup is the same as text, and may also be a word of the report.
    with_markup = frozenset(name for name in latex.values() if re.search(r"[\\$~{]|--", name))
    return Renaming(replace(with_rows(with_columns(grid, columns), rows), latex_names=with_markup), rows, columns)


def _renamed_row(row: Row, names: Mapping[_Target, str]) -> Row:
    if row not in names and row.info.name not in names:
        return row
    info = replace(row.info, name=names.get(row.info.name, row.info.name))
    return replace(row, info=info, original=row, whole_name=names.get(row, ""))


def _pairs(flag: str, renames: Renames, grid: Grid) -> Iterator[tuple[_Target, str]]:
    if isinstance(renames, Mapping):
        pairs = [(_find(old, grid), new) for old, new in renames.items()]
    else:
        pairs = [_split(flag, pair, grid) for pair in ([renames] if isinstance(renames, str) else renames)]
    for target, new in pairs:
        if not new.strip():
            raise TbenchError(f"{flag} can't give an empty name.")
        yield target, new.strip()


def _split(flag: str, pair: str, grid: Grid) -> tuple[_Target, str]:
    """Split OLD=NEW. Either name may hold an equals sign, so the old one is the longest that names something."""
    cuts = [place for place, character in enumerate(pair) if character == "=" and 0 < place < len(pair) - 1]
    if not cuts:
        raise TbenchError(f"{flag} takes OLD=NEW, not '{pair}'.")
    for cut in reversed(cuts):
        with suppress(TbenchError):
            return _find(pair[:cut], grid), pair[cut + 1 :]
    return _find(pair[: cuts[-1]], grid), pair[cuts[-1] + 1 :]


def _find(given: str, grid: Grid) -> _Target:
    with suppress(NoSuchColumnError):
        return find_column(given, grid.columns)
    if problem := _find_problem(given, grid.rows):
        return problem
    names = [*(column.name for column in grid.columns), *dict.fromkeys(row.info.name for row in grid.rows)]
    raise TbenchError(f"The report has no classifier or problem '{hide_in_name(given)}'. {suggest(given, names)}")


def _find_problem(given: str, rows: Sequence[Row]) -> Row | str | None:
    """Return the problem's name, or one row if `given` has the marks of its setting."""
    for wanted in (given, without_problem_marks(given)):
        for spelling in (str, str.casefold):
            for row in rows:
                if spelling(wanted) == spelling(row.info.name):
                    return row.info.name
                if spelling(wanted) == spelling(row.name):
                    return row
    return None


def _check_latex(name: str) -> None:
    """Refuse a name that would break the table or the sentence around it."""
    bare = re.sub(r"\\[^\\]", "x", name)  # An escaped character means nothing here.
    outside_mathematics = "".join(bare.split("$")[::2])
    depths = [bare[:end].count("{") - bare[:end].count("}") for end in range(len(bare) + 1)]
    faults = {
        "its braces don't match": min(depths) < 0 or depths[-1] > 0,
        "a $ is not closed. Put the name in single quotes, so that the shell leaves it alone": bare.count("$") % 2,
        r"a %, & or # needs a \ before it": re.search("[%&#]", bare),
        "a _ or ^ needs $ signs around it": re.search("[_^]", outside_mathematics),
        r"it has a line break, or ends in a \ sign": "\\" in bare or len(name.splitlines()) > 1,
    }
    for fault, applies in faults.items():
        if applies:
            raise TbenchError(f"--rename-latex can't use '{name}': {fault}.")
