"""Save what `tbench export` lists: as a CSV table, as JSON Lines, or as a folder with a text file for each work."""

import csv
import io
import json
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from tbench.compare.scores_file import FORMULA_STARTS
from tbench.errors import TbenchError
from tbench.files import write_together
from tbench.output import check_replaceable

Record = dict[str, Any]

# What Windows, macOS or Linux forbids in a file's name, hides, or takes for a device.
_UNFIT_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.|[. ]\Z|^(?:con|prn|aux|nul|com\d|lpt\d)(?=\.|\Z)', re.IGNORECASE)
_LONGEST_NAME = 60


def save_export(
    records: Sequence[Record], path: Path, *, are_works: bool, inputs: Collection[Path], overwrite: bool
) -> None:
    """Write the records to a .csv or .jsonl file, or else to a folder. A file that already holds them is left alone."""
    if path.suffix.lower() == ".csv":
        files = {path: _as_csv(records)}
    elif path.suffix.lower() == ".jsonl":
        files = {path: "".join(json.dumps(record) + "\n" for record in records).encode()}
    elif path.suffix or path.is_file():
        raise TbenchError(f"--output takes a .csv file, a .jsonl file or a folder, and {path} is none of those.")
    elif not are_works:
        raise TbenchError("A folder holds whole works. Add --works, or give --output a .csv or .jsonl file.")
    else:
        files = _as_text_files(records, path)
    changed = {file: data for file, data in files.items() if not (file.is_file() and file.read_bytes() == data)}
    check_replaceable(changed, precious=changed, reason="it holds something else", inputs=inputs, overwrite=overwrite)
    write_together(changed)


def _as_csv(records: Sequence[Record]) -> bytes:
    """Return a table of the fields that some record fills. Its byte order mark tells Excel the encoding."""
    columns = list(dict.fromkeys(field for record in records for field in record))
    columns = [field for field in columns if any(record.get(field) is not None for record in records)]
    rows: list[Sequence[object]] = [columns, *([record.get(field) for field in columns] for record in records)]
    # Escaping such a cell would change the text that a classifier sees.
    if any(isinstance(cell, str) and cell.startswith(FORMULA_STARTS) for row in rows for cell in row):
        raise TbenchError(
            f"Nothing was written, because some of these texts or labels begin with one of {' '.join(FORMULA_STARTS)}, "
            "which a spreadsheet would run as a formula. Give --output a .jsonl file instead."
        )
    stream = io.StringIO()
    csv.writer(stream).writerows([json.dumps(cell) if isinstance(cell, dict) else cell for cell in row] for row in rows)
    return stream.getvalue().encode("utf-8-sig")


def _as_text_files(works: Sequence[Record], folder: Path) -> dict[Path, bytes]:
    """Lay the works out as <class>/<work>.txt, inside train/ and test/ if they have a split."""
    if any(work["split"] == "aside" for work in works):
        raise TbenchError("A folder can't show that some of these works are set aside. Give --output a .jsonl file.")
    labels = {work["label"] for work in works}
    if len({label.casefold() for label in labels}) < len(labels) or any(_fit_name(each) != each for each in labels):
        raise TbenchError("Some of these classes can't each name a folder. Give --output a .jsonl file instead.")
    files = {}
    for work in works:
        name = _fit_name(work["work"].rpartition("/")[2].removesuffix(".txt"))
        path = folder / (work["split"] or "") / work["label"] / f"{name}.txt"
        files[str(path).casefold()] = path, work["text"].encode()
    if len(files) < len(works):
        raise TbenchError("Some of these works would share a file's name. Give --output a .jsonl file instead.")
    return dict(files.values())


def _fit_name(name: str) -> str:
    return _UNFIT_NAME.sub("-", name[:_LONGEST_NAME]) or "-"
