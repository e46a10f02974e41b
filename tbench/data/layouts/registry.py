"""List the layouts that users' texts may have, detect which one a folder has, and read it into a problem.

To add a layout, add an entry to `LAYOUTS`. To add a table's file format, see `formats`.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from msgspec import Struct
from msgspec.structs import replace

from tbench import shell
from tbench.data.layouts import folders, labels, pan, parts, tables
from tbench.data.layouts.columns import FILE, parse_columns
from tbench.data.layouts.documents import GUTENBERG, XML_SUFFIXES
from tbench.data.layouts.formats import is_table
from tbench.data.layouts.listing import (
    DEPTH_LIMIT,
    NOT_PLAIN_TEXT,
    DataFile,
    Folder,
    is_output_folder,
    is_readme_or_licence,
)
from tbench.data.layouts.splits import split_named
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError, first_few
from tbench.files import one_encoding_notice
from tbench.model import PRETEXT_OF_FILES, PRETEXT_OF_ROWS, Problem, ProblemInfo, ReadOptions, Work
from tbench.terminal import notify

if TYPE_CHECKING:
    from pandas import DataFrame

    InMemory = DataFrame | Mapping[str, DataFrame]  # Hugging Face's Dataset may stand for a DataFrame.

Evidence = Literal["strong", "medium", "weak", "none"]
ONE_CLASS = "one-class"


class Layout(Struct, frozen=True):
    """A way to arrange texts and their labels in a folder.

    `find` tests whether a folder fits. If it does, `find` describes the layout in the summary and returns the files to
    read. Otherwise it returns None, or raises an error if the folder is a faulty case of this layout. `read` turns the
    files into works.

    `evidence` is how much a fit shows. A strong fit is always taken. A medium one gives way to a subfolder that holds
    texts or splits. A weak one gives way to any subfolder that the folder seems only to wrap. A layout whose fit
    shows nothing is taken only when `--layout` names it.
    """

    name: str
    find: Callable[[Folder, ReadOptions, ReadSummary], list[DataFile] | None]
    read: Callable[[Folder, list[DataFile], ReadOptions, ReadSummary], list[Work]]
    evidence: Evidence = "strong"


# Of two layouts that fit with the same evidence, the first is taken.
LAYOUTS = (
    Layout("file-list", tables.find_file_list, tables.read_rows_as_works),
    Layout("pan", pan.find_pan_problem, folders.read_files_as_works),
    Layout("table-folders", tables.find_table_folders, tables.read_rows_as_works),
    Layout("split-folders", folders.find_split_folders, folders.read_files_as_works),
    Layout("split-files", tables.find_split_files, tables.read_rows_as_works),
    Layout("table", tables.find_table, tables.read_rows_as_works, "medium"),
    Layout("class-split-folders", folders.find_class_split_folders, folders.read_files_as_works, "weak"),
    Layout("class-folders", folders.find_class_folders, folders.read_files_as_works, "weak"),
    Layout("author-files", folders.find_author_files, folders.read_files_as_works, "weak"),
    Layout("class-subfolders", folders.find_class_subfolders, folders.read_files_as_works, "none"),
    Layout("splits-in-names", folders.find_splits_in_names, folders.read_files_as_works, "none"),
    Layout(ONE_CLASS, folders.find_one_class, folders.read_files_as_works, "none"),
)


class _Match(Struct, frozen=True):
    """A layout that fits a folder, with the files that it found there."""

    layout: Layout
    folder: Folder
    files: list[DataFile]


def read_problem(source: "Path | InMemory", name: str, options: ReadOptions, expected: Collection[str] = ()) -> Problem:
    """Read a folder, a table's file or tables in memory, in the source's order. A notice tells what was understood.

    `expected` are classes, such as `unknown`, that raise no question, because the caller deals with them.
    """
    if options.read_as:  # These answers give what that release did. Readers check `read_as` for their other questions.
        answers = {"test_labels": options.test_labels or "real", "numbered_files": options.numbered_files or "works"}
        options = replace(options, exact_labels=True, **answers)
    summary = ReadSummary(source if isinstance(source, Path) else Path(name))
    with one_encoding_notice():
        found = _read_works(source, name, options, summary)
    if summary.has_rows and set(options.keep_elements) - {GUTENBERG}:
        raise TbenchError(f"{summary.root}: --keep-elements has no effect on a table's rows. Leave it out.")
    works, codes = labels.settle_classes(found, options, summary, expected)
    works, question = _settle_parts(works, options, summary)

    notify(summary.line(works))
    for sentence in (*summary.cautions, *summary.notices):
        notify(f"{name}: {sentence}")
    info = ProblemInfo(name, cautions=tuple(summary.cautions), preparation=summary.preparation(works))
    pretext = PRETEXT_OF_ROWS if summary.has_rows else PRETEXT_OF_FILES
    return Problem(
        info,
        works,
        pretext,
        duplicates="drop",
        codes=codes,
        question=question,
        has_single_rows=summary.has_rows and not summary.names_works,
        has_own_rows=summary.has_rows,
        corrections=tuple(summary.corrections),
    )


def can_read(path: Path) -> bool:
    """Return whether the path looks like a problem, and not like a README or a folder of scripts."""
    options = ReadOptions()
    try:
        if not path.is_dir():
            return not is_readme_or_licence(path) and not labels.is_label_list(path) and is_table(path, options)
        if is_output_folder(path):
            return False
        _detect_layout(Folder(path), options, ReadSummary(path))
    except folders.NoLayoutError:
        return False
    except TbenchError:
        return path.is_dir()  # It is a faulty problem, and reading it will say what is wrong.
    return True


def holds_one_class(path: Path) -> bool:
    """Return whether a folder has only the texts of one class, as `known/Austen/*.txt` and `Austen/*.txt` have."""
    if not path.is_dir():
        return False
    folder = Folder(path)
    inner = _wrapped_folder(folder, ReadOptions()) or folder
    if inner.filled_subfolders or not inner.files or folders.has_authors(inner.files):
        return False
    # In a class's own folder, an underscore in a file's name doesn't follow an author.
    is_plain = all(each.suffix.lower() == ".txt" and not split_named(each.name) for each in inner.files)
    return (inner is not folder and is_plain) or not can_read(path)


def listed_files(path: Path, options: ReadOptions) -> list[Path]:
    """Return the files that are read because a table at this path lists them, under `--columns file=A`."""
    summary = ReadSummary(path)
    if FILE in parse_columns(options.columns):
        _read_works(path, "", options, summary)
    return summary.listed_files


def _read_works(source: "Path | InMemory", name: str, options: ReadOptions, summary: ReadSummary) -> list[Work]:
    if options.layout not in (None, "table") and not (isinstance(source, Path) and source.is_dir()):
        raise TbenchError(
            f"{summary.root}: --layout {options.layout} is for a folder, and this is not one. Leave it out."
        )
    summary.has_rows = FILE not in parse_columns(options.columns)  # The rows of a table of paths stand for files.
    if not isinstance(source, Path):
        return tables.read_in_memory(source, name, options, summary)
    if not source.is_dir():
        return tables.read_table_file(source, options, summary)
    match = (_named_layout if options.layout else _detect_layout)(Folder(source), options, summary)
    summary.data_path, summary.layout = match.folder.path, match.layout.name
    summary.has_rows &= match.layout.read is tables.read_rows_as_works
    return match.layout.read(match.folder, match.files, options, summary)


def _settle_parts(works: tuple[Work, ...], options: ReadOptions, summary: ReadSummary) -> tuple[tuple[Work, ...], str]:
    """Return the works with the parts of each under one name, and any question that must precede folds."""
    may_be_parts = not (summary.has_rows or summary.names_works or options.numbered_files == "works")
    series = parts.series_of_files(works) if may_be_parts else {}
    if options.numbered_files != "parts":
        about_rows = "" if options.read_as else parts.question_about_rows(summary.spare_cells, works, options.columns)
        return works, about_rows or parts.question_about_files(works, series)
    if not series:
        raise TbenchError(
            f"{summary.root}: has no series of numbered files, such as emma_01.txt and emma_02.txt, so "
            "--numbered-files parts has no effect. Leave it out, or name the parts of each work in that way."
        )
    summary.describe("numbered files as parts of works")
    return tuple(replace(work, name=series.get(work.name, work.name)) for work in works), ""


def _named_layout(folder: Folder, options: ReadOptions, summary: ReadSummary) -> _Match:
    """Return the layout that `--layout` names. Raise an error unless it fits the folder or one that it wraps."""
    layout = next(each for each in LAYOUTS if each.name == options.layout)
    inner: Folder | None = folder
    for _ in range(DEPTH_LIMIT):
        if not inner:
            break
        if (files := layout.find(inner, options, summary)) is not None:
            return _Match(layout, inner, files)
        outer, inner = inner, _wrapped_folder(inner, options)
        summary.leave_out_others(outer.path, [inner.path] if inner else [])
    seen = [f"{each.name}/" for each in folder.subfolders] + [path.name for path in folder.files]
    raise TbenchError(f"{folder.path}: doesn't fit --layout {layout.name}. It holds {first_few(seen) or 'nothing'}.")


def _detect_layout(folder: Folder, options: ReadOptions, summary: ReadSummary, depth: int = 0) -> _Match:
    """Return the layout of the folder, or of the subfolder that it wraps. Raise an error if none fits."""
    try:
        return _best_fit(folder, options, summary, depth)
    except folders.AmbiguousLayoutError:
        raise
    except TbenchError as error:
        if not folders.may_be_class_folders(folder) or pan.problem_file(folder):
            raise
        names = first_few([each.name for each in folders.hidden_classes(folder) + folder.filled_subfolders])
        raise folders.AmbiguousLayoutError(
            f"{error} If the folders {names} are classes, add --layout class-folders."
        ) from None


def _best_fit(folder: Folder, options: ReadOptions, summary: ReadSummary, depth: int) -> _Match:
    def first_match(evidence: Evidence) -> _Match | None:
        for layout in LAYOUTS:
            if layout.evidence == evidence and (files := layout.find(folder, options, summary)) is not None:
                return _Match(layout, folder, files)
        return None

    if match := first_match("strong"):
        return match
    folders.refuse_half_a_split(folder)
    if (match := first_match("medium")) and not _has_data_below(folder, options, depth):
        return match
    if (inner := _wrapped_folder(folder, options)) and depth < DEPTH_LIMIT:
        summary.leave_out_others(folder.path, [inner.path])
        return _detect_layout(inner, options, summary, depth + 1)
    if match := first_match("weak"):
        return match
    if named_for_splits := [path.name for path in folder.files if split_named(path.name)]:
        raise TbenchError(
            f"{folder.path}: found no labels in {first_few(named_for_splits)}. "
            "If each line is a label, a space and a text, add --no-header."
        )
    raise folders.no_layout_error(folder)


def _has_data_below(folder: Folder, options: ReadOptions, depth: int) -> bool:
    """Return whether a subfolder holds texts or splits, so that a table beside it only describes them."""
    if depth >= DEPTH_LIMIT:
        return False
    for subfolder in folder.filled_subfolders:
        with suppress(TbenchError):
            match = _detect_layout(subfolder, options, ReadSummary(subfolder.path), depth + 1)
            if match.layout.read is folders.read_files_as_works:
                return any(file.path.suffix.lower() in ("", ".txt", *XML_SUFFIXES) for file in match.files)
            return any(file.split for file in match.files)
    return False


def _wrapped_folder(folder: Folder, options: ReadOptions) -> Folder | None:
    """Return the subfolder that holds the data, if the folder only wraps it, as a download often does."""
    if len(folder.filled_subfolders) == 1:
        texts = [path for path in folder.files if path.suffix.lower() not in NOT_PLAIN_TEXT]
        return None if folders.has_authors(texts) else folder.filled_subfolders[0]
    data_sets = [subfolder for subfolder in folder.filled_subfolders if _has_own_splits(subfolder, options)]
    if len(data_sets) > 1:
        raise TbenchError(
            f"{folder.path}: holds several data sets ({first_few([each.name for each in data_sets])}). "
            f"Give one, such as {data_sets[0].path}, or all with --suite {shell.quote(folder.path)}."
        )
    return data_sets[0] if data_sets else None


def _has_own_splits(folder: Folder, options: ReadOptions, levels: int = 2) -> bool:
    """Return whether the folder has splits that are tables or hold classes, as a data set has and a class has not."""
    if sum(bool(split_named(each.name) and each.subfolders) for each in folder.subfolders) > 1:
        return True
    with suppress(TbenchError):
        if len(tables.tables_named_for_splits(folder, options)) > 1:
            return True
    return levels > 1 and any(_has_own_splits(each, options, levels - 1) for each in folder.subfolders)
