"""Download one file, from a URL or through pip. It is returned whole and checked, or not at all.

This module is imported only when something must be downloaded, because requests is slow to import.
"""

import math
import os
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from requests.exceptions import InvalidProxyURL, ProxyError, SSLError
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, ProtocolError

from tbench.errors import UnavailableError, counted
from tbench.files import FILE_LIMIT, MEGABYTE
from tbench.hashing import checksum
from tbench.terminal import notify

CONNECT_SECONDS = 4
STALL_SECONDS = 8
LONGEST_WAIT_SECONDS = 60
PAUSES = (0.2, 0.8)
_NOTICEABLE_WAIT_SECONDS = 5
_TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
_CHUNK_BYTES = 16384
_CERTIFICATE_ADVICE = (
    "If your network inspects HTTPS, ask its administrators for their certificate as a PEM file, "
    "and set the environment variable SSL_CERT_FILE to its path."
)

Advance = Callable[[int], None]


class HostDownError(UnavailableError):
    """The host is at fault, so its other files are not worth trying."""


class CorruptDownloadError(UnavailableError):
    """The file arrived cut off or altered."""


class _Retry(Retry):
    """urllib3's retry, except that it announces a long wait and refuses a very long one."""

    def parse_retry_after(self, retry_after: str) -> float:
        try:
            return super().parse_retry_after(retry_after)
        except InvalidHeader:  # The answer's status still says what is wrong.
            return 0

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        seconds = super().get_retry_after(response)
        if seconds and seconds > LONGEST_WAIT_SECONDS:
            raise HostDownError(_come_back_later(response.status, f"in {counted(math.ceil(seconds / 60), 'minute')}"))
        if seconds and seconds >= _NOTICEABLE_WAIT_SECONDS:
            notify(f"The server asks for a pause. Waiting {seconds:.0f} seconds.")
        return seconds


def _come_back_later(status: int, when: str) -> str:
    cause = "its limit on requests was reached" if status == HTTPStatus.TOO_MANY_REQUESTS else "it is out of service"
    return (
        f"the server answered {status}: {cause}. The files that have arrived are kept. "
        f"Run the command again {when} to get the rest."
    )


class _SystemTrustAdapter(HTTPAdapter):
    """Trust the certificates of the system and of SSL_CERT_FILE, beside those that requests brings."""

    def __init__(self, retry: Retry) -> None:
        super().__init__(max_retries=retry)
        self._context = ssl.create_default_context()

    def build_connection_pool_key_attributes(self, *arguments: Any, **keywords: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **keywords)
        return host, {**pool, "ssl_context": self._context}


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
    session.mount("http://", HTTPAdapter(max_retries=retry))
    session.mount("https://", _SystemTrustAdapter(retry))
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
        stalled = time.monotonic() - started >= min(CONNECT_SECONDS, STALL_SECONDS)
        raise HostDownError(f"{url}: {_why_no_answer(url, error, cause, stalled)}") from None


def _why_no_answer(url: str, error: requests.RequestException, cause: object, stalled: bool) -> str:
    """Return the cause of a failed request, with the setting that mends it. A proxy's address may hold a password."""
    if isinstance(error, ProxyError | InvalidProxyURL):
        return _proxy_failure(url, wants_password=f": {HTTPStatus.PROXY_AUTHENTICATION_REQUIRED} " in str(cause))
    if isinstance(error, SSLError) and isinstance(cause, Exception):
        if not isinstance(refusal := cause.args[0], ssl.SSLCertVerificationError):
            return f"no secure connection could be made ({refusal})."
        named = os.environ.get("SSL_CERT_FILE")
        absent = f" It now names {named}, which is not a file." if named and not Path(named).is_file() else ""
        return f"the server's certificate was refused ({refusal.verify_message}). {_CERTIFICATE_ADVICE}{absent}"
    what = "the server stalled (timed out)" if stalled else f"no connection ({type(error).__name__})"
    return (
        f"{what}. If your network needs a proxy, give its address in the environment variable {_proxy_variable(url)}."
    )


def _proxy_failure(url: str, wants_password: bool) -> str:
    cause = (
        "asks for a user name and a password (407)" if wants_password else "can't be reached, or refuses the request"
    )
    return (
        f"the proxy {cause}. Check the environment variable {_proxy_variable(url)}, which has the form "
        "http://USER:PASSWORD@HOST:PORT, or name the server in NO_PROXY to reach it directly."
    )


def _proxy_variable(url: str) -> str:
    return f"{url.partition(':')[0].upper()}_PROXY"


def _check_status(url: str, response: requests.Response) -> None:
    if response.status_code == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        raise HostDownError(f"{url}: {_proxy_failure(url, wants_password=True)}")
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
        raise HostDownError(f"{url}: {_come_back_later(response.status_code, 'in an hour')}")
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
        # pip has a variable of its own for certificates.
        trust = {"PIP_CERT": str(Path(file).absolute())} if (file := os.environ.get("SSL_CERT_FILE")) else {}
        pip = subprocess.run(
            command, cwd=folder, env=trust | os.environ, capture_output=True, text=True, errors="replace", check=False
        )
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
    if "CERTIFICATE_VERIFY_FAILED" in output:
        return f"the certificate of the package index was refused. {_CERTIFICATE_ADVICE}"
    if "ProxyError" in output:
        return _proxy_failure("https:", wants_password="407 Proxy" in output)
    lines = [line for line in output.splitlines() if line.strip() and not line.startswith("[notice]")]
    errors = [line for line in lines if line.lower().startswith("error:")] or lines or ["no reason given"]
    broken = [line.partition("after ")[2] for line in lines if "after connection broken by" in line]
    return f"{errors[-1]} ({broken[-1]})" if broken else errors[-1]
