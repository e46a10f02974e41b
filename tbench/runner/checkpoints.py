"""Keep the finished parts of an unfinished trial, so that a later run can resume it.

Each part is a file in a hidden folder among the results, until the trial's result is stored. These files are no stored
format: tbench's version is part of the key, so no other release reads them.
"""

import shutil
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from tbench.files import write_whole
from tbench.hashing import checksum, digest
from tbench.model import Trial
from tbench.plugins.inputs import CHECKPOINTS, Input, places_written, without_own_files

Part = TypeVar("Part")


class Checkpoints(Struct, frozen=True, dict=True):
    """The kept parts of one trial. A part is any value that msgspec can encode, and may hold arrays of floats.

    Attributes:
        results: The results folder, as an absolute path.
        key: The key that the trial's result will have. A part that was kept under another is never loaded.
    """

    results: Path
    trial: Trial
    key: str

    def save(self, name: object, part: object, reads: list[Input]) -> None:
        """Keep a part under a name, with what the classifier read to make it. If that fails, the run goes on."""
        reads = [each.relative_to(self.results) for each in without_own_files(reads, places_written(reads))]
        path = self._file(name)
        with suppress(OSError, ValueError, OverflowError):
            data = msgspec.msgpack.encode((part, reads), enc_hook=_encode_array)
            write_whole(path, _seal(path, data) + b"\n" + data)

    def load(self, name: object, kind: type[Part]) -> tuple[Part, list[Input]] | None:
        """Return a part and its reads, or None if it is absent or damaged, or if a file that it read has changed."""
        path = self._file(name)
        try:
            seal, _, data = path.read_bytes().partition(b"\n")
            if seal != _seal(path, data):
                return None
            encoded, stored_reads = msgspec.msgpack.decode(data, type=tuple[msgspec.Raw, list[Input]])
            part = msgspec.msgpack.decode(encoded, type=kind, dec_hook=_decode_array)
        except (OSError, msgspec.DecodeError):
            return None
        reads = [each.found_in(self.results) for each in stored_reads]
        return (part, reads) if all(each.holds() for each in reads) else None

    def clear(self) -> None:
        """Remove all the trial's parts, including those that were kept under earlier keys."""
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):  # Other trials may have parts there.
            self._folder.parent.rmdir()

    @cached_property
    def _folder(self) -> Path:
        return self.results / CHECKPOINTS / digest(self.trial.relative_to(self.results))[:16]

    def _file(self, name: object) -> Path:
        return self._folder / digest(self.key, name)[:32]


def _seal(path: Path, data: bytes) -> bytes:
    """Return a checksum that shows damage, and also a file that has been put in another's place."""
    return checksum(path.name.encode() + data).encode()


def _encode_array(array: Any) -> object:
    return array.shape, array.astype("<f8").tobytes()


def _decode_array(_kind: type, encoded: Any) -> object:
    shape, data = encoded
    return np.frombuffer(data, "<f8").reshape(shape)
