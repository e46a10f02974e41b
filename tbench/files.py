"""Read users' files as text, within a limit of size, and write files so that none is ever left half written."""

import codecs
import io
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from tbench.errors import TbenchError, counted, first_few
from tbench.terminal import notify

MEGABYTE = 1_000_000
FILE_LIMIT = 500 * MEGABYTE
PACKED_SUFFIXES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_EMPTY = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
# The files that were taken for Windows-1252, as the keys of a dict, which keeps their order.
_guessed: ContextVar[dict[str, None] | None] = ContextVar("guessed", default=None)


def read_text(path: Path, encoding: str | None = None, limit: int = FILE_LIMIT) -> str:
    """Return a file's text, as `decode` gives it."""
    return decode(read_bytes(path, limit), path, encoding)


def read_unpacked_text(path: Path, encoding: str | None = None) -> str:
    """Return the text of a file that may be packed by gzip, bzip2 or xz. The limit holds after unpacking too."""
    data = read_bytes(path)
    if module := PACKED_SUFFIXES.get(path.suffix.lower()):
        import lzma
        import zlib

        try:
            with import_module(module).open(io.BytesIO(data)) as stream:
                data = stream.read(FILE_LIMIT + 1)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise TbenchError(f"{path}: can't be unpacked ({error}). Download it again.") from None
        if len(data) > FILE_LIMIT:
            raise TbenchError(f"{path}: unpacked, it is over the limit of {FILE_LIMIT // MEGABYTE} MB.")
    return decode(data, path, encoding)


def read_bytes(path: Path, limit: int = FILE_LIMIT) -> bytes:
    """Return a file's bytes. Raise an error if it is absent, is no regular file, or has more bytes than the limit."""
    if not path.is_file():
        raise TbenchError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}.")
    if (size := path.stat().st_size) > limit:
        raise TbenchError(f"{path}: {size / MEGABYTE:,.1f} MB is over the limit of {limit // MEGABYTE} MB.")
    return path.read_bytes()


def decode(data: bytes, origin: object, encoding: str | None = None) -> str:
    """Return the bytes as text with LF line ends. Raise an error that names the `origin` if they are not text.

    Unless an encoding is given, they must have a byte-order mark, or be UTF-8 or else Windows-1252.
    """
    if encoding is None:
        text = _decode_unnamed(data, origin)
    else:
        try:
            text = data.decode(encoding)
        except LookupError:
            raise TbenchError(f"'{encoding}' is not an encoding. Try one such as utf-8 or cp1251.") from None
        except UnicodeError as error:
            raise TbenchError(f"{origin}: not {encoding} text ({error}). Name its true --encoding.") from None
    if text is None or "\0" in text:
        cause = ""
        if text:
            line = text.count("\n", 0, text.index("\0")) + 1
            cause = f", for line {line} holds a NUL character"
        raise TbenchError(
            f"{origin}: not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}{cause}. "
            "If it is text, name its encoding with --encoding, such as latin-1, cp1251 or utf-16-le."
        )
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n")  # A CRLF file that was converted twice has these.
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def _decode_unnamed(data: bytes, origin: object) -> str | None:
    """Return the text of bytes whose encoding was not given, or None if they are in none of those that are tried."""
    from bs4.dammit import UnicodeDammit

    if data in _EMPTY:  # UnicodeDammit takes an empty text for a failure.
        return ""
    logging.getLogger("bs4.dammit").disabled = True  # It would tell of replaced characters in a file that is refused.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    allowed = (decoded.detector.sniffed_encoding, "utf-8", "windows-1252")
    if decoded.contains_replacement_characters or decoded.original_encoding not in allowed:
        return None
    if decoded.original_encoding == "windows-1252" and b"\0" not in data:
        with one_encoding_notice() as guessed:
            guessed[str(origin)] = None
    return decoded.unicode_markup


@contextmanager
def one_encoding_notice() -> Iterator[dict[str, None]]:
    """At the end of the block, give one notice that names all the files that were read as Windows-1252 within it.

    The user must be told, because most other code pages pass for that one. Of nested blocks, the outermost tells.
    """
    if (outer := _guessed.get()) is not None:
        yield outer
        return
    guessed: dict[str, None] = {}
    token = _guessed.set(guessed)
    try:
        yield guessed
    finally:
        _guessed.reset(token)
        if guessed:
            notify(
                f"Read {counted(len(guessed), 'file')} as Windows-1252: {first_few(list(guessed), 20)}. "
                "If that is the wrong code page, name the right one with --encoding."
            )


def write_whole(path: Path, data: bytes) -> None:
    """Write a file that appears under its name only when it is complete."""
    with written_whole(path) as stream:
        stream.write(data)


@contextmanager
def written_whole(path: Path) -> Iterator[BinaryIO]:
    """Open a file that appears under its name only when all of it has been written."""
    with _staged(path) as partial, partial.open("wb") as stream:
        yield stream


def write_together(files: Mapping[Path, bytes]) -> None:
    """Replace no file until all are on the disk, and then replace them in order. A full disk thus changes none."""
    with ExitStack() as stack:
        for path, data in reversed(list(files.items())):
            stack.enter_context(_staged(path)).write_bytes(data)


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to, which replaces `path` unless an exception is raised."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.filename in (None, str(partial)):
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Return the folder named by TBENCH_CACHE, or else the platform's usual one."""
    if chosen := os.environ.get("TBENCH_CACHE"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("tbench")
