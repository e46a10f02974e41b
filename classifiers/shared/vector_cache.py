"""Keep the texts' vectors in the user's cache, so that every fold, run and built-in computes each one only once.

A model has one SQLite file, which several processes may share. It holds a digest of each text, and not the text.
"""

import hashlib
import sqlite3
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from .base import Floats, batches
from .pretrained import cache_folder

_CHARACTERS_BETWEEN_WRITES = 100_000  # A run that is stopped loses only a few seconds' work.


def cached_vectors(model_digest: str, texts: list[str], compute: Callable[[list[str]], Floats]) -> Floats:
    """Return a row for each text, and call `compute` for those that the cache lacks.

    The values have single precision, whether they were found or computed.
    """
    path = cache_folder() / "vectors" / f"{model_digest}.sqlite"
    vectors: dict[str, bytes] = {}
    # Texts of like length are computed together, which fills the model's batches.
    for batch in batches(sorted(dict.fromkeys(texts), key=len), _CHARACTERS_BETWEEN_WRITES):
        keys = {text: hashlib.sha256(text.encode()).digest() for text in batch}
        vectors |= _read(path, keys)
        if missing := [text for text in batch if text not in vectors]:
            vectors |= zip(missing, map(np.ndarray.tobytes, compute(missing).astype("<f4")), strict=True)
            _write(path, [(keys[text], vectors[text]) for text in missing])
    return np.array([np.frombuffer(vectors[text], "<f4") for text in texts], float)


def _read(path: Path, keys: dict[str, bytes]) -> dict[str, bytes]:
    with suppress(OSError, sqlite3.Error), _database(path) as database:  # The write that follows reports any fault.
        query = "SELECT vector FROM vectors WHERE digest = ?"
        return {text: vector for text, key in keys.items() for (vector,) in database.execute(query, [key])}
    return {}


def _write(path: Path, rows: list[tuple[bytes, bytes]]) -> None:
    try:
        with _database(path) as database:
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
    except (OSError, sqlite3.Error) as error:
        warnings.warn(f"Could not keep the vectors in {path}: {error}. They will be computed again.", stacklevel=1)


@contextmanager
def _database(path: Path) -> Iterator[sqlite3.Connection]:
    """Open the file, and commit at the end."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # A vector tells much of what its text says.
    with closing(sqlite3.connect(path, timeout=60)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB NOT NULL)")
        yield database
