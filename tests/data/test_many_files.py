"""A suite's worth of files, from a server that throttles and drops connections."""

import time

import pytest

from tbench.data.download import SPOILT_LIMIT, DownloadCache, Pin
from tbench.errors import UnavailableError
from tbench.hashing import checksum


def publish(mirror, files=20, size=10_000):
    mirror.files = {f"owner/books/{number}.txt": f"{number:09} ".encode() * (size // 10) for number in range(files)}
    return [Pin(checksum(data), len(data), path) for path, data in mirror.files.items()]


def test_one_notice_and_one_connection_serve_all_files(mirror, capsys):
    pins, store = publish(mirror), DownloadCache()
    store.prefetch(pins + pins, "books")
    store.fetch(pins, "again")
    assert capsys.readouterr().err == "books: downloading 20 files, 0.2 MB\n"
    assert (mirror.connections, len(mirror.requests)) == (1, 20)


def test_throttling_and_dropped_connections_lose_no_file(mirror):
    pins = publish(mirror)
    mirror.faults = [(429, 0), "drop", None, "cut", 503, None, "drop", "drop", "drop", None] * 6
    DownloadCache().prefetch(pins, "books")
    assert DownloadCache().missing(pins) == []


def test_the_wait_that_a_server_asks_for_is_kept_and_said(mirror, monkeypatch, capsys):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    mirror.faults = [(429, 30)]
    DownloadCache().fetch(publish(mirror, 1), "books")
    assert waits == [30]
    assert "Waiting 30 seconds" in capsys.readouterr().err


def test_a_wait_of_an_hour_is_left_to_the_user(mirror):
    mirror.faults = [(429, 3600)]
    with pytest.raises(UnavailableError, match="60 minutes"):
        DownloadCache().fetch(publish(mirror), "books")
    assert len(mirror.requests) == 1


def test_a_file_that_breaks_off_goes_on_from_there(mirror):
    [pin] = publish(mirror, 1, size=2**20 * 10)
    mirror.faults, mirror.serves_ranges = ["cut"] * 6, True
    assert DownloadCache().read(pin) == mirror.files[pin.github]
    assert mirror.bytes_sent == pin.size


def test_a_second_command_gets_only_what_the_first_did_not(mirror):
    pins = publish(mirror)
    mirror.faults = [None] * 12 + [503] * 5
    DownloadCache().prefetch(pins, "books")
    mirror.requests.clear()
    DownloadCache().fetch(pins, "books")
    assert mirror.requests == [pin.github for pin in pins[12:]]


def test_a_failure_is_remembered_and_stops_no_other_file(mirror):
    pins, store = publish(mirror), DownloadCache()
    del mirror.files[pins[3].github]
    store.prefetch(pins, "books")
    assert store.missing(pins) == [pins[3]]
    with pytest.raises(UnavailableError, match=r"3\.txt: the server answered 404"):
        store.fetch(pins, "books")
    assert len(mirror.requests) == 20


def test_a_host_that_spoils_every_file_is_given_up_on(mirror):
    pins = publish(mirror)
    mirror.faults = ["altered"] * 100
    DownloadCache().prefetch(pins, "books")
    assert len(set(mirror.requests)) == SPOILT_LIMIT


def test_offline_a_prefetch_is_silent(capsys):
    DownloadCache().prefetch([Pin("0" * 64, 1, "owner/books/0.txt")], "books")
    assert capsys.readouterr().err == ""
