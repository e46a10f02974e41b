"""Find and read the layouts in which each row is a work: one table, or a table for each split.

A table may come in several files: as shards, as texts beside their labels, or as a file for each class. This module
loads the tables and settles their headers and splits. `columns` then turns their rows into works.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tbench.data.layouts import lines, pairs
from tbench.data.layouts.cells import CellTable, check_row_count
from tbench.data.layouts.columns import (
    FILE,
    SplitTable,
    expected_headings,
    header_is_data,
    parse_columns,
    refuse_table_options,
    works_from_tables,
)
from tbench.data.layouts.documents import XML_SUFFIXES
from tbench.data.layouts.folders import has_authors, may_name_authors, split_subfolders
from tbench.data.layouts.formats import (
    has_table_suffix,
    is_delimited_file,
    is_table,
    read_tables,
    refuse_options_of_formats,
    table_in_memory,
    table_stem,
)
from tbench.data.layouts.labels import is_label_list, names_of_codes
from tbench.data.layouts.listing import DataFile, Folder, entries
from tbench.data.layouts.splits import SPLIT_WORDS, choose_splits, may_name_a_split, split_named, words_of
from tbench.data.layouts.summary import BESIDE_THE_DATA, ReadSummary
from tbench.errors import TbenchError, first_few
from tbench.model import ReadOptions, Split, Work

_MOST_FILES_OPENED = 30
_SHARD_NAME = re.compile(r"(?P<prefix>.*?)\d+-of-(?P<total>\d+)")


# Finding the files


def find_file_list(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Under `--columns file=A`, find the table or the table for each split, whatever texts lie beside or below."""
    if FILE not in parse_columns(options.columns):
        return None
    tables = [path for path in folder.files if has_table_suffix(path)]
    return find_split_files(folder, options, summary) or _files_of_one_table(tables, options) or None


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
    labels_files = pairs.labels_files(paths, options)
    by_stem = _first_by_stem(labels_files or (path for path in paths if is_table(path, options)))
    if not by_stem:
        return _class_files(paths, folder.path)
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
    if len(labels_files := pairs.labels_files(paths, options)) == 1:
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


def _class_files(paths: Sequence[Path], origin: Path) -> list[DataFile]:
    """Return the files that are named for a split and a class, as `train.pos`, `train.neg` and `test.pos` are."""
    by_stem: dict[str, list[Path]] = {}
    for path in paths:
        by_stem.setdefault(path.stem, []).append(path)
    if not any(lines.are_class_files(group) for stem, group in by_stem.items() if may_name_a_split(stem)):
        return []
    by_stem = {stem: list(filter(lines.may_name_a_class, group)) for stem, group in by_stem.items()}
    splits = choose_splits([stem for stem, group in by_stem.items() if group], origin)
    return [DataFile(path, split, label=path.suffix[1:]) for stem, split in splits.items() for path in by_stem[stem]]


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
    listed = {each for file in summary.listed_files for each in (file, *file.parents)}
    for path in _paths_beside(folder, files):
        if not summary.codes and (codes := names_of_codes(path, labels, options)):
            summary.codes = codes
            summary.describe(f"classes named by {path.name}")
        elif path.resolve() not in listed:
            summary.leave_out_path(path, BESIDE_THE_DATA)
    return works


def read_table_file(path: Path, options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Return a work for each row of a file that the user gave by itself."""
    file = DataFile(path)
    if is_delimited_file(path) and "x" in words_of(path.name):  # Its labels may be in a file named y.
        file = DataFile(path, labels_file=pairs.labels_files(Folder(path.parent).files, options).get(path))
    works = works_from_tables(_load_tables([file], options, summary), options, summary)
    if not any(work.split for work in works) and (other := file_of_other_split(path)):
        summary.notices.append(f"{other.name} beside it is not used. To run that split, give their folder.")
    return works


def read_in_memory(source: Any, name: str, options: ReadOptions, summary: ReadSummary) -> list[Work]:
    """Return a work for each row of a DataFrame or a Hugging Face Dataset, or of a mapping from splits to those."""
    refuse_options_of_formats(name, options, "a table in memory")
    if isinstance(source, Mapping):
        parts = {f"{name}, '{key}'": (source[key], split) for key, split in _splits_of(source, name, summary).items()}
    else:
        parts = {name: (source, None)}
    tables = [
        SplitTable(_settle_header(table_in_memory(part, origin), options), split)
        for origin, (part, split) in parts.items()
    ]
    return works_from_tables(_checked_together(tables, name), options, summary)


def _splits_of(tables: Mapping[str, object], origin: object, summary: ReadSummary) -> Mapping[str, Split | None]:
    """Return the split of each of the named tables that is used. A lone table gives none, whatever its name."""
    if len(tables) == 1:
        return dict.fromkeys(tables)
    if not (splits := choose_splits(tables, origin)):
        raise TbenchError(
            f"{origin}: holds several tables ({first_few(list(tables))}), and none is named for a training split."
        )
    for key in sorted(tables.keys() - splits.keys()):
        summary.leave_out("table", "outside the splits", key)
    return splits


def _checked_together(tables: list[SplitTable], origin: object) -> list[SplitTable]:
    """Raise an error if the tables have too many rows in all, or number their classes in different ways."""
    check_row_count(sum(len(each.table.rows) for each in tables), origin)
    first = tables[0].table
    for each in tables:
        for column, names in each.table.class_names.items():
            if names != first.class_names.get(column, names)[: len(names)]:
                raise TbenchError(
                    f"{first.origin} and {each.table.origin} number the classes of '{column}' differently. "
                    "Give every split the same ClassLabel, or put the names themselves in the column."
                )
    return tables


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
    if _is_texts_alone(first) and not is_delimited_file(first.path):
        refuse_table_options(first.path, options, "a file of texts alone")
    tables = _tables_in(first, options, summary)
    if tables[0].table.may_lack_header and header_is_data(tables[0].table, parse_columns(options.columns)):
        options = replace(options, no_header=True)
        tables.clear()  # A large table is not held twice.
        tables += _tables_in(first, options, ReadSummary(summary.root))
    for file in others:
        tables = _checked_together(tables + _tables_in(file, options, summary), first.path.parent)
    return tables


def _is_texts_alone(file: DataFile) -> bool:
    return bool(file.label or file.labels_file)


def _tables_in(file: DataFile, options: ReadOptions, summary: ReadSummary) -> list[SplitTable]:
    """Return the file's one table, or else those of its tables that are named for splits."""
    if file.labels_file:
        return [SplitTable(pairs.paired_table(file.path, file.labels_file, options), file.split)]
    if file.label:
        return [SplitTable(lines.class_table(file.path, file.label, options.encoding), file.split)]
    tables = read_tables(file.path, options, expected_headings(parse_columns(options.columns)))
    if len(tables) > 1 and file.split:
        raise TbenchError(f"{file.path}: holds several tables ({first_few(list(tables))}), which are not its splits.")
    splits = _splits_of(tables, file.path, summary)
    return [SplitTable(_settle_header(tables[key], options), split or file.split) for key, split in splits.items()]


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
