"""Find and read the layouts in which each row is a work: one table, or a table for each split.

A table may come in several files: as shards, as texts beside their labels, or as a file for each class. This module
loads the tables and settles their headers and splits. `columns` then turns their rows into works.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from tbench.data.layouts import lines
from tbench.data.layouts.cells import CellTable
from tbench.data.layouts.columns import (
    SplitTable,
    expected_headings,
    header_is_data,
    parse_columns,
    refuse_table_options,
    works_from_tables,
)
from tbench.data.layouts.documents import XML_SUFFIXES
from tbench.data.layouts.folders import has_authors, may_name_authors, split_subfolders
from tbench.data.layouts.formats import frame_table, has_table_suffix, is_table, read_tables, table_stem
from tbench.data.layouts.labels import is_label_list, names_of_codes
from tbench.data.layouts.listing import DataFile, Folder, entries
from tbench.data.layouts.splits import SPLIT_WORDS, choose_splits, may_name_a_split, split_named, words_of
from tbench.data.layouts.summary import BESIDE_THE_DATA, ReadSummary
from tbench.errors import TbenchError, first_few
from tbench.model import ReadOptions, Split, Work

if TYPE_CHECKING:
    from pandas import DataFrame

_MOST_FILES_OPENED = 30
_SHARD_NAME = re.compile(r"(?P<prefix>.*?)\d+-of-(?P<total>\d+)")


# Finding the files


def find_table(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the one table in a folder. If it is a lone `train.csv`, its name gives no split."""
    training = [replace(file, split=None) for file in tables_named_for_splits(folder, options)]
    files = training or _files_of_one_table(folder.files, options)
    return files if files and len(folder.filled_subfolders) < 2 else None


def find_split_files(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `train.csv` with `test.csv`, in any format."""
    files = tables_named_for_splits(folder, options)
    if len({file.split for file in files}) < 2:
        return None
    summary.describe("a file a split")
    return files


def find_table_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `train/data.csv` with `test/data.csv`, in any format."""
    splits = split_subfolders(folder)
    if not splits or any(each.subfolders for each in splits):
        return None
    tables = [_files_of_one_table(subfolder.files, options, split) for subfolder, split in splits.items()]
    if not all(tables):
        return None
    summary.describe(f"a folder a split ({', '.join(each.name for each in splits)})")
    return [file for files in tables for file in files]


def tables_named_for_splits(folder: Folder, options: ReadOptions) -> list[DataFile]:
    """Return the folder's tables whose names give the splits of one data set, in the order of the splits."""
    paths = [path for path in folder.files if may_name_a_split(table_stem(path))]
    if len(paths) > _MOST_FILES_OPENED:  # So many files are documents, unless they are shards.
        paths = list(filter(has_table_suffix, paths))
    labels_files = _labels_files(paths, options)
    by_stem = _first_by_stem(labels_files or (path for path in paths if is_table(path, options)))
    splits = {by_stem[stem]: split for stem, split in choose_splits(by_stem, folder.path).items()}
    _check_shards(list(splits))
    return [DataFile(path, split, labels_file=labels_files.get(path)) for path, split in splits.items()]


def file_of_other_split(path: Path) -> Path | None:
    """Return the file beside this one whose name differs only in its split, as `test.csv` does from `train.csv`."""

    def other_words(file: Path) -> list[str]:
        return [word for word in words_of(file.name) if word not in SPLIT_WORDS]

    if not (split := split_named(path.name)):
        return None
    others = (file for file in entries(path.parent) if split_named(file.name) not in (None, split))
    return next((file for file in others if other_words(file) == other_words(path)), None)


def _files_of_one_table(paths: Sequence[Path], options: ReadOptions, split: Split | None = None) -> list[DataFile]:
    """Return the files that make one table. Return none if there are several tables, or documents beside it."""
    if len(labels_files := _labels_files(paths, options)) == 1:
        return [DataFile(texts, split, labels_file=labels) for texts, labels in labels_files.items()]
    if lines.are_class_files(paths):
        return [DataFile(path, split, label=path.suffix[1:]) for path in paths]

    paths = [path for path in paths if not is_label_list(path)]
    tables = [path for path in paths if has_table_suffix(path)]
    if not tables and len(paths) == 1 and is_table(paths[0], options):
        tables = paths
    texts = [path for path in paths if path.suffix.lower() in (".txt", *XML_SUFFIXES) and path not in tables]
    is_one_table = len({tuple(words_of(path.name)) for path in tables}) == 1  # Shards' numbers are not words.
    if not is_one_table or sum(may_name_authors([path]) for path in texts) > 1 or has_authors(texts):
        return []
    _check_shards(tables)
    return [DataFile(path, split) for path in _first_by_stem(tables).values()]


def _labels_files(paths: Sequence[Path], options: ReadOptions) -> dict[Path, Path]:
    """Return each file of texts with the file that labels its lines.

    A table has labels of its own, so a file beside it that holds each label only once merely lists them.
    """
    return {
        texts: labels
        for texts, labels in lines.find_pairs(paths).items()
        if not has_table_suffix(texts)
        and (lines.repeats_a_line(labels, options.encoding) or not is_table(texts, options))
    }


def _first_by_stem(paths: Iterable[Path]) -> dict[str, Path]:
    """Return the files by their stems, so that a table that is given in two formats is read once."""
    by_stem: dict[str, Path] = {}
    for path in paths:
        by_stem.setdefault(table_stem(path), path)
    return by_stem


def _check_shards(paths: Sequence[Path]) -> None:
    """Raise an error if names such as `train-00000-of-00002` show that a shard is missing."""
    shards = Counter(match.groups() for path in paths if (match := _SHARD_NAME.match(path.name)))
    for (prefix, total), count in shards.items():
        if count < int(total):
            raise TbenchError(
                f"{paths[0].parent}: has {count} of the {int(total)} shards {prefix}*. Download the rest."
            )


# Reading the files


def read_rows_as_works(folder: Folder, files: list[DataFile], options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Return a work for each row of the files. A list of labels beside them may name their numbered classes."""
    works = works_from_tables(_load_tables(files, options, summary), options, summary)
    labels = {work.label for work in works if work.split != "test"}
    for path in _paths_beside(folder, files):
        if not summary.codes and (codes := names_of_codes(path, labels, options)):
            summary.codes = codes
            summary.describe(f"classes named by {path.name}")
        else:
            summary.leave_out_path(path, BESIDE_THE_DATA)
    return works


def read_table_file(path: Path, options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Return a work for each row of a file that the user gave by itself."""
    works = works_from_tables(_load_tables([DataFile(path)], options, summary), options, summary)
    if not any(work.split for work in works) and (other := file_of_other_split(path)):
        summary.notices.append(f"{other.name} beside it is not used. To run that split, give their folder.")
    return works


def read_frame(frame: "DataFrame", name: str, options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Return a work for each row of a DataFrame."""
    if options.encoding:
        raise TbenchError(f"{name}: encoding has no effect on a DataFrame. Leave it out.")
    return works_from_tables([SplitTable(_settle_header(frame_table(frame, name), options))], options, summary)


def _paths_beside(folder: Folder, files: Sequence[DataFile]) -> list[Path]:
    """Return all else that is in the folder, or in a subfolder that holds one of the files."""
    parents = dict.fromkeys([folder.path, *(file.path.parent for file in files)])
    used = {*parents, *(file.path for file in files), *(file.labels_file for file in files)}
    return [path for parent in parents for path in entries(parent) if path not in used]


def _load_tables(files: Sequence[DataFile], options: ReadOptions, summary: ReadSummary) -> list[SplitTable]:
    """Return the files' tables. The first shows whether they all have a header, which a small one might not show."""
    first, *others = files
    if unlike := [file for file in others if _is_texts_alone(file) != _is_texts_alone(first)]:
        raise TbenchError(
            f"{first.path} and {unlike[0].path} are in different forms: only one is a table with its own labels. "
            "Save every split in the same way."
        )
    if _is_texts_alone(first):
        refuse_table_options(first.path, options, "a file of texts alone")
    tables = _tables_in(first, options, summary)
    if tables[0].table.may_lack_header and header_is_data(tables[0].table, parse_columns(options.columns)):
        options = replace(options, no_header=True)
        tables.clear()  # A large table is not held twice.
        tables += _tables_in(first, options, ReadSummary(summary.root))
    return tables + [table for file in others for table in _tables_in(file, options, summary)]


def _is_texts_alone(file: DataFile) -> bool:
    return bool(file.label or file.labels_file)


def _tables_in(file: DataFile, options: ReadOptions, summary: ReadSummary) -> list[SplitTable]:
    """Return the file's one table, or else those of its tables that are named for splits."""
    if file.labels_file:
        return [SplitTable(lines.paired_table(file.path, file.labels_file, options.encoding), file.split)]
    if file.label:
        return [SplitTable(lines.class_table(file.path, file.label, options.encoding), file.split)]
    tables = read_tables(file.path, options, expected_headings(parse_columns(options.columns)))
    if len(tables) == 1:
        return [SplitTable(_settle_header(table, options), file.split) for table in tables.values()]
    splits = choose_splits(tables, file.path)
    if not splits or file.split:
        raise TbenchError(f"{file.path}: holds several tables ({first_few(list(tables))}), which are not its splits.")
    for key in sorted(tables.keys() - splits.keys()):
        summary.leave_out("array", "outside the splits", key)
    return [SplitTable(_settle_header(tables[key], options), split) for key, split in splits.items()]


def _settle_header(table: CellTable, options: ReadOptions) -> CellTable:
    """Return the table with the header that it is to have. Raise an error if `--no-header` can't be right."""
    if not table.header and table.may_lack_header and table.rows and not options.no_header:  # As in JSON's arrays.
        table = replace(table, header=table.rows[0].cells, rows=table.rows[1:])
    names = [name for name in table.header if name]
    if names and names == [str(index) for index in range(len(names))]:  # pandas writes 0, 1, 2 for no names.
        return replace(table, header=("",) * len(table.header))
    if options.no_header and table.rows and {"text", "label"} <= {cell.lower() for cell in table.rows[0].cells}:
        raise TbenchError(f"{table.origin}: its first row is a header. Leave --no-header out.")
    if options.no_header and table.header:
        raise TbenchError(f"{table.origin}: --no-header has no effect on {table.kind}. Leave it out.")
    return table
