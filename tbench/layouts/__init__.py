"""From users' folders, tables and frames to works."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tbench.errors import TbenchError
from tbench.files import one_encoding_notice
from tbench.layouts import classes, label_lists
from tbench.layouts.account import Account
from tbench.layouts.classes import without_classes
from tbench.layouts.documents import is_output_folder, is_paperwork
from tbench.layouts.folders import read_shelves
from tbench.layouts.frames import frame_table
from tbench.layouts.row_files import TableFile, other_side
from tbench.layouts.survey import NoLayoutError, survey
from tbench.layouts.table_files import is_table
from tbench.layouts.table_parts import Part, file_parts, with_header
from tbench.layouts.tables import read_parts
from tbench.model import Card, Problem, Reading, Work
from tbench.terminal import notify

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["can_read", "read_problem", "without_classes"]


def can_read(path: Path) -> bool:
    """Whether it looks like a problem, and not like a README or a folder of scripts."""
    try:
        if path.is_dir():
            return not is_output_folder(path) and bool(survey(path, Reading(), Account(path)))
        return not is_paperwork(path) and not label_lists.is_label_list(path) and is_table(path, Reading())
    except NoLayoutError:
        return False
    except TbenchError:
        return path.is_dir()  # Reading it will say what is wrong.


def read_problem(source: "Path | DataFrame", name: str, reading: Reading) -> Problem:
    """The works in the source's order. It says what it understood."""
    account = Account(source if isinstance(source, Path) else Path(name))
    with one_encoding_notice():
        found = (
            _read_path(source, reading, account)
            if isinstance(source, Path)
            else _read_frame(source, name, reading, account)
        )
    found = classes.named(classes.without_blind_test(found, account), account.codes, account)
    if not found:
        raise TbenchError(f"{account.data}: holds no labelled text. {account.left_out()}".strip())
    codes = {code: classes.in_nfc(label) for code, label in account.codes.items() if label}
    skipped = [label if label in codes.values() else codes.get(label, label) for label in reading.skip_class]
    works = without_classes(classes.with_a_test(found, account), skipped)
    for label in skipped:
        account.leave_out("class", "by --skip-class", label)
    notify(account.summary(works))
    for sentence in (*account.cautions, *account.remarks, *classes.remarks_on(works)):
        notify(f"{name}: {sentence}")
    return Problem(Card(name, cautions=tuple(account.cautions)), works, duplicates="drop", codes=codes)


def _read_frame(frame: "DataFrame", name: str, reading: Reading, account: Account) -> list[Work]:
    if reading.encoding:
        raise TbenchError(f"{name}: encoding has no effect on a DataFrame. Leave it out.")
    return read_parts([Part(with_header(frame_table(frame, name), reading))], reading, account)


def _read_path(path: Path, reading: Reading, account: Account) -> list[Work]:
    if not path.is_dir():
        works = _read_rows([TableFile(path)], reading, account)
        if not any(work.split for work in works) and (other := other_side(path)):
            account.remarks.append(f"{other.name} beside it is not used. To run that split, give their folder.")
        return works
    layout = survey(path, reading, account)
    account.data = layout.folder
    if layout.shelves:
        _refuse_table_options(path, reading, "a folder in which each file is a work")
        return read_shelves(layout.shelves, layout.folder, reading.encoding, account)
    works = _read_rows(layout.tables, reading, account)
    labels = {work.label for work in works if work.split != "test"}
    for other in layout.unused:
        if not account.codes and (codes := label_lists.names_of_codes(other, labels, reading.encoding)):
            account.codes = codes
            account.describe(f"classes named by {other.name}")
        else:
            account.pass_over(other, "beside the data")
    return works


def _read_rows(files: Sequence[TableFile], reading: Reading, account: Account) -> list[Work]:
    if files[0].labels or files[0].is_class:
        _refuse_table_options(files[0].path, reading, "a file of texts alone")
        parts = [Part(file.table_of_texts(reading.encoding), file.split) for file in files]
    else:
        parts = file_parts([(file.path, file.split) for file in files], reading, account)
    return read_parts(parts, reading, account)


def _refuse_table_options(path: Path, reading: Reading, layout: str) -> None:
    for option, is_given in (("--columns", reading.columns is not None), ("--no-header", reading.no_header)):
        if is_given:
            raise TbenchError(f"{path}: {option} has no effect on {layout}. Leave it out.")
