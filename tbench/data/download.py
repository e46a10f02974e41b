"""The cache of pinned source files, which downloads each once and keeps it under its SHA-256."""

import os
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from msgspec import Struct

from tbench.errors import UnavailableError, counted
from tbench.files import MEGABYTE, cache_folder, write_whole
from tbench.hashing import checksum
from tbench.terminal import notify, progress_bar

if TYPE_CHECKING:
    import requests

GITHUB = "https://raw.githubusercontent.com"
CORRUPT_LIMIT = 5  # A host is given up on after this many corrupt files in a row, which a sign-in page would give.


class Pin(Struct, frozen=True):
    """A source file that is identified by its checksum, with the one place from which it can be had."""

    sha256: str
    size: int | None = None
    github: str | None = None
    url: str | None = None
    wheel: str | None = None

    @property
    def name(self) -> str:
        """The place as the spec gives it, for messages."""
        return str(self.github or self.url or self.wheel)

    @property
    def address(self) -> str | None:
        """The file's URL, or None for a wheel. `TBENCH_MIRROR` takes the place of GitHub."""
        if self.github:
            return f"{(os.environ.get('TBENCH_MIRROR') or GITHUB).rstrip('/')}/{quote(self.github)}"
        return self.url


class DownloadCache:
    """The folder of downloaded files. One instance serves one command, and remembers what it has given up on."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "sources"
        self._failures: dict[Pin, str] = {}
        self._given_up: dict[str, str] = {}
        self._corrupt_in_a_row: Counter[str] = Counter()

    def path(self, pin: Pin) -> Path:
        """Return where the file is kept, whether or not it is there yet."""
        return self.folder / pin.sha256

    def missing(self, pins: Iterable[Pin]) -> list[Pin]:
        """Return the pins whose files are not in the cache, each once."""
        return [pin for pin in dict.fromkeys(pins) if not self.path(pin).is_file()]

    def read(self, pin: Pin) -> bytes:
        """Return the file's bytes, and download it first if it is missing or damaged."""
        self.fetch([pin], pin.name)
        data = self.path(pin).read_bytes()
        if checksum(data) == pin.sha256:
            return data
        notify(f"{self.path(pin)}, the cached copy of {pin.name}, is damaged. Fetching it again.")
        self.path(pin).unlink(missing_ok=True)
        self.fetch([pin], pin.name)
        return self.path(pin).read_bytes()

    def fetch(self, pins: Iterable[Pin], purpose: str) -> None:
        """Download the files that are missing, and raise `UnavailableError` at the first that can't be had.

        `purpose` names what the files are for, in the notice and on the progress bar.
        """
        wanted = self.missing(pins)
        if not any(map(self._reason_to_skip, wanted)):
            self._download(wanted, purpose, keep_going=False)
        if reasons := [reason for pin in self.missing(wanted) if (reason := self._reason_to_skip(pin))]:
            raise UnavailableError(reasons[0])

    def prefetch(self, pins: Iterable[Pin], purpose: str) -> None:
        """Download all that can be had, under one progress bar. A later `fetch` of any other file fails at once."""
        self._download([pin for pin in self.missing(pins) if not self._reason_to_skip(pin)], purpose, keep_going=True)

    def _reason_to_skip(self, pin: Pin) -> str | None:
        """Return why a download of this file is not worth trying, or None if it is."""
        if os.environ.get("TBENCH_OFFLINE", "").lower() not in ("", "0", "false", "no"):
            return f"{pin.name} is not in the cache, and TBENCH_OFFLINE forbids downloads."
        return self._failures.get(pin) or self._given_up.get(_host(pin))

    def _download(self, pins: list[Pin], purpose: str, keep_going: bool) -> None:
        if not pins:
            return
        total = None if any(pin.size is None for pin in pins) else sum(pin.size or 0 for pin in pins)
        notify(f"{purpose}: downloading {counted(len(pins), 'file')}, {_total_size(pins)}")
        with progress_bar(purpose, total, in_bytes=True) as advance:
            for pin in pins:
                if not self._reason_to_skip(pin):
                    self._download_one(pin, advance)
                if pin in self._failures and not keep_going:
                    return

    def _download_one(self, pin: Pin, advance: Callable[[int], None]) -> None:
        """Download a file into the cache, or record why it failed and whether its host is worth trying again."""
        from tbench.data import network

        host = _host(pin)
        try:
            if address := pin.address:
                data = network.download_url(self._session, address, pin.sha256, advance)
            else:
                data = network.download_wheel(pin.name, pin.sha256, advance)
        except UnavailableError as error:
            self._failures[pin] = str(error)
            if isinstance(error, network.CorruptDownloadError):
                self._corrupt_in_a_row[host] += 1
            if isinstance(error, network.HostDownError) or self._corrupt_in_a_row[host] >= CORRUPT_LIMIT:
                cause = str(error).removeprefix(f"{address}: ")
                self._given_up[host] = cause if pin.wheel else f"not tried, because {host} has just failed: {cause}"
        else:
            write_whole(self.path(pin), data)
            self._corrupt_in_a_row[host] = 0

    @cached_property
    def _session(self) -> "requests.Session":
        from tbench.data import network

        return network.new_session()


def _total_size(pins: list[Pin]) -> str:
    sizes = [pin.size for pin in pins if pin.size is not None]
    if not sizes:
        return "size not stated"
    megabytes = f"{max(sum(sizes) / MEGABYTE, 0.1):.1f} MB"
    return megabytes if len(sizes) == len(pins) else f"at least {megabytes}"


def _host(pin: Pin) -> str:
    return "/".join(pin.address.split("/")[:3]) if pin.address else f"pip download {pin.wheel}"
