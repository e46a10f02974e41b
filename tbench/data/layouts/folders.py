"""Find and read the layouts in which each file is a work.

A work's class comes from the folder that holds it, or else from the author in its name or its TEI header.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from tbench import shell
from tbench.data.layouts.columns import parse_columns, refuse_table_options
from tbench.data.layouts.documents import XML_SUFFIXES, Document, read_documents
from tbench.data.layouts.formats import has_table_suffix
from tbench.data.layouts.listing import NOT_PLAIN_TEXT, DataFile, Folder, files_in, is_readme_or_licence
from tbench.data.layouts.splits import (
    choose_splits,
    in_split_order,
    is_only_a_split,
    may_name_a_split,
    split_named,
    without_split_word,
    words_of,
)
from tbench.data.layouts.summary import BESIDE_THE_DATA, ReadSummary
from tbench.errors import TbenchError, first_few
from tbench.model import ReadOptions, Split, Work
from tbench.terminal import printable

_DOCUMENT_SUFFIXES = (".txt", ".text", ".html", ".htm", *XML_SUFFIXES)
_STYLO_OUTPUT = re.compile(r"stylo_config|classify_config|table_with_frequencies|freq_table_\w+|final_results")


class NoLayoutError(TbenchError):
    """Nothing in the folder looks like a data set."""


class AmbiguousLayoutError(TbenchError):
    """The folder fits two layouts. The message offers the `--layout` for each."""


def no_layout_error(folder: Folder) -> NoLayoutError:
    """Return the error for a folder with no classes, which names the usual layouts."""
    return NoLayoutError(
        f"{folder.path}: found no classes in it, and a problem needs at least two classes. Use <class>/*.txt, "
        "train/<class>/*.txt with test/<class>/*.txt, files named Author_Title.txt, or train.csv with test.csv."
    )


# Finding the files


def find_class_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `<class>/*.txt`."""
    if len(folder.filled_subfolders) + bool(options.layout and hidden_classes(folder)) < 2:
        return None
    files = _files_in_class_folders(folder, None, options, summary)
    if not _are_classes_settled(options):
        _ask_about_kinds_of_file(folder, files)
        _ask_about_subfolders(folder, files)
    _ask_about_splits_in_names(folder, files, "class-folders", options)
    return files


def find_one_class(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the texts of a single class, which has the folder's name. Only `attribute` can use so few classes."""
    if folder.filled_subfolders or not folder.files:
        return None
    summary.describe("the texts of one class")
    summary.leave_out_others(folder.path, folder.files)
    return [DataFile(path, None, printable(folder.path.resolve().name)) for path in folder.files]


def find_class_subfolders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `<anything>/<class>/*.txt`, such as `part1/ham` and `part2/ham`, whose parts are pooled."""
    if not (parts := [each for each in folder.subfolders if each.subfolders]):
        return None
    summary.describe(f"folders that are pooled ({first_few([each.name for each in parts])})")
    summary.leave_out_others(folder.path, [each.path for each in parts])
    return [file for part in parts for file in _files_in_class_folders(part, None, options, summary)]


def find_splits_in_names(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find class folders or authors' files whose names give a split, as `ham_train/1.txt` and `ham/test1.txt` do."""
    if len(folder.filled_subfolders) > 1:
        files = _files_in_class_folders(folder, None, options, summary)
    elif not (files := _files_naming_authors(folder, None, summary) or []):
        return None
    summary.describe("each with its split in its path")
    files = [_with_split_in_name(file, folder) for file in files]
    if lacking := [file.path for file in files if not file.split and not is_readme_or_licence(file.path)]:
        raise TbenchError(f"{lacking[0]}: its path doesn't name one split. Put train, dev or test in its name.")
    return files


def find_author_files(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find files named `Author_Title.txt`, or TEI files whose headers may name their authors."""
    if files := _files_naming_authors(folder, None, summary):
        _ask_about_splits_in_names(folder, files, "author-files", options)
    return files


def find_split_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `train/<class>/*.txt` or `train/Author_Title.txt`, with the same for the other splits."""
    if not (splits := split_subfolders(folder)):
        return None
    if not (options.layout or options.read_as):
        _ask_about_folders_beside_splits(folder, splits)
    summary.describe(f"a folder a split ({', '.join(each.name for each in splits)})")
    summary.leave_out_others(folder.path, [each.path for each in splits])
    files = []
    for subfolder, split in splits.items():
        if subfolder.subfolders:
            files += _files_in_class_folders(subfolder, split, options, summary)
        elif named := _files_naming_authors(subfolder, split, summary):
            files += named
        else:
            raise no_layout_error(subfolder)
    return files


def find_class_split_folders(folder: Folder, options: ReadOptions, summary: ReadSummary) -> list[DataFile] | None:
    """Find the layout `<class>/train/*.txt`, with the same for the other splits."""
    hidden = hidden_classes(folder)
    by_class = {each: _splits_of_class(each) for each in folder.filled_subfolders + (hidden if options.layout else [])}
    if len(by_class) < 2:
        return None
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
    if not options.layout:
        _leave_out_hidden(hidden, "class-split-folders", summary)
    class_paths = list(dict.fromkeys(each.path.parent for each in splits))
    for parent in (folder.path, *class_paths):
        summary.leave_out_others(parent, [*class_paths, *(each.path for each in splits)])
    return [
        DataFile(path, split, printable(subfolder.path.parent.name))
        for subfolder, split in splits.items()
        for path in files_in(subfolder.path)
    ]


def hidden_classes(folder: Folder) -> list[Folder]:
    """Return the hidden subfolders with the same kind of file as another subfolder, as `.NET` does beside `Java`."""
    if not folder.hidden_subfolders:
        return []
    kinds = {_usual_suffix(files_in(each.path)) for each in folder.filled_subfolders}
    return [each for each in folder.hidden_subfolders if _usual_suffix(files_in(each.path)) in kinds - {""}]


def _leave_out_hidden(hidden: list[Folder], layout: str, summary: ReadSummary) -> None:
    for each in hidden:
        summary.leave_out_path(each.path, f"with a hidden name, which --layout {layout} would take for a class")


def _usual_suffix(paths: Iterable[Path]) -> str:
    """Return the commonest suffix of the files, if there are any. A serial number or a checksum counts as `.txt`."""
    suffixes = Counter(path.suffix.lower() if path.suffix[1:].isalpha() else ".txt" for path in paths)
    return max(suffixes, key=lambda suffix: suffixes[suffix], default="")


def _files_in_class_folders(
    folder: Folder, split: Split | None, options: ReadOptions, summary: ReadSummary
) -> list[DataFile]:
    hidden = hidden_classes(folder)
    if not options.layout:
        _leave_out_hidden(hidden, "split-folders" if split else "class-folders", summary)
    summary.leave_out_others(folder.path, [each.path for each in folder.subfolders])
    summary.describe("a folder a class")
    files = []
    for subfolder in (hidden if options.layout else []) + folder.subfolders:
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
            f"for training. Give one, such as {tables[0]}, or all with --suite {shell.quote(folder.path)}."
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


def may_be_class_folders(folder: Folder) -> bool:
    """Return whether there are several subfolders, each of which holds texts itself, and not just tables or folders."""
    subfolders = folder.filled_subfolders + hidden_classes(folder)
    return len(subfolders) > 1 and all(each.files and not _holds_classes_or_tables(each) for each in subfolders)


def _with_split_in_name(file: DataFile, folder: Folder) -> DataFile:
    """Return the file with the split that its path names, and with that word taken out of its label."""
    label = file.label and (without_split_word(file.label) or file.label)
    return DataFile(file.path, split_named(file.path.relative_to(folder.path).as_posix()), label)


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
    if not (options.layout and all(file.label for file in files)):
        _refuse_splits_as_classes(works, folder)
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


# Questions, where the folders or names that would be taken for classes may be something else


def _are_classes_settled(options: ReadOptions) -> bool:
    return bool(options.layout) or options.exact_labels


def _paths_by_class(files: Sequence[DataFile]) -> dict[str, list[Path]]:
    paths: dict[str, list[Path]] = {}
    for file in files:
        if file.path.suffix.lower() not in NOT_PLAIN_TEXT and not is_readme_or_licence(file.path):
            paths.setdefault(str(file.label), []).append(file.path)
    return paths


def _ask_about_kinds_of_file(folder: Folder, files: Sequence[DataFile]) -> None:
    """A repository has folders of scripts, and of its texts as `tei` and as `txt`, which would pass for classes."""
    examples: dict[str, str] = {}
    for label, paths in _paths_by_class(files).items():
        suffix = _usual_suffix(paths)
        is_document = suffix in _DOCUMENT_SUFFIXES and f".{label.lower()}" not in _DOCUMENT_SUFFIXES
        examples.setdefault("a document" if is_document else suffix, f"{label} has {suffix}")
    if len(examples) > 1:
        raise AmbiguousLayoutError(
            f"{folder.path}: its folders hold different kinds of file ({first_few(list(examples.values()))}). If they "
            "are classes, add --layout class-folders. If not, give the folder or table that holds the texts."
        )


def _ask_about_subfolders(folder: Folder, files: Sequence[DataFile]) -> None:
    """The true classes may lie a level lower, as in `part1/ham`, `part1/spam`, `part2/ham` and `part2/spam`."""
    below = [{each.name for each in subfolder.filled_subfolders} for subfolder in folder.filled_subfolders]
    if len(shared := sorted(name for name in set.intersection(*below) if not split_named(name))) > 1:
        raise AmbiguousLayoutError(
            f"{folder.path}: each of its folders ({first_few(list(_paths_by_class(files)))}) has the subfolders "
            f"{first_few(shared)}. If the folders are the classes, add --layout class-folders. If the subfolders are, "
            "add --layout class-subfolders."
        )


def _ask_about_splits_in_names(folder: Folder, files: Sequence[DataFile], layout: str, options: ReadOptions) -> None:
    """Most paths may name a split, and give some class both training and test works, as `ham/train1.txt` does."""
    if options.layout or options.read_as or "split" in parse_columns(options.columns):
        return
    named = [each for file in files if (each := _with_split_in_name(file, folder)).split]
    splits: dict[str, set[Split | None]] = {}
    for file in named:
        splits.setdefault(file.label or _author_in_name(file.path, "_"), set()).add(file.split)
    if len(named) > len(files) / 2 and any({"train", "test"} <= each for each in splits.values()):
        raise AmbiguousLayoutError(
            f"{folder.path}: most of its paths name a split, as {named[0].path.relative_to(folder.path)} does. To run "
            f"that split, add --layout splits-in-names. To run folds instead, add --layout {layout}."
        )


def _ask_about_folders_beside_splits(folder: Folder, splits: dict[Folder, Split]) -> None:
    """`training` and `development` may be two classes of several, if the other folders hold the same as they do."""

    def contents(each: Folder) -> tuple[bool, str]:
        return bool(each.subfolders), _usual_suffix(files_in(each.path))

    if not (others := [each for each in folder.filled_subfolders if each not in splits]):
        return
    of_splits = set(map(contents, splits))
    alike = [each.name for each in others if contents(each) in of_splits]
    if len(alike) > ("test" in splits.values()):  # One folder more, such as stylo's `corpus`, is usual beside a test.
        raise AmbiguousLayoutError(
            f"{folder.path}: {first_few([each.name for each in splits])} are named like splits, but the same kind of "
            f"texts are also in {first_few(alike)}. If all these folders are classes, add --layout class-folders. "
            "To read the splits alone, add --layout split-folders."
            if all(each.subfolders or may_name_authors(each.files) for each in splits)
            else f"{folder.path}: {first_few([each.name for each in splits])} are named like splits, but hold no "
            "classes. If all the folders are classes, add --layout class-folders."
        )
