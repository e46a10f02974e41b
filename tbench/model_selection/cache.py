"""Cache the normalised works of a spec, so that a second run parses neither the spec nor its sources.

A cache file holds a line with the CRC of the header, a line of JSON that is the header, and the texts end to end.
"""

import sys
import zlib
from functools import cache
from pathlib import Path
from typing import BinaryIO

import msgspec
from msgspec.structs import replace

from tbench.files import cache_folder, read_bytes, written_whole
from tbench.hashing import checksum, digest
from tbench.model import Problem, Work
from tbench.paths import relative_path
from tbench.terminal import notify

# All of tbench counts as code that prepares works, except these packages, which that code may not import. A name that
# goes out of date here can only make the cache stricter.
_UNRELATED_PACKAGES = frozenset(
    {"attribution", "audit", "classifiers", "cli", "compare", "plugins", "reporting", "results", "runner", "stats"}
)


class _Header(msgspec.Struct):
    """All of a cache file but the texts.

    Attributes:
        problem: The problem, with every text empty.
        meta: The `meta` of the works that have any, by their place.
        inputs: The checksum of each file that the spec draws on, by its path from the spec's folder.
        sizes: The length of each text in bytes.
    """

    problem: Problem
    meta: dict[int, dict[str, str]]
    inputs: dict[str, str]
    sizes: list[int]
    texts_crc: int


class CachedProblem:
    """The cache file of one spec. Its name depends on the spec, the `settings` and the code that prepares works."""

    def __init__(self, spec: Path, *settings: object) -> None:
        self._spec = spec
        key = digest(checksum(read_bytes(spec)), _code_digest(), settings)
        self.path = cache_folder() / "prepared" / f"{key[:32]}.bin"

    def read(self) -> Problem | None:
        """Return the problem, or None if the file is missing or damaged, or if a file that the spec needs changed."""
        try:
            with self.path.open("rb") as stream:
                header = _read_header(stream)
                if header.inputs != self._checksums([self._spec.parent / name for name in header.inputs]):
                    return None
                return replace(header.problem, works=_read_works(stream, header))
        except FileNotFoundError:
            return None
        except (ValueError, msgspec.DecodeError):
            notify(f"{self.path}, the cache of {self._spec.name}, is damaged. Making it again.")
            return None

    def write(self, problem: Problem, inputs: list[Path]) -> None:
        """Store the problem with the checksums of its `inputs`. A cache that can't be written gets only a notice."""
        sizes, crc = [], 0
        for work in problem.works:
            crc = zlib.crc32(data := work.text.encode(), crc)
            sizes.append(len(data))
        outline = replace(problem, works=tuple(Work(work.name, work.label, work.split, "") for work in problem.works))
        meta = {place: dict(work.meta) for place, work in enumerate(problem.works) if work.meta}
        line = msgspec.json.encode(_Header(outline, meta, self._checksums(inputs), sizes, crc)) + b"\n"
        try:
            with written_whole(self.path) as stream:
                stream.write(b"%d\n%b" % (zlib.crc32(line), line))
                stream.writelines(work.text.encode() for work in problem.works)
        except OSError as error:
            notify(f"Could not cache {problem.info.name} in {self.path.parent}: {error.strerror}. Going on without.")

    def _checksums(self, paths: list[Path]) -> dict[str, str]:
        return {relative_path(path, self._spec.parent): checksum(path.read_bytes()) for path in paths}


def _read_header(stream: BinaryIO) -> _Header:
    crc, line = int(stream.readline()), stream.readline()
    if zlib.crc32(line) != crc:
        raise ValueError("the header has the wrong CRC")
    return msgspec.json.decode(line, type=_Header)


def _read_works(stream: BinaryIO, header: _Header) -> tuple[Work, ...]:
    works, crc = [], 0
    for work, size in zip(header.problem.works, header.sizes, strict=True):
        crc = zlib.crc32(data := stream.read(size), crc)
        works.append(replace(work, text=data.decode()))
    if crc != header.texts_crc:
        raise ValueError("the texts have the wrong CRC")
    for place, meta in header.meta.items():
        works[place] = works[place].with_meta(meta)
    return tuple(works)


@cache
def _code_digest() -> str:
    """Return a digest of the code that prepares works, so that the cache never hides a change to it."""
    package = Path(__file__).parent.parent
    modules = list(package.glob("*.py"))
    for folder in package.glob("*/"):
        if folder.name not in _UNRELATED_PACKAGES:
            modules += folder.rglob("*.py")
    if Path(__file__) not in modules:
        raise RuntimeError(f"tbench needs its own source files to check its cache, and they are not in {package}.")
    # Normalising depends on Python's tables of Unicode.
    return digest(sys.version_info[:2], [checksum(path.read_bytes()) for path in sorted(modules)])
