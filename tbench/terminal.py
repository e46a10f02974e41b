"""Notices, progress and plain tables. Only data goes to standard output."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from itertools import starmap, zip_longest

from tbench.privacy import hide_known

_is_wanted: ContextVar[Callable[[str], bool]] = ContextVar("is_wanted", default=bool)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with control characters spelt out, so that a name can't steer the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def notify(message: str) -> None:
    if _is_wanted.get()(message):
        print(printable(hide_known(message)), file=sys.stderr, flush=True)


def notices_once() -> AbstractContextManager[None]:
    """Within this, a problem that is read again doesn't repeat its notices."""
    said: set[str] = set()

    def is_new(message: str) -> bool:
        was_said = message in said
        said.add(message)
        return not was_said

    return _only_notices(is_new)


def no_notices() -> AbstractContextManager[None]:
    return _only_notices(lambda message: False)


@contextmanager
def _only_notices(is_wanted: Callable[[str], bool]) -> Iterator[None]:
    token = _is_wanted.set(is_wanted)
    try:
        yield
    finally:
        _is_wanted.reset(token)


def plain_table(header: Sequence[str], rows: Sequence[Sequence[str] | None], left: int = 1) -> str:
    """Align the first `left` columns left and the others right. A row of None is a rule."""
    lines = [None if row is None else [one_line(cell) for cell in row] for row in (header, None, *rows)]
    columns = zip_longest(*filter(None, lines), fillvalue="")
    widths = [max([_width(name) + 2, *map(_width, cells)]) for name, *cells in columns]

    def aligned(column: int, cell: str) -> str:
        padding = " " * (widths[column] - _width(cell))
        return cell + padding if column < left else padding + cell

    rule = ["-" * width for width in widths]
    return "\n".join("  ".join(starmap(aligned, enumerate(line or rule))).rstrip() for line in lines)


def _width(text: str) -> int:
    """In a terminal's cells, of which an ideograph takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


@contextmanager
def progress_bar(title: str, total: int | None, in_bytes: bool = False) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances the bar. Without a terminal there is no bar."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn() if in_bytes else progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("left:"),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, speed_estimate_period=3600
    ) as bar:
        task = bar.add_task(one_line(title), total=total)
        yield lambda amount: bar.advance(task, amount)
