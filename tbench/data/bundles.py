"""Move pinned files between machines, in archives that are called bundles.

Files are recognised by their checksums, so no name in an archive is ever used as a path.
"""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from tbench.data.download import DownloadCache, Pin
from tbench.errors import TbenchError, UnavailableError, counted
from tbench.files import FILE_LIMIT, MEGABYTE, write_whole, written_whole
from tbench.hashing import checksum
from tbench.output import check_replaceable

_COMPRESSION = {".gz": "gz", ".tgz": "gz", ".xz": "xz", ".bz2": "bz2"}
_ARCHIVE_SUFFIXES = {".zip", ".tar", *_COMPRESSION}
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError, OSError, RuntimeError)


def write_bundle(path: Path, pins: Sequence[Pin], downloads: DownloadCache) -> None:
    """Write a zip archive if the name ends in .zip, and otherwise a tar archive, compressed as its name says."""
    contents = ((pin.sha256, downloads.read(pin)) for pin in dict.fromkeys(pins))
    with written_whole(path) as stream:
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, data in contents:
                    archive.writestr(name, data)
            return
        mode = f"w:{_COMPRESSION.get(path.suffix.lower(), '')}"
        with tarfile.open(fileobj=stream, mode=mode) as tar:  # type: ignore[call-overload]
            for name, data in contents:
                member = tarfile.TarInfo(name)
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))


def check_destination(path: Path, pins: Sequence[Pin], inputs: Sequence[Path], overwrite: bool) -> None:
    """Raise an error if writing a bundle here would lose anything.

    Without `overwrite`, a bundle may replace only another bundle, all of whose files it will hold too.
    """
    is_expendable = path.is_file() and not path.is_symlink() and _holds_only(path, {pin.sha256 for pin in pins})
    reason = "that is not a bundle, or holds something that the new one would lack"
    check_replaceable(
        [path], precious=[] if is_expendable else [path], reason=reason, inputs=inputs, overwrite=overwrite
    )


def import_files(path: Path, pins: Sequence[Pin], downloads: DownloadCache) -> int:
    """Copy the pinned files that a folder or archive holds into the cache, and return their number."""
    if not path.exists():
        raise TbenchError(f"{path}: no such file or folder.")
    wanted = {pin.sha256: pin for pin in pins}
    sizes = {pin.size for pin in pins}
    found: set[str] = set()

    def could_be_pinned(size: int) -> bool:
        return size in sizes or (None in sizes and size <= FILE_LIMIT)

    def keep(data: bytes) -> bool:
        if pin := wanted.get(checksum(data)):
            write_whole(downloads.path(pin), data)
            found.add(pin.sha256)
        return pin is not None

    damage = []
    for file in files_at(path):
        is_pinned = could_be_pinned(file.stat().st_size) and keep(file.read_bytes())
        if not is_pinned and (file == path or file.suffix.lower() in _ARCHIVE_SUFFIXES):
            try:
                for name, data in _members(file, could_be_pinned):
                    if not keep(data) and name in wanted:
                        damage.append(_damaged(file, f"{wanted[name].name} has the wrong checksum"))
            except UnavailableError as error:
                damage.append(str(error))
    if damage:
        raise UnavailableError(f"{damage[0]} Imported {counted(len(found), 'sound file')}.")
    if not found:
        raise TbenchError(f"{path} holds none of the pinned files. Give a folder, or a zip or tar archive, that does.")
    return len(found)


def files_at(path: Path) -> list[Path]:
    """Return the files that `import_files` reads."""
    return sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]


def _members(path: Path, wanted_size: Callable[[int], bool]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and bytes of each member of a wanted size. A file that is no archive yields nothing."""
    with path.open("rb") as stream:
        try:
            if tarfile.is_tarfile(stream):
                yield from _tar_members(stream, wanted_size)
            elif zipfile.is_zipfile(stream):
                with zipfile.ZipFile(stream) as archive:
                    entries = (entry for entry in archive.infolist() if wanted_size(entry.file_size))
                    yield from ((entry.filename, archive.read(entry)) for entry in entries)
            elif {".zip", ".tar", ".tgz"} & set(map(str.lower, path.suffixes)):
                raise EOFError("it can't be opened")
        except _DAMAGE as error:
            raise UnavailableError(_damaged(path, error)) from None


def _tar_members(stream: BinaryIO, wanted_size: Callable[[int], bool]) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=stream) as tar:
        for member in tar:
            if member.isfile() and wanted_size(member.size) and (contents := tar.extractfile(member)):
                yield member.name, contents.read()
        # tarfile stops in silence at a missing or broken header, and short of the compression's own check.
        if tar.fileobj.tell() - tar.offset < tarfile.BLOCKSIZE or any(tar.fileobj.read(MEGABYTE)):
            raise EOFError("it has no proper end")


def _damaged(path: Path, cause: object) -> str:
    return f"{path}: the archive is damaged or cut off ({cause}). Copy it again."


def _holds_only(path: Path, checksums: set[str]) -> bool:
    """Return whether the file is a sound bundle, all of whose members have one of these checksums."""
    try:
        if tarfile.is_tarfile(path):
            with tarfile.open(path) as tar:
                names = tar.getnames()
        else:
            with zipfile.ZipFile(path) as archive:
                names = archive.namelist()
        # Any file that begins with a block of zeros passes for an empty tar archive.
        if (checksums and not names) or not checksums.issuperset(names):
            return False
        return names == [checksum(data) for _, data in _members(path, lambda size: size <= FILE_LIMIT)]
    except (*_DAMAGE, UnavailableError):
        return False
