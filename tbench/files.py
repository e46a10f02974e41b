"""Read users' files as text, within a limit of size, and write files so that none is ever left half written."""

import io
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
_detected: ContextVar[dict[str, str] | None] = ContextVar("detected", default=None)


def read_text(path: Path, encoding: str | None = None, limit: int = FILE_LIMIT) -> str:
    """Return a file's text, as `decode` gives it."""
    return decode(read_bytes(path, limit), path, encoding)


def read_unpacked_bytes(path: Path) -> bytes:
    """Return the bytes of a file that may be packed by gzip, bzip2 or xz. The limit holds after unpacking too."""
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
    return data


def read_bytes(path: Path, limit: int = FILE_LIMIT) -> bytes:
    """Return a file's bytes. Raise an error if it is absent, is no regular file, or has more bytes than the limit."""
    if not path.is_file():
        raise TbenchError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}.")
    if (size := path.stat().st_size) > limit:
        raise TbenchError(f"{path}: {size / MEGABYTE:,.1f} MB is over the limit of {limit // MEGABYTE} MB.")
    return path.read_bytes()


def decode(data: bytes, origin: object, encoding: str | None = None, declared: str | None = None) -> str:
    """Return the bytes as text with LF line ends. Raise an error that names the `origin` if they are not text.

    Unless the user gave the `encoding`, it is detected. If the file has `declared` one, it is that or else Unicode,
    since an editor that saves a file as UTF-8 leaves the declaration as it was.
    """
    advice = "Name its encoding with --encoding, such as utf-8, cp1251 or utf-16-le."
    try:
        if not (name := encoding or _detect_encoding(data, declared)):
            raise TbenchError(f"{origin}: this doesn't seem to be text. If it is: {advice}")
        text = data.decode(name)
    except UnicodeError as error:
        raise TbenchError(f"{origin}: not {name} text ({error}). {advice}") from None
    except (LookupError, ValueError):
        raise TbenchError(f"{origin}: '{encoding or declared}' is not an encoding. {advice}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise TbenchError(f"{origin}: not {name} text, for line {line} holds a NUL character. {advice}")
    if not (encoding or declared or name.startswith("utf") or data.isascii()):
        with one_encoding_notice() as detected:
            detected[str(origin)] = name
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n")  # A CRLF file that was converted twice has these.
    return io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


def _detect_encoding(data: bytes, declared: str | None) -> str | None:
    import chardet

    return chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.ALL if declared else chardet.EncodingEra.MODERN_WEB,
        include_encodings=[declared, "utf-8", "utf-8-sig", "utf-16"] if declared else None,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )["encoding"]


@contextmanager
def one_encoding_notice() -> Iterator[dict[str, str]]:
    """Yield the code page that is detected for each file read within the block, and name them at its end.

    Of nested blocks, the outermost gives the notice.
    """
    if (outer := _detected.get()) is not None:
        yield outer
        return
    detected: dict[str, str] = {}
    token = _detected.set(detected)
    try:
        yield detected
    finally:
        _detected.reset(token)
        for name in dict.fromkeys(detected.values()):
            files = [file for file in detected if detected[file] == name]
            notify(f"Read {counted(len(files), 'file')} as {name}: {first_few(files, 20)}. --encoding overrules that.")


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


def check_writable(folder: Path) -> None:
    """Raise an OSError unless a file can be made in the folder.

    `tempfile` won't do. On Windows, up to Python 3.12, it takes a refusal for a name in use, and tries without end.
    """
    probe = folder / _partial_name()
    probe.touch()
    probe.unlink()


def _partial_name() -> str:
    return f".{os.urandom(8).hex()}.partial"


@contextmanager
def _staged(path: Path) -> Iterator[Path]:
    """Yield a hidden path to write to, which replaces `path` unless an exception is raised."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(_partial_name())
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
