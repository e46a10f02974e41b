"""What a person sees while tbench works: notices, progress bars and plain tables.

Notices and progress go to standard error, so that standard output holds only data.
"""

import io
import logging
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from tbench.privacy import hide_known

_LOGGER = logging.getLogger("tbench")
_is_wanted: ContextVar[Callable[[str], bool]] = ContextVar("is_wanted", default=bool)
_PLACEHOLDER = "\ue000"
# U+202A to U+202E and U+2066 to U+2069 set the direction of all the text that follows them.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_in_utf8() -> None:
    """Make this process print UTF-8, even to a pipe or a file on Windows, which would get a legacy code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def notify(message: str) -> None:
    """Tell the user something, with known secrets hidden, through the logger "tbench".

    The level is WARNING because `logging` writes such records to standard error even when nothing is configured.
    """
    if _is_wanted.get()(message):
        _LOGGER.warning(printable(hide_known(message)))


@contextmanager
def notices_to_stderr() -> Iterator[None]:
    """Within this, notices go to standard error alone, even if a plugin gives the root logger a handler or a level."""
    handler, level, propagate = _StderrHandler(), _LOGGER.level, _LOGGER.propagate
    _LOGGER.addHandler(handler)
    _LOGGER.setLevel(logging.WARNING)
    _LOGGER.propagate = False
    try:
        yield
    finally:
        _LOGGER.removeHandler(handler)
        _LOGGER.setLevel(level)
        _LOGGER.propagate = propagate


class _StderrHandler(logging.Handler):
    """Looks up `sys.stderr` for each notice, because a progress bar replaces it in order to print above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr, flush=True)


def notices_once() -> AbstractContextManager[None]:
    """Within this, each notice is given only once, although its problem may be read again."""
    given: set[str] = set()

    def is_new(message: str) -> bool:
        was_given = message in given
        given.add(message)
        return not was_given

    return _filtered_notices(is_new)


def no_notices() -> AbstractContextManager[None]:
    """Within this, no notice is given."""
    return _filtered_notices(lambda message: False)


@contextmanager
def _filtered_notices(is_wanted: Callable[[str], bool]) -> Iterator[None]:
    """Filter the notices of this thread alone, which a filter on the logger could not do."""
    token = _is_wanted.set(is_wanted)
    try:
        yield
    finally:
        _is_wanted.reset(token)


@contextmanager
def progress_bar(title: str, total: int | None, in_bytes: bool = False) -> Iterator[Callable[..., None]]:
    """Show a progress bar on a terminal. Yield the function that advances it, which may add words to its title."""
    if not sys.stderr.isatty():
        yield lambda amount, words="": None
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
        yield lambda amount, words="": bar.update(
            task, advance=amount, description=one_line(f"{title} {words}".strip())
        )


def plain_table(header: Sequence[str], rows: Sequence[Sequence[str] | None], left: int = 1) -> str:
    """Return a table with its first `left` columns aligned left and the others right. A row of None is a rule."""
    from tabulate import SEPARATING_LINE, tabulate

    # tabulate measures wide characters only with wcwidth, whose import would take a twentieth of a short run. So each
    # cell that is not ASCII is laid out as a placeholder of its width, and is put back afterwards.
    set_aside: list[str] = []

    def laid_out(row: Sequence[str]) -> list[str]:
        cells = [*map(one_line, row), *[""] * (len(header) - len(row))]
        set_aside.extend(cell for cell in cells if not cell.isascii())
        return [cell if cell.isascii() else _PLACEHOLDER * max(_width(cell), 1) for cell in cells]

    headings = laid_out(header)
    body = [SEPARATING_LINE if row is None else laid_out(row) for row in rows]
    alignment = ["left" if column < left else "right" for column in range(len(header))]
    table = tabulate(body, headings, colalign=alignment, disable_numparse=True)
    originals = iter(set_aside)
    return re.sub(f"{_PLACEHOLDER}+", lambda _: next(originals), table)


def _width(text: str) -> int:
    """Return the text's width in a terminal's cells, of which an ideograph takes two."""
    from rich.cells import cell_len

    return cell_len(text)


def printable(text: str) -> str:
    """Return the text with its control characters spelt out, so that a name can't alter the text around it."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    """Return the text as one printable line, with a single space between words."""
    return printable(" ".join(text.split()))
