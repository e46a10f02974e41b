"""Signs that the folders or names that were taken for classes are something else.

A file a work: in a folder for each class, or in one folder with its author in its name or its TEI header.

Find the folders that are the sides of a split.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from msgspec import Struct

from tbench.data.layouts.documents import XML_SUFFIXES, Document, contents, files_in, is_paperwork, read_documents
from tbench.data.layouts.labels import (
    ORDER,
    ReadSummary,
    choose_splits,
    is_only_a_split,
    may_name_a_split,
    split_named,
    words_of,
)
from tbench.data.layouts.table_files import has_table_suffix
from tbench.errors import TbenchError, first_few
from tbench.model import Split, Work
from tbench.terminal import printable


def doubts(works: Sequence[Work]) -> Iterator[str]:
    """Each work's name is its path."""
    paths: dict[str, list[PurePosixPath]] = {}
    for work in works:
        paths.setdefault(work.label, []).append(PurePosixPath(work.name))
    if len(paths) > 1:
        yield from _other_kinds_of_file(paths)
        yield from _same_subfolders(paths)
    yield from _unused_split(works)


def _other_kinds_of_file(paths: dict[str, list[PurePosixPath]]) -> Iterator[str]:
    """A repository has folders of scripts and docs, which would pass for classes."""
    kinds = {label: Counter(map(_kind, found)).most_common(1)[0][0] for label, found in sorted(paths.items())}
    if len(set(kinds.values())) > 1:
        first_of_kind = {kind: label for label, kind in reversed(kinds.items())}
        examples = sorted(f"{label} has {kind}" for kind, label in first_of_kind.items())
        yield (
            f"the classes hold different kinds of file ({first_few(examples)}). "
            "If these folders are not classes, give the folder or table that holds the texts."
        )


def _kind(path: PurePosixPath) -> str:
    """What follows a dot may also be a serial number or a checksum."""
    return path.suffix.lower() if path.suffix[1:].isalpha() else ".txt"


def _same_subfolders(paths: dict[str, list[PurePosixPath]]) -> Iterator[str]:
    """As in `part1/ham`, `part1/spam`, `part2/ham` and `part2/spam`."""
    subfolders = [{_folder_below(label, path) for path in found} for label, found in paths.items()]
    shared = [name for name in set.intersection(*subfolders) if name and not split_named(name)]
    if len(shared) > 1:
        yield (
            f"each class has the subfolders {first_few(sorted(shared))}, which are pooled. "
            "If those are the classes, give one of the folders that hold them."
        )


def _folder_below(label: str, path: PurePosixPath) -> str:
    folders = path.parts[:-1]
    return folders[folders.index(label) + 1] if label in folders[:-1] else ""


def _unused_split(works: Sequence[Work]) -> Iterator[str]:
    named = Counter(split_named(work.name) for work in works if work.split is None)
    if named["train"] and named["test"] and named[None] < named.total() / 2:
        yield (
            "most files' paths name a split, which is not used. "
            "To use it, move them to train/<class>/ and test/<class>/."
        )


_STYLO_OUTPUT = re.compile(r"stylo_config|classify_config|table_with_frequencies|freq_table_\w+|final_results")


class ClassFolder(Struct, frozen=True):
    """Files that share a split, and a class too unless each gives its own."""

    files: list[Path]
    label: str | None
    split: Split | None


def class_shelves(folders: Sequence[Path], split: Split | None, account: ReadSummary) -> list[ClassFolder]:
    account.describe("a folder a class")
    shelves = []
    for folder in folders:
        if not (files := list(files_in(folder))):
            account.pass_over(folder, "with no text")
        shelves.append(ClassFolder(files, printable(folder.name), split))
    return shelves


def may_name_authors(files: Sequence[Path]) -> bool:
    return any(_author(path, "_") or path.suffix.lower() in XML_SUFFIXES for path in files) or has_authors(files)


def has_authors(files: Sequence[Path]) -> bool:
    """Whether the files' names give several authors, one of them more than once."""
    return _mark_after_author(files) is not None


def read_shelves(shelves: Sequence[ClassFolder], root: Path, encoding: str | None, account: ReadSummary) -> list[Work]:
    documents = [list(read_documents(_texts(shelf, account), encoding, account)) for shelf in shelves]
    unsorted = [each for shelf, found in zip(shelves, documents, strict=True) if not shelf.label for each in found]
    authors = _authors(unsorted, account) if unsorted else {}
    works = []
    for shelf, found in zip(shelves, documents, strict=True):
        for document in found:
            if label := shelf.label or printable(authors[document.path]):
                name = printable(document.path.relative_to(root).as_posix())
                works.append(Work(name, label, shelf.split, document.text))
            else:
                account.pass_over(document.path, "with no author")
    _refuse_splits_as_classes(works, root)
    account.remarks += doubts(works)
    return works


def _refuse_splits_as_classes(works: Sequence[Work], root: Path) -> None:
    labels = sorted({work.label for work in works})
    if all(map(is_only_a_split, labels)) and {"train", "test"} <= set(map(split_named, labels)):
        raise TbenchError(
            f"{root}: the files' names give splits ({first_few(labels)}), but no classes. If each file is a work, move "
            "them to train/<class>/ and test/<class>/. If each line is, put the lines and their labels in a table."
        )


def _texts(shelf: ClassFolder, account: ReadSummary) -> list[Path]:
    texts = []
    for path in shelf.files:
        if is_paperwork(path) or (not shelf.label and _STYLO_OUTPUT.fullmatch(path.stem)):
            account.pass_over(path, "beside the data")
        else:
            texts.append(path)
    return texts


def _authors(documents: Sequence[Document], account: ReadSummary) -> dict[Path, str]:
    """An underscore ends an author's name. A TEI header is better evidence than a hyphen or a serial number."""
    mark = _mark_after_author([document.path for document in documents])
    if mark != "_" and any(document.author for document in documents):
        account.describe("a file a work with its author in the TEI header")
        return {document.path: document.author for document in documents}
    account.describe(f"files named Author{mark or '_'}Title")
    return {document.path: _author(document.path, mark or "_") for document in documents}


def _mark_after_author(files: Sequence[Path]) -> str | None:
    for mark in ("_", " - ", "-"):
        works = Counter(author for path in files if (author := _author(path, mark)))
        if len(works) > 1 and max(works.values()) > 1 and (mark == "_" or 2 * works.total() > len(files)):
            return mark
    return None


def _author(path: Path, mark: str) -> str:
    author, found, _ = path.stem.partition(mark)
    return author if found else ""


def find_sides(parent: Path, folders: Sequence[Path]) -> dict[Path, Split]:
    """One for training and at least one other, or none."""
    chosen = choose_splits([path.name for path in folders if _may_be_a_side(path)], parent)
    return {parent / name: split for name, split in chosen.items()} if len(set(chosen.values())) > 1 else {}


def find_sides_in_classes(folders: Sequence[Path]) -> dict[Path, Split]:
    """The sides in `<class>/train/` and `<class>/test/`, in the order of the splits, or none."""
    inside = {folder: contents(folder) for folder in folders}
    sides: dict[Path, Split] = {}
    for folder, (_, subfolders) in inside.items():
        sides |= {path: split for path in subfolders if (split := _side_of_class(path.name, folder.name))}
    has_whole_split = any(
        {"train"} < {split for side, split in sides.items() if side.parent == folder} for folder in folders
    )
    if not has_whole_split or any(map(_holds_classes, sides)):
        return {}
    if lacking := [folder for folder in folders if any(inside[folder]) and folder not in {p.parent for p in sides}]:
        raise TbenchError(
            f"{lacking[0]}: has no folder for a split, but {next(iter(sides))} is one. "
            "Put this class's texts in train/ and test/ too, or move the folder away."
        )
    return dict(sorted(sides.items(), key=lambda side: ORDER.index(side[1])))


def _side_of_class(name: str, label: str) -> Split | None:
    """As `train`, or `spam_train` in the class `spam`."""
    rest = name if is_only_a_split(name) else " ".join(word for word in words_of(name) if word not in words_of(label))
    return split_named(rest) if is_only_a_split(rest) else None


def _holds_classes(side: Path) -> bool:
    """Then the folder above it is one of several data sets, and not a class."""
    files, folders = contents(side)
    return len(folders) > len(files) or 2 * sum(map(has_table_suffix, files)) > len(files)


def refuse_half_a_split(parent: Path, folders: Sequence[Path]) -> None:
    """Such a folder would be taken for a class. One called `dev` or `valid` may well be a class."""
    for path in folders:
        if is_only_a_split(path.name) and split_named(path.name) != "dev":
            raise TbenchError(
                f"{parent}: has {path.name}/ but not the other side of the split. Add it, or give {path} to run folds."
            )


def _may_be_a_side(folder: Path) -> bool:
    """A class may be called `test_cricket`, so such a folder is a side only if it holds classes or tables."""
    if is_only_a_split(folder.name):
        return True
    if not may_name_a_split(folder.name):
        return False
    files, folders = contents(folder)
    authors = {path.stem.partition("_")[0] for path in files if "_" in path.stem}
    return bool(folders) or len(authors) > 1 or has_authors(files) or any(map(has_table_suffix, files))
