"""Download one file, from a URL or through pip. It is returned whole and checked, or not at all.

This module is imported only when something must be downloaded, because requests is slow to import.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import ProtocolError

from tbench.errors import UnavailableError
from tbench.files import FILE_LIMIT, MEGABYTE
from tbench.hashing import checksum
from tbench.terminal import notify

CONNECT_SECONDS = 4
STALL_SECONDS = 8
LONGEST_WAIT_SECONDS = 300
PAUSES = (0.2, 0.8)
_NOTICEABLE_WAIT_SECONDS = 5
_TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
_CHUNK_BYTES = 16384

Advance = Callable[[int], None]


class HostDownError(UnavailableError):
    """The host is at fault, so its other files are not worth trying."""


class CorruptDownloadError(UnavailableError):
    """The file arrived cut off or altered."""


class _Retry(Retry):
    """urllib3's retry, except that it announces a long wait and refuses a very long one."""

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
    """Return a session that retries transient faults. Files that share a session share its connections."""
    retry = _Retry(
        connect=1,
        read=1,
        other=0,
        status=4,
        status_forcelist=_TRANSIENT_STATUSES,
        backoff_factor=PAUSES[0],
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def download_url(session: requests.Session, url: str, sha256: str, advance: Advance) -> bytes:
    """Return the file at a URL, and tell `advance` how many bytes each step adds or takes back.

    The session retries a request until its answer begins. This function resumes an answer that breaks off.
    """
    received = bytearray()
    pauses, furthest = list(PAUSES), 0
    while True:
        try:
            _receive(session, url, received, advance)
        except CorruptDownloadError as error:
            fault = error
        else:
            if checksum(data := bytes(received)) == sha256:
                return data
            fault = CorruptDownloadError(f"{url}: wrong checksum. The file is not the one with SHA-256 {sha256}.")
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
            raise CorruptDownloadError(f"{url}: the download was cut off.") from None
        if time.monotonic() - started >= min(CONNECT_SECONDS, STALL_SECONDS):
            raise HostDownError(f"{url}: the server stalled (timed out).") from None
        raise HostDownError(f"{url}: no connection ({type(error).__name__}).") from None


def _check_status(url: str, response: requests.Response) -> None:
    if response.status_code in _TRANSIENT_STATUSES:
        raise HostDownError(f"{url}: the server keeps answering {response.status_code}.")
    if not response.ok:
        raise UnavailableError(f"{url}: the server answered {response.status_code} {response.reason}.")


def _discard(received: bytearray, advance: Advance) -> None:
    advance(-len(received))
    received.clear()


def download_wheel(requirement: str, sha256: str, advance: Advance) -> bytes:
    """Return a wheel, by way of pip so that the user's index settings apply. It is never installed or imported."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-deps", "--only-binary", ":all:", "--ignore-requires-python", "--retries", "2"]
        quietly = ["--no-input", "--no-color", "--disable-pip-version-check"]
        command = [sys.executable, "-m", "pip", "download", *options, *quietly, "--dest", folder, requirement]
        pip = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
        wheels = list(Path(folder).glob("*.whl"))
        if pip.returncode or not wheels:
            raise HostDownError(f"pip could not download {requirement}: {_pip_error(pip.stderr)}")
        data = wheels[0].read_bytes()
    if checksum(data) != sha256:
        raise HostDownError(f"{requirement}: wrong checksum. The wheel is not the one with SHA-256 {sha256}.")
    advance(len(data))
    return data


def _pip_error(output: str) -> str:
    """Return pip's last error, with its last warning of a retry, which alone says that the index is out of reach."""
    lines = [line for line in output.splitlines() if line.strip() and not line.startswith("[notice]")]
    errors = [line for line in lines if line.lower().startswith("error:")] or lines or ["no reason given"]
    broken = [line.partition("after ")[2] for line in lines if "after connection broken by" in line]
    return f"{errors[-1]} ({broken[-1]})" if broken else errors[-1]
