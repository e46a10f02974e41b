"""Get pinned files, from URLs or through pip. Each is given whole and checked, or not at all.

The cache of pinned source files, each stored under its SHA-256.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

import requests
from msgspec import Struct
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import ProtocolError

from tbench.errors import UnavailableError, counted
from tbench.files import FILE_LIMIT, MEGABYTE, cache_folder, write_whole
from tbench.hashing import checksum
from tbench.terminal import notify, progress_bar

CONNECT_SECONDS = 4
STALL_SECONDS = 8
LONGEST_WAIT_SECONDS = 300
PAUSES = (0.2, 0.8)
_NOTICEABLE_WAIT_SECONDS = 5
_PASSING_STATUSES = {408, 429, 500, 502, 503, 504}
_CHUNK_BYTES = 16384

Advance = Callable[[int], None]


class HostDownError(UnavailableError):
    """The fault is the host's, so its other files are not worth trying."""


class SpoiltError(UnavailableError):
    """The file came cut off or altered."""


class _Retry(Retry):
    """urllib3's own retry, except that it never waits long without a word."""

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        seconds = super().get_retry_after(response)
        if seconds and seconds > LONGEST_WAIT_SECONDS:
            raise HostDownError(
                f"the server answered {response.status}, and asks for a wait of {seconds / 60:.0f} minutes. "
                "Run the command again then: it goes on where it stopped."
            )
        if seconds and seconds >= _NOTICEABLE_WAIT_SECONDS:
            notify(f"The server asks for a pause. Waiting {seconds:.0f} seconds.")
        return seconds


def new_session() -> requests.Session:
    """Files that share a session share its connections."""
    retry = _Retry(
        connect=1,
        read=1,
        other=0,
        status=4,
        status_forcelist=_PASSING_STATUSES,
        backoff_factor=PAUSES[0],
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def download_url(session: requests.Session, url: str, sha256: str, advance: Advance) -> bytes:
    """The session retries a request until its answer begins. This goes on with an answer that breaks off."""
    received = bytearray()
    pauses, furthest = list(PAUSES), 0
    while True:
        try:
            _receive(session, url, received, advance)
        except SpoiltError as error:
            fault = error
        else:
            if checksum(data := bytes(received)) == sha256:
                return data
            fault = SpoiltError(f"{url}: wrong checksum. The file is not the one with SHA-256 {sha256}.")
            _discard(received, advance)
        if len(received) > furthest:  # A try that got further than any before it is free.
            furthest = len(received)
        elif pauses:
            time.sleep(pauses.pop(0))
        else:
            raise fault


def _receive(session: requests.Session, url: str, received: bytearray, advance: Advance) -> None:
    """Add the rest of the file to what has been received."""
    rest = {"Range": f"bytes={len(received)}-", "Accept-Encoding": "identity"} if received else {}
    started = time.monotonic()
    try:
        with session.get(url, headers=rest, stream=True, timeout=(CONNECT_SECONDS, STALL_SECONDS)) as response:
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                _discard(received, advance)
            _check_status(url, response)
            for chunk in response.iter_content(_CHUNK_BYTES):
                received += chunk
                advance(len(chunk))
                if max(len(received), response.raw.length_remaining or 0) > FILE_LIMIT:
                    raise UnavailableError(f"{url} is over the limit of {FILE_LIMIT // MEGABYTE} MB.")
    except requests.RequestException as error:
        cause = getattr(error.args[0], "reason", error.args[0]) if error.args else None
        if received or isinstance(cause, ProtocolError):
            raise SpoiltError(f"{url}: the download was cut off.") from None
        if time.monotonic() - started >= min(CONNECT_SECONDS, STALL_SECONDS):
            raise HostDownError(f"{url}: the server stalled (timed out).") from None
        raise HostDownError(f"{url}: no connection ({type(error).__name__}).") from None


def _check_status(url: str, response: requests.Response) -> None:
    if response.status_code in _PASSING_STATUSES:
        raise HostDownError(f"{url}: the server keeps answering {response.status_code}.")
    if not response.ok:
        raise UnavailableError(f"{url}: the server answered {response.status_code} {response.reason}.")


def _discard(received: bytearray, advance: Advance) -> None:
    advance(-len(received))
    received.clear()


def download_wheel(requirement: str, sha256: str, advance: Advance) -> bytes:
    """Use pip, so that the user's index settings apply. The wheel is never installed or imported."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary", ":all:", "--ignore-requires-python", "--retries", "2"]
        quietly = ["--no-input", "--no-color", "--disable-pip-version-check"]
        command = [sys.executable, "-m", "pip", "download", *options, *quietly, "--dest", folder, requirement]
        pip = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        wheels = list(Path(folder).glob("*.whl"))
        if pip.returncode or not wheels:
            raise HostDownError(f"pip could not download {requirement}: {_pips_error(pip.stderr)}")
        data = wheels[0].read_bytes()
    if checksum(data) != sha256:
        raise HostDownError(f"{requirement}: wrong checksum. The wheel is not the one with SHA-256 {sha256}.")
    advance(len(data))
    return data


def _pips_error(output: str) -> str:
    """Its last error. When the index is out of reach, only its last warning of a retry says so."""
    lines = [line for line in output.splitlines() if line.strip() and not line.startswith("[notice]")]
    errors = [line for line in lines if line.lower().startswith("error:")] or lines or ["no reason given"]
    broken = [line.partition("after ")[2] for line in lines if "after connection broken by" in line]
    return f"{errors[-1]} ({broken[-1]})" if broken else errors[-1]


GITHUB = "https://raw.githubusercontent.com"
SPOILT_LIMIT = 5  # A host that spoils this many files in a row, as a sign-in page does, is given up on.


class Pin(Struct, frozen=True):
    sha256: str
    size: int | None = None
    github: str | None = None
    url: str | None = None
    wheel: str | None = None

    @property
    def name(self) -> str:
        return str(self.github or self.url or self.wheel)

    @property
    def address(self) -> str | None:
        if self.github:
            return f"{(os.environ.get('TBENCH_MIRROR') or GITHUB).rstrip('/')}/{quote(self.github)}"
        return self.url


class DownloadCache:
    """One store serves one command, and remembers the files and hosts that it has given up on."""

    def __init__(self) -> None:
        self.folder = cache_folder() / "sources"
        self._failures: dict[Pin, str] = {}
        self._given_up: dict[str, str] = {}
        self._spoilt_in_a_row: Counter[str] = Counter()

    def path(self, pin: Pin) -> Path:
        return self.folder / pin.sha256

    def missing(self, pins: Iterable[Pin]) -> list[Pin]:
        return [pin for pin in dict.fromkeys(pins) if not self.path(pin).is_file()]

    def read(self, pin: Pin) -> bytes:
        self.fetch([pin], pin.name)
        data = self.path(pin).read_bytes()
        if checksum(data) == pin.sha256:
            return data
        notify(f"{self.path(pin)}, the cached copy of {pin.name}, is damaged. Fetching it again.")
        self.path(pin).unlink(missing_ok=True)
        self.fetch([pin], pin.name)
        return self.path(pin).read_bytes()

    def fetch(self, pins: Iterable[Pin], purpose: str) -> None:
        """Download those that are not in the cache, and raise the reason at the first that can't be had."""
        wanted = self.missing(pins)
        if not any(map(self._obstacle, wanted)):
            self._download(wanted, purpose, carry_on=False)
        if reasons := [reason for pin in self.missing(wanted) if (reason := self._obstacle(pin))]:
            raise UnavailableError(reasons[0])

    def prefetch(self, pins: Iterable[Pin], purpose: str) -> None:
        """Download all that can be had, under one bar. A later `fetch` of any other raises its reason at once."""
        self._download([pin for pin in self.missing(pins) if not self._obstacle(pin)], purpose, carry_on=True)

    def _obstacle(self, pin: Pin) -> str | None:
        """Why a download of this file is not worth trying."""
        if os.environ.get("TBENCH_OFFLINE", "").lower() not in ("", "0", "false", "no"):
            return f"{pin.name} is not in the cache, and TBENCH_OFFLINE forbids downloads."
        return self._failures.get(pin) or self._given_up.get(_host(pin))

    def _download(self, pins: list[Pin], purpose: str, carry_on: bool) -> None:
        if not pins:
            return
        total = None if any(pin.size is None for pin in pins) else sum(pin.size or 0 for pin in pins)
        notify(f"{purpose}: downloading {counted(len(pins), 'file')}, {_size(pins)}")
        with progress_bar(purpose, total, in_bytes=True) as advance:
            for pin in pins:
                if not self._obstacle(pin):
                    self._download_one(pin, advance)
                if pin in self._failures and not carry_on:
                    return

    def _download_one(self, pin: Pin, advance: Callable[[int], None]) -> None:

        host = _host(pin)
        try:
            if address := pin.address:
                data = download_url(self._session, address, pin.sha256, advance)
            else:
                data = download_wheel(pin.name, pin.sha256, advance)
        except UnavailableError as error:
            self._failures[pin] = str(error)
            if isinstance(error, SpoiltError):
                self._spoilt_in_a_row[host] += 1
            if isinstance(error, HostDownError) or self._spoilt_in_a_row[host] >= SPOILT_LIMIT:
                self._given_up[host] = str(error) if pin.wheel else f"not tried, because {host} has just failed."
        else:
            write_whole(self.path(pin), data)
            self._spoilt_in_a_row[host] = 0

    @cached_property
    def _session(self) -> "requests.Session":

        return new_session()


def _size(pins: list[Pin]) -> str:
    sizes = [pin.size for pin in pins if pin.size is not None]
    if not sizes:
        return "size not stated"
    megabytes = f"{max(sum(sizes) / MEGABYTE, 0.1):.1f} MB"
    return megabytes if len(sizes) == len(pins) else f"at least {megabytes}"


def _host(pin: Pin) -> str:
    return "/".join(pin.address.split("/")[:3]) if pin.address else f"pip download {pin.wheel}"
