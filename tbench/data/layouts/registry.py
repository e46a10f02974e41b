"""Tell a folder's layout from the names in it.

From users' folders, tables and frames to works.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from tbench.data.layouts.cells import frame_table
from tbench.data.layouts.documents import (
    DEPTH_LIMIT,
    NOT_PLAIN_TEXT,
    XML_SUFFIXES,
    contents,
    entries,
    files_in,
    is_output_folder,
    is_paperwork,
)
from tbench.data.layouts.folders import (
    ClassFolder,
    class_shelves,
    find_sides,
    find_sides_in_classes,
    has_authors,
    may_name_authors,
    read_shelves,
    refuse_half_a_split,
)
from tbench.data.layouts.labels import (
    ReadSummary,
    in_nfc,
    named,
    remarks_on,
    split_named,
    with_a_test,
    without_blind_test,
    without_classes,
)
from tbench.data.layouts.lines import is_label_list, names_of_codes
from tbench.data.layouts.table_files import has_table_suffix, is_table
from tbench.data.layouts.tables import (
    Part,
    TableFile,
    file_parts,
    other_side,
    read_parts,
    split_files,
    unsplit_files,
    with_header,
)
from tbench.errors import TbenchError, first_few
from tbench.files import one_encoding_notice
from tbench.model import Problem, ProblemInfo, ReadOptions, Split, Work
from tbench.terminal import notify, printable

if TYPE_CHECKING:
    from pandas import DataFrame

_LAYOUTS = (
    "Use <class>/*.txt, train/<class>/*.txt with test/<class>/*.txt, files named Author_Title.txt, or train.csv with "
    "test.csv."
)


class NoLayoutError(TbenchError):
    """Nothing in the folder looks like a data set."""


class Layout(Struct, frozen=True):
    """The data in `folder`: documents on `shelves`, or else rows in `tables`. `unused` lies beside the tables."""

    folder: Path
    shelves: list[ClassFolder] = []
    tables: list[TableFile] = []
    unused: list[Path] = []


def detect_layout(folder: Path, reading: ReadOptions, account: ReadSummary, depth: int = 0) -> Layout:
    files, folders = contents(folder)
    if sides := find_sides(folder, folders):
        return _split_folders(folder, sides, reading, account)
    filled = [path for path in folders if any(contents(path))]
    tables = split_files(files, reading)
    if len({table.split for table in tables}) > 1:
        account.describe("a file a split")
        return _of_tables(folder, tables)
    refuse_half_a_split(folder, folders)
    tables = [replace(table, split=None) for table in tables] or unsplit_files(files, reading)
    if tables and len(filled) < 2 and not _holds_more(filled, reading, depth):
        return _of_tables(folder, tables)
    if (inner := _wrapped(folder, files, filled, reading)) and depth < DEPTH_LIMIT:
        _pass_over_others(folder, [inner], account)
        return detect_layout(inner, reading, account, depth + 1)
    if len(filled) > 1 and (sides := find_sides_in_classes(folders)):
        return _split_classes(folder, sides, account)
    return Layout(folder, shelves=_shelves(folder, files, folders if len(filled) > 1 else [], None, account))


def _of_tables(folder: Path, tables: list[TableFile]) -> Layout:
    homes = dict.fromkeys([folder, *(table.path.parent for table in tables)])
    used = {*homes, *(path for table in tables for path in (table.path, table.labels))}
    return Layout(folder, tables=tables, unused=[path for home in homes for path in entries(home) if path not in used])


def _split_folders(folder: Path, sides: dict[Path, Split], reading: ReadOptions, account: ReadSummary) -> Layout:
    account.describe(f"a folder a split ({', '.join(path.name for path in sides)})")
    inside = {side: contents(side) for side in sides}
    if not any(folders for _, folders in inside.values()):
        tables = [unsplit_files(inside[side][0], reading, split) for side, split in sides.items()]
        if all(tables):
            return _of_tables(folder, [table for found in tables for table in found])
    _pass_over_others(folder, list(sides), account)
    shelves = [shelf for side, split in sides.items() for shelf in _shelves(side, *inside[side], split, account)]
    return Layout(folder, shelves=shelves)


def _split_classes(folder: Path, sides: dict[Path, Split], account: ReadSummary) -> Layout:
    account.describe("a folder a class")
    account.describe(f"each with a folder a split ({first_few(list(dict.fromkeys(path.name for path in sides)))})")
    classes = list(dict.fromkeys(side.parent for side in sides))
    for home in (folder, *classes):
        _pass_over_others(home, [*classes, *sides], account)
    shelves = [ClassFolder(list(files_in(side)), printable(side.parent.name), split) for side, split in sides.items()]
    return Layout(folder, shelves=shelves)


def _wrapped(folder: Path, files: Sequence[Path], folders: Sequence[Path], reading: ReadOptions) -> Path | None:
    """The folder that holds the data, if this one only wraps it."""
    if len(folders) == 1:
        texts = [path for path in files if path.suffix.lower() not in NOT_PLAIN_TEXT]
        return None if has_authors(texts) else folders[0]
    data_sets = [path for path in folders if _holds_a_data_set(path, reading)]
    if len(data_sets) > 1:
        raise TbenchError(
            f"{folder}: holds several data sets ({first_few([path.name for path in data_sets])}). "
            f"Give one, such as {data_sets[0]}, or all with --suite {folder}."
        )
    return data_sets[0] if data_sets else None


def _holds_more(folders: Sequence[Path], reading: ReadOptions, depth: int) -> bool:
    """Whether one holds texts or splits, so that a table beside it only describes them."""
    for folder in folders if depth < DEPTH_LIMIT else ():
        with suppress(TbenchError):
            layout = detect_layout(folder, reading, ReadSummary(folder), depth + 1)
            return any(table.split for table in layout.tables) or any(map(_has_texts, layout.shelves))
    return False


def _has_texts(shelf: ClassFolder) -> bool:
    return any(path.suffix.lower() in ("", ".txt", *XML_SUFFIXES) for path in shelf.files)


def _holds_a_data_set(folder: Path, reading: ReadOptions, levels: int = 2) -> bool:
    """Whether it has splits of its own, which are tables or hold classes. A class's folder has not."""
    files, folders = contents(folder)
    if sum(bool(split_named(path.name) and contents(path)[1]) for path in folders) > 1:
        return True
    with suppress(TbenchError):
        if len(split_files(files, reading)) > 1:
            return True
    return levels > 1 and any(_holds_a_data_set(path, reading, levels - 1) for path in folders)


def _shelves(
    folder: Path, files: list[Path], folders: list[Path], split: Split | None, account: ReadSummary
) -> list[ClassFolder]:
    _pass_over_others(folder, folders or files, account)
    if folders:
        return class_shelves(folders, split, account)
    if len(tables := [path for path in files if has_table_suffix(path)]) > len(files) / 2 and not has_authors(files):
        raise TbenchError(
            f"{folder}: holds several tables ({first_few([path.name for path in tables])}), and none is named for "
            f"training. Give one, such as {tables[0]}, or all with --suite {folder}."
        )
    if may_name_authors(files):
        return [ClassFolder(files, None, split)]
    if split is None and any(split_named(path.name) for path in files):
        raise TbenchError(
            f"{folder}: found no labels in {first_few([path.name for path in files if split_named(path.name)])}. "
            "If each line is a label, a space and a text, add --no-header."
        )
    raise NoLayoutError(f"{folder}: found no classes in it, and a problem needs at least two classes. {_LAYOUTS}")


def _pass_over_others(folder: Path, used: Sequence[Path], account: ReadSummary) -> None:
    wanted = set(used)
    for path in entries(folder):
        if path not in wanted:
            account.pass_over(path, "beside the data")


__all__ = ["can_read", "read_problem", "without_classes"]


def can_read(path: Path) -> bool:
    """Whether it looks like a problem, and not like a README or a folder of scripts."""
    try:
        if path.is_dir():
            return not is_output_folder(path) and bool(detect_layout(path, ReadOptions(), ReadSummary(path)))
        return not is_paperwork(path) and not is_label_list(path) and is_table(path, ReadOptions())
    except NoLayoutError:
        return False
    except TbenchError:
        return path.is_dir()  # Reading it will say what is wrong.


def read_problem(source: "Path | DataFrame", name: str, reading: ReadOptions) -> Problem:
    """The works in the source's order. It says what it understood."""
    account = ReadSummary(source if isinstance(source, Path) else Path(name))
    with one_encoding_notice():
        found = (
            _read_path(source, reading, account)
            if isinstance(source, Path)
            else _read_frame(source, name, reading, account)
        )
    found = named(without_blind_test(found, account), account.codes, account)
    if not found:
        raise TbenchError(f"{account.data}: holds no labelled text. {account.left_out()}".strip())
    codes = {code: in_nfc(label) for code, label in account.codes.items() if label}
    skipped = [label if label in codes.values() else codes.get(label, label) for label in reading.skip_class]
    works = without_classes(with_a_test(found, account), skipped)
    for label in skipped:
        account.leave_out("class", "by --skip-class", label)
    notify(account.summary(works))
    for sentence in (*account.cautions, *account.remarks, *remarks_on(works)):
        notify(f"{name}: {sentence}")
    return Problem(ProblemInfo(name, cautions=tuple(account.cautions)), works, duplicates="drop", codes=codes)


def _read_frame(frame: "DataFrame", name: str, reading: ReadOptions, account: ReadSummary) -> list[Work]:
    if reading.encoding:
        raise TbenchError(f"{name}: encoding has no effect on a DataFrame. Leave it out.")
    return read_parts([Part(with_header(frame_table(frame, name), reading))], reading, account)


def _read_path(path: Path, reading: ReadOptions, account: ReadSummary) -> list[Work]:
    if not path.is_dir():
        works = _read_rows([TableFile(path)], reading, account)
        if not any(work.split for work in works) and (other := other_side(path)):
            account.remarks.append(f"{other.name} beside it is not used. To run that split, give their folder.")
        return works
    layout = detect_layout(path, reading, account)
    account.data = layout.folder
    if layout.shelves:
        _refuse_table_options(path, reading, "a folder in which each file is a work")
        return read_shelves(layout.shelves, layout.folder, reading.encoding, account)
    works = _read_rows(layout.tables, reading, account)
    labels = {work.label for work in works if work.split != "test"}
    for other in layout.unused:
        if not account.codes and (codes := names_of_codes(other, labels, reading.encoding)):
            account.codes = codes
            account.describe(f"classes named by {other.name}")
        else:
            account.pass_over(other, "beside the data")
    return works


def _read_rows(files: Sequence[TableFile], reading: ReadOptions, account: ReadSummary) -> list[Work]:
    if files[0].labels or files[0].is_class:
        _refuse_table_options(files[0].path, reading, "a file of texts alone")
        parts = [Part(file.table_of_texts(reading.encoding), file.split) for file in files]
    else:
        parts = file_parts([(file.path, file.split) for file in files], reading, account)
    return read_parts(parts, reading, account)


def _refuse_table_options(path: Path, reading: ReadOptions, layout: str) -> None:
    for option, is_given in (("--columns", reading.columns is not None), ("--no-header", reading.no_header)):
        if is_given:
            raise TbenchError(f"{path}: {option} has no effect on {layout}. Leave it out.")
