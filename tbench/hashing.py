"""Digests and seeds that are the same on every machine and under every hash seed."""

import codecs
import hashlib

import msgspec


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="deterministic")).hexdigest()


def plain_source(source: bytes) -> bytes:
    """Return source code without what an editor or git may change unasked: its line ends and a byte order mark."""
    return source.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def derive_seed(seed: int, *names: str | int | None) -> int:
    """A seed that depends on what it is for, never on when it was drawn."""
    return int(digest(seed, names)[:8], 16) >> 1
