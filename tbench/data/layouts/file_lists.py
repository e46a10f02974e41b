"""Read the files that a table lists under `--columns file=A`, and recognise a column of paths."""

import os
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from tbench.data.layouts.cells import CellTable
from tbench.data.layouts.documents import read_documents
from tbench.data.layouts.summary import ReadSummary
from tbench.errors import TbenchError
from tbench.model import ReadOptions, Work
from tbench.terminal import one_line, printable

_SAMPLE_CELLS = 50
_NAME_OF_DOCUMENT = re.compile(r"(?!\w\w+://).{1,300}\.(txt|text|xml|tei|x?html?|md|pdf|docx?|rtf)", re.IGNORECASE)


def holds_paths(table: CellTable, index: int) -> bool:
    """Return whether nearly all the first cells of a column are names of documents, or of files beside the table."""

    def is_path(cell: str) -> bool:
        is_relative = not cell.startswith(("/", "\\"))  # Merely looking for a file on a network share calls its server.
        return bool(_NAME_OF_DOCUMENT.fullmatch(cell)) or (is_relative and _is_file(_path_in(table, cell)))

    cells = list(islice(filter(None, table.cells_at(index)), _SAMPLE_CELLS))
    return len(set(cells)) > 1 and sum(map(is_path, cells)) >= 0.9 * len(cells)


def full_paths(table: CellTable, cells: Sequence[str]) -> list[str]:
    """Return the absolute path in each filled cell of a column. Raise an error if one is no file's."""
    paths = [cell and _path_in(table, cell) for cell in cells]
    missing = [index for index, path in enumerate(paths) if path and not _is_file(path)]
    if missing:
        others = f", nor one for {len(missing) - 1:,} more of the rows" if len(missing) > 1 else ""
        raise TbenchError(
            f"{table.where(table.rows[missing[0]])}: there is no file '{one_line(cells[missing[0]])[:300]}'{others}. "
            "A path must be absolute, or start from the table's own folder."
        )
    return paths


def with_texts_of_files(
    works: Sequence[Work], table: CellTable, options: ReadOptions, summary: ReadSummary
) -> list[Work]:
    """Give each work the text of the file whose full path it holds. The path names it, unless a column does."""
    by_path: dict[Path, Work] = {}
    repeated = []
    for work in works:
        first = by_path.setdefault(Path(work.text), work)
        if (first.label, first.split, first.meta) != (work.label, work.split, work.meta):
            raise TbenchError(
                f"{table.origin}: lists {work.text} twice, with another label, split or domain. "
                "A file has only one of each."
            )
        if first is not work:
            repeated.append(Path(work.text))
    if not by_path:
        return []

    # Names are stored with results, so they start from a folder that holds all the files, and are never absolute.
    if len(drives := sorted({path.drive.upper() for path in by_path})) > 1:
        raise TbenchError(f"{table.origin}: lists files on {' and '.join(drives)}. Put them all on one drive.")
    folder, common = Path(_path_in(table, ".")), Path(os.path.commonpath([path.parent for path in by_path]))
    summary.root = folder if common.is_relative_to(folder) else common
    summary.listed_files = list(by_path)
    summary.describe("a file for each row")
    for path in repeated:
        summary.leave_out("row", "with a file that is listed twice", summary.name_of(path))
    found, by_row = [], {}
    for document in read_documents(by_path, options, summary):
        work = by_path[document.path]
        name = work.name if summary.names_works else printable(summary.name_of(document.path))
        found.append(replace(work, name=name, text=document.text))
        by_row[work.name] = found[-1]
    for cells in summary.spare_cells:
        cells.works[:] = [by_row.get(work.name, work) for work in cells.works]
    return found


def _path_in(table: CellTable, cell: str) -> str:
    return os.path.normpath(Path(table.origin).parent.resolve() / cell.replace("\\", "/"))


def _is_file(path: str) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises an error for a name that is too long.)
