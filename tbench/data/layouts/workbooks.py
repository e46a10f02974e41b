"""Read a sheet of an Excel or OpenDocument workbook as rows of text cells."""

import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from msgspec import Struct

from tbench import shell
from tbench.data.layouts import workbook_process
from tbench.data.layouts.cells import Row, check_row_count, value_cell
from tbench.errors import TbenchError, first_few, suggest
from tbench.files import FILE_LIMIT, MEGABYTE, read_bytes

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
CELL_LIMIT = 25_000_000
_MEMORY_LIMIT = 3000 * MEGABYTE


class Sheet(Struct, frozen=True):
    """A sheet's rows that are not empty, numbered as a spreadsheet shows them.

    Each row runs from column A to its last filled cell. An error such as #N/A is an empty cell. `others` names the
    workbook's sheets that were passed over, although they are hidden or hold something.
    """

    name: str
    rows: list[Row]
    is_hidden: bool = False
    others: list[str] = []


def read_sheet(path: Path, name: str | None = None, limit: int = FILE_LIMIT) -> Sheet:
    """Return the sheet of this name, or else the only one that holds a table. The limit of bytes holds unpacked too."""
    sheets = _read_sheets(path, name, limit)
    if name is not None:
        chosen = [sheet for sheet in sheets if sheet.name.strip().casefold() == name.strip().casefold()]
        if not chosen:
            raise TbenchError(f"{path}: there is no sheet '{name}'. {suggest(name, [each.name for each in sheets])}")
        if not chosen[0].rows:
            raise TbenchError(f"{path}: the sheet '{chosen[0].name}' is empty.")
        return chosen[0]

    candidates = [sheet for sheet in sheets if _holds_a_table(sheet)] or [sheet for sheet in sheets if sheet.rows]
    if len(candidates) > 1:
        offers = first_few([f"--sheet {shell.quote(sheet.name)}" for sheet in candidates], 20)
        raise TbenchError(f"{path}: several sheets hold a table. Say which to read, with one of: {offers}")
    if not candidates:
        hidden = [f"--sheet {shell.quote(sheet.name)}" for sheet in sheets if sheet.is_hidden]
        advice = f" To read a hidden one, add {first_few(hidden)}" if hidden else ""
        raise TbenchError(f"{path}: its sheets are empty.{advice}")
    [chosen_sheet] = candidates
    chosen_sheet.others.extend(
        each.name for each in sheets if each is not chosen_sheet and (each.rows or each.is_hidden)
    )
    return chosen_sheet


def _holds_a_table(sheet: Sheet) -> bool:
    """A sheet of notes has a single column, or a single row."""
    wide_rows = (row for row in sheet.rows if sum(map(bool, row.cells)) > 1)
    return bool(next(wide_rows, None) and next(wide_rows, None))


def _read_sheets(path: Path, name: str | None, limit: int) -> list[Sheet]:
    """Return every sheet. Only the one that is named has its rows, or else all that are not hidden have."""
    if path.name.startswith("~$"):
        raise TbenchError(f"{path}: this is the lock file of an open workbook. Give the workbook itself.")
    _check_unpacked_size(path, limit)
    command = [
        sys.executable,
        "-P",
        workbook_process.__file__,
        str(path),
        *map(str, (_MEMORY_LIMIT, CELL_LIMIT, limit)),
    ]
    command += [] if name is None else [name.strip().casefold()]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    cause = done.stderr.decode(errors="replace").strip()
    if done.returncode == workbook_process.TOO_LARGE or "memory allocation" in cause or "limit exceeded" in cause:
        raise TbenchError(
            f"{path}: unpacked, it is over the limit of {limit // MEGABYTE} MB or of {CELL_LIMIT:,} cells. Empty cells "
            "count up to the last filled one, so delete any stray cell far from the table, or save the sheet as CSV."
        )
    if done.returncode:
        raise TbenchError(
            f"{path}: can't be read as a workbook ({cause.splitlines()[-1] if cause else 'the reader stopped'}). "
            "Open it in a spreadsheet, and save it as .xlsx or CSV, with no password."
        )
    check_row_count(done.stdout.count(b"\n["), path)

    sheets: list[Sheet] = []
    for line in map(json.loads, BytesIO(done.stdout)):
        if isinstance(line, dict):
            sheets.append(Sheet(rows=[], **line))
        elif any(cells := tuple(map(_cell, line[1:]))):
            sheets[-1].rows.append(Row(line[0], cells))
    return sheets


def _check_unpacked_size(path: Path, limit: int) -> None:
    """Every format but .xls is a ZIP archive. If this file is no sound one, calamine will say what is wrong."""
    data = read_bytes(path, limit)
    with suppress(zipfile.BadZipFile, ValueError, NotImplementedError), zipfile.ZipFile(BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise TbenchError(f"{path}: unpacked, it is over the limit of {limit // MEGABYTE} MB.")


def _cell(value: object) -> str:
    """A line break in a cell becomes a line feed, as it does in a text file."""
    return value_cell(value.replace("\r\n", "\n").replace("\r", "\n") if isinstance(value, str) else value)
