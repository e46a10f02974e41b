"""Find and read the layouts in which each file is a work.

A work's class comes from the folder that holds it, or else from the author in its name or its TEI header.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tbench.data.layouts.columns import refuse_table_options
from tbench.data.layouts.documents import XML_SUFFIXES, Document, read_documents
from tbench.data.layouts.formats import has_table_suffix
from tbench.data.layouts.listing import DataFile, Folder, files_in, is_readme_or_licence
from tbench.data.layouts.splits import (
    choose_splits,
    in_split_order,
    is_only_a_split,
    may_name_a_split,
    split_named,
    words_of,
)
from tbench.data.layouts.summary import BESIDE_THE_DATA, ReadSummary
from tbench.errors import TbenchError, first_few
from tbench.model import ReadOptions, Split, Work
from tbench.terminal import printable

_STYLO_OUTPUT = re.compile(r"stylo_config|classify_config|table_with_frequencies|freq_table_\w+|final_results")


class NoLayoutError(TbenchError):
    """Nothing in the folder looks like a data set."""


def no_layout_error(folder: Folder) -> NoLayoutError:
    """Return the error for a folder with no classes, which names the usual layouts."""
    return NoLayoutError(
        f"{folder.path}: found no classes in it, and a problem needs at least two classes. Use <class>/*.txt, "
        "train/<class>/*.txt with test/<class>/*.txt, files named Author_Title.txt, or train.csv with test.csv."
    )


# Finding the files


def find_class_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `<class>/*.txt`."""
    return _files_in_class_folders(folder, None, summary) if len(folder.filled_subfolders) > 1 else None


def find_author_files(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find files named `Author_Title.txt`, or TEI files whose headers may name their authors."""
    return _files_naming_authors(folder, None, summary)


def find_split_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `train/<class>/*.txt` or `train/Author_Title.txt`, with the same for the other splits."""
    if not (splits := split_subfolders(folder)):
        return None
    summary.describe(f"a folder a split ({', '.join(each.name for each in splits)})")
    summary.leave_out_others(folder.path, [each.path for each in splits])
    files = []
    for subfolder, split in splits.items():
        if subfolder.subfolders:
            files += _files_in_class_folders(subfolder, split, summary)
        elif named := _files_naming_authors(subfolder, split, summary):
            files += named
        else:
            raise no_layout_error(subfolder)
    return files


def find_class_split_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `<class>/train/*.txt`, with the same for the other splits."""
    if len(folder.filled_subfolders) < 2:
        return None
    by_class = {each: _splits_of_class(each) for each in folder.filled_subfolders}
    splits = {subfolder: split for found in by_class.values() for subfolder, split in found.items()}
    has_train_and_other = any({"train"} < set(found.values()) for found in by_class.values())
    if not has_train_and_other or any(map(_holds_classes_or_tables, splits)):
        return None
    if lacking := [each for each, found in by_class.items() if not found]:
        raise TbenchError(
            f"{lacking[0].path}: has no folder for a split, but {next(iter(splits)).path} is one. "
            "Put this class's texts in train/ and test/ too, or move the folder away."
        )

    splits = in_split_order(splits)
    summary.describe("a folder a class")
    summary.describe(f"each with a folder a split ({first_few(list(dict.fromkeys(each.name for each in splits)))})")
    class_paths = list(dict.fromkeys(each.path.parent for each in splits))
    for parent in (folder.path, *class_paths):
        summary.leave_out_others(parent, [*class_paths, *(each.path for each in splits)])
    return [
        DataFile(path, split, printable(subfolder.path.parent.name))
        for subfolder, split in splits.items()
        for path in files_in(subfolder.path)
    ]


def _files_in_class_folders(folder: Folder, split: Split | None, summary: ReadSummary) -> list[DataFile]:
    summary.leave_out_others(folder.path, [each.path for each in folder.subfolders])
    summary.describe("a folder a class")
    files = []
    for subfolder in folder.subfolders:
        if not (paths := list(files_in(subfolder.path))):
            summary.leave_out_path(subfolder.path, "with no text")
        label = printable(subfolder.name)
        files += [DataFile(path, split, label) for path in paths]
    return files


def _files_naming_authors(folder: Folder, split: Split | None, summary: ReadSummary) -> list[DataFile] | None:
    """Return the folder's files if they may name authors. They get their labels when their headers have been read."""
    tables = [path for path in folder.files if has_table_suffix(path)]
    if len(tables) > len(folder.files) / 2 and not has_authors(folder.files):
        raise TbenchError(
            f"{folder.path}: holds several tables ({first_few([path.name for path in tables])}), and none is named "
            f"for training. Give one, such as {tables[0]}, or all with --suite {folder.path}."
        )
    if not may_name_authors(folder.files):
        return None
    summary.leave_out_others(folder.path, folder.files)
    return [DataFile(path, split) for path in folder.files]


# Telling splits from classes


def split_subfolders(folder: Folder) -> dict[Folder, Split]:
    """Return the subfolders that are splits, if there is one for training and at least one other."""
    candidates = {each.name: each for each in folder.subfolders if _may_be_a_split(each)}
    splits = choose_splits(candidates, folder.path)
    return {candidates[name]: split for name, split in splits.items()} if len(set(splits.values())) > 1 else {}


def refuse_half_a_split(folder: Folder) -> None:
    """Raise an error if a lone `train` or `test` folder would be taken for a class. A `dev` one may well be a class."""
    for subfolder in folder.subfolders:
        if is_only_a_split(subfolder.name) and split_named(subfolder.name) != "dev":
            raise TbenchError(
                f"{folder.path}: has {subfolder.name}/ but not the other side of the split. "
                f"Add it, or give {subfolder.path} to run folds."
            )


def _may_be_a_split(folder: Folder) -> bool:
    """A class may be called `test_cricket`, so a folder with such a name must also hold classes or tables."""
    if is_only_a_split(folder.name):
        return True
    if not may_name_a_split(folder.name):
        return False
    if folder.subfolders or any(map(has_table_suffix, folder.files)):
        return True
    authors = {_author_in_name(path, "_") for path in folder.files if "_" in path.stem}
    return len(authors) > 1 or has_authors(folder.files)


def _splits_of_class(folder: Folder) -> dict[Folder, Split]:
    """Return a class's subfolders that are named for a split, as `train` is, or `spam_train` in the class `spam`."""
    splits = {}
    for subfolder in folder.subfolders:
        name = subfolder.name
        if not is_only_a_split(name):
            name = " ".join(word for word in words_of(name) if word not in words_of(folder.name))
        if is_only_a_split(name) and (split := split_named(name)):
            splits[subfolder] = split
    return splits


def _holds_classes_or_tables(folder: Folder) -> bool:
    """If a split's folder does, then the folder above it is one of several data sets, and not a class."""
    tables = sum(map(has_table_suffix, folder.files))
    return len(folder.subfolders) > len(folder.files) or tables > len(folder.files) / 2


# Authors in the names of files


def has_authors(paths: Sequence[Path]) -> bool:
    """Return whether the files' names give several authors, and one of them more than once."""
    return _separator_after_author(paths) is not None


def may_name_authors(paths: Sequence[Path]) -> bool:
    """Return whether any of the files may give its author, in its name or in a TEI header."""
    return any(_author_in_name(path, "_") or path.suffix.lower() in XML_SUFFIXES for path in paths) or has_authors(
        paths
    )


def _separator_after_author(paths: Sequence[Path]) -> str | None:
    """Return the separator that gives a repeated author. A hyphen counts only if most of the names have one."""
    for separator in ("_", " - ", "-"):
        works = Counter(author for path in paths if (author := _author_in_name(path, separator)))
        if len(works) > 1 and max(works.values()) > 1 and (separator == "_" or works.total() > len(paths) / 2):
            return separator
    return None


def _author_in_name(path: Path, separator: str) -> str:
    author, found, _ = path.stem.partition(separator)
    return author if found else ""


# Reading the files


def read_files_as_works(
    folder: Folder, files: list[DataFile], options: ReadOptions, summary: ReadSummary
) -> list[Work]:
    """Return a work for each file that holds text, named by its path. A file with no label takes its author for one."""
    refuse_table_options(summary.root, options, "a folder in which each file is a work")
    by_path = {}
    for file in files:
        if is_readme_or_licence(file.path) or (not file.label and _STYLO_OUTPUT.fullmatch(file.path.stem)):
            summary.leave_out_path(file.path, BESIDE_THE_DATA)
        else:
            by_path[file.path] = file
    documents = list(read_documents(by_path, options, summary))
    unlabelled = [document for document in documents if not by_path[document.path].label]
    authors = _authors(unlabelled, summary) if unlabelled else {}

    works = []
    for document in documents:
        file = by_path[document.path]
        if label := file.label or printable(authors[file.path]):
            name = printable(file.path.relative_to(folder.path).as_posix())
            works.append(Work(name, label, file.split, document.text))
        else:
            summary.leave_out_path(file.path, "with no author")
    _refuse_splits_as_classes(works, folder)
    summary.notices += _notices(works)
    return works


def _authors(documents: Sequence[Document], summary: ReadSummary) -> dict[Path, str]:
    """Return each file's author. A name with an underscore is the best evidence, then a TEI header, then a hyphen."""
    separator = _separator_after_author([document.path for document in documents])
    if separator != "_" and any(document.author for document in documents):
        summary.describe("a file a work with its author in the TEI header")
        return {document.path: document.author for document in documents}
    separator = separator or "_"
    summary.describe(f"files named Author{separator}Title")
    return {document.path: _author_in_name(document.path, separator) for document in documents}


def _refuse_splits_as_classes(works: Sequence[Work], folder: Folder) -> None:
    labels = sorted({work.label for work in works})
    if all(map(is_only_a_split, labels)) and {"train", "test"} <= set(map(split_named, labels)):
        raise TbenchError(
            f"{folder.path}: the files' names give splits ({first_few(labels)}), but no classes. If each file is a "
            "work, move them to train/<class>/ and test/<class>/. If each line is, put the lines and their labels in "
            "a table."
        )


# Signs that the folders or names that were taken for classes are something else


def _notices(works: Sequence[Work]) -> Iterator[str]:
    paths_by_class: dict[str, list[PurePosixPath]] = {}
    for work in works:
        paths_by_class.setdefault(work.label, []).append(PurePosixPath(work.name))
    if len(paths_by_class) > 1:
        yield from _different_kinds_of_file(paths_by_class)
        yield from _same_subfolders(paths_by_class)
    yield from _unused_split(works)


def _different_kinds_of_file(paths_by_class: dict[str, list[PurePosixPath]]) -> Iterator[str]:
    """A repository has folders of scripts and of docs, which would pass for classes."""
    first_class_by_suffix: dict[str, str] = {}
    for label, paths in sorted(paths_by_class.items()):
        # What follows a dot may also be a serial number or a checksum.
        suffixes = Counter(path.suffix.lower() if path.suffix[1:].isalpha() else ".txt" for path in paths)
        first_class_by_suffix.setdefault(suffixes.most_common(1)[0][0], label)
    if len(first_class_by_suffix) > 1:
        examples = sorted(f"{label} has {suffix}" for suffix, label in first_class_by_suffix.items())
        yield (
            f"the classes hold different kinds of file ({first_few(examples)}). "
            "If these folders are not classes, give the folder or table that holds the texts."
        )


def _same_subfolders(paths_by_class: dict[str, list[PurePosixPath]]) -> Iterator[str]:
    """The true classes may lie a level lower, as in `part1/ham`, `part1/spam`, `part2/ham` and `part2/spam`."""
    subfolders = [{_folder_below(label, path) for path in paths} for label, paths in paths_by_class.items()]
    shared = [name for name in set.intersection(*subfolders) if name and not split_named(name)]
    if len(shared) > 1:
        yield (
            f"each class has the subfolders {first_few(sorted(shared))}, which are pooled. "
            "If those are the classes, give one of the folders that hold them."
        )


def _folder_below(label: str, path: PurePosixPath) -> str:
    names = path.parts[:-1]
    return names[names.index(label) + 1] if label in names[:-1] else ""


def _unused_split(works: Sequence[Work]) -> Iterator[str]:
    splits = Counter(split_named(work.name) for work in works if work.split is None)
    if splits["train"] and splits["test"] and splits[None] < splits.total() / 2:
        yield (
            "most files' paths name a split, which is not used. "
            "To use it, move them to train/<class>/ and test/<class>/."
        )
