"""Read a workbook's sheets with calamine. `workbooks` runs this file as a program, in a process of its own.

calamine makes room for every cell between a sheet's first and last, and copies a text for each cell that repeats it. A
file of a few kilobytes can thus ask for more memory than there is, and calamine then aborts the process. Neither size
can be learnt beforehand, so this process has a limit of memory.

The arguments are the workbook's path, the limits of memory, cells and characters, and optionally a sheet's name. The
output is a line of JSON for each sheet, each followed by a line for each row that is not empty. A sheet's line is an
object with its `name`, and a row's is an array of its number and its values.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

TOO_LARGE = 3
"""The exit status if the workbook is past a limit."""


def _lines(path: str, most_cells: int, most_characters: int, wanted: str | None) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with Path(path).open("rb") as stream:  # Given a stream, calamine goes by the contents and not by the suffix.
        workbook = CalamineWorkbook.from_filelike(stream)
    for about in workbook.sheets_metadata:
        is_hidden = about.visible != SheetVisibleEnum.Visible
        yield {"name": about.name, "is_hidden": is_hidden}
        is_wanted = about.name.strip().casefold() == wanted if wanted is not None else not is_hidden
        if not is_wanted or about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.start is None or sheet.end is None:
            continue
        most_cells -= sheet.height * (sheet.end[1] + 1)
        if most_cells < 0:
            raise MemoryError
        margin = [""] * sheet.start[1]
        for number, values in enumerate(sheet.to_python(), sheet.start[0] + 1):
            if values.count("") == len(values):
                continue
            while values[-1] == "":
                values.pop()
            most_characters -= sum(len(value) for value in values if isinstance(value, str))
            if most_characters < 0:
                raise MemoryError
            yield [number, *margin, *values]


def _main(path: str, memory: str, most_cells: str, most_characters: str, wanted: str | None = None) -> int | str:
    with suppress(ImportError, ValueError):  # Not every system has these limits, and it may have lower ones.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
    encoder = json.JSONEncoder(default=str)  # Dates and times become text.
    try:
        for line in _lines(path, int(most_cells), int(most_characters), wanted):
            sys.stdout.write(encoder.encode(line) + "\n")
    except MemoryError:
        return TOO_LARGE
    except BaseException as error:  # A panic in calamine is no Exception.
        return str(error)
    return 0


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
