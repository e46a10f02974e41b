"""Downloads of pinned files, from a local server that can fail, throttle and drop connections."""

import hashlib
import os
import ssl
import subprocess
import time
import zipfile
from pathlib import Path

import pytest
import trustme

from support.mirror import Mirror
from support.writing import save, write
from tbench.data.download import CORRUPT_LIMIT, DownloadCache, Pin
from tbench.errors import UnavailableError
from tbench.hashing import checksum

RUN = "run -c markov -p trees.yaml --force --format json"


def cached_files():
    return [path for path in Path("cache").rglob("*") if path.is_file()]


def test_sources_are_downloaded_once_and_their_size_is_said_first(cli, pinned, mirror):
    first = cli(RUN)
    assert first.json[0]["status"] == "ok"
    assert "downloading 2 files, 0.1 MB" in first.err
    assert cli(RUN).err == ""
    assert len(mirror.requests) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(404, "404"), (503, "503"), ("cut", "cut off"), ("altered", "wrong checksum"), ("stall", "stalled")],
)
def test_a_lasting_fault_names_the_source_and_leaves_nothing(cli, pinned, mirror, monkeypatch, fault, cause):
    monkeypatch.setattr("tbench.data.network.STALL_SECONDS", 0.5)
    mirror.faults = [fault] * 99
    cli(RUN).refuses("ash.txt", cause, "tbench fetch --from", status=1)
    assert cached_files() == []


@pytest.mark.parametrize("fault", [429, 503, "cut", "drop", "altered"])
def test_a_transient_fault_is_retried(cli, pinned, mirror, fault):
    mirror.faults = [fault]
    assert cli(RUN).json[0]["status"] == "ok"


def test_offline_means_no_request(cli, pinned, mirror, monkeypatch):
    monkeypatch.setenv("TBENCH_OFFLINE", "1")
    cli(RUN).refuses("TBENCH_OFFLINE", status=1)
    assert mirror.requests == []


def test_a_damaged_source_is_named_and_fetched_again(cli, pinned):
    cli("fetch -p trees.yaml")
    damaged = save(cached_files()[0], "damage")
    outcome = cli(RUN)
    assert outcome.json[0]["status"] == "ok"
    assert damaged.name in outcome.err


@pytest.mark.parametrize("is_right", [True, False])
def test_a_wheel_comes_through_pip_and_is_checked(cli, mirror, monkeypatch, is_right):
    wheel = save("index/books-1.0-py3-none-any.whl", "")
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("books-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: books\nVersion: 1.0\n")
        archive.writestr("books-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
        for name in ("a1", "a2", "b1", "b2"):
            archive.writestr(f"books/{name}.txt", write(name[0], name))
    checksum = hashlib.sha256(wheel.read_bytes() * is_right).hexdigest()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheel.parent.resolve()))
    save(
        "trees.yaml",
        f"""name: books
classes: {{a: {{works: 2}}, b: {{works: 2}}}}
works: [{{from: books, steps: [{{extract: {{field: name, pattern: '(?P<label>.)'}}}}]}}]
sources: {{books: {{wheel: books==1.0, sha256: {checksum}, members: books/*.txt}}}}""",
    )
    if is_right:
        assert cli(RUN).json[0]["status"] == "ok"
    else:
        cli(RUN).refuses("books==1.0", "wrong checksum", status=1)


def test_pips_error_is_shown_and_not_its_notice(mirror, monkeypatch):
    output = "ERROR: No matching distribution found for books==1.0\n\n[notice] To update, run: pip install -U pip\n"
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: subprocess.CompletedProcess([], 1, "", output))
    with pytest.raises(UnavailableError, match=r"No matching distribution found for books==1\.0$"):
        DownloadCache().fetch([Pin("0" * 64, wheel="books==1.0")], "books")


def test_fetching_several_problems_says_the_size_once(cli, pinned, mirror):
    other = pinned.read_text().replace("name: trees", "name: woods").rpartition("  elm:")[0]
    save("woods.yaml", f"{other}  elm: {mirror.publish('oak.txt', 'Oak')}")
    assert cli("fetch -p trees.yaml woods.yaml").err == "trees.yaml, woods.yaml: downloading 3 files, 0.1 MB\n"


def publish(mirror, files=20, size=10_000):
    mirror.files = {f"owner/books/{number}.txt": f"{number:09} ".encode() * (size // 10) for number in range(files)}
    return [Pin(checksum(data), len(data), path) for path, data in mirror.files.items()]


def test_one_notice_and_one_connection_serve_all_files(mirror, capsys):
    pins, downloads = publish(mirror), DownloadCache()
    downloads.prefetch(pins + pins, "books")
    downloads.fetch(pins, "again")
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
    pins, downloads = publish(mirror), DownloadCache()
    mirror.faults = [None] * 3 + [(429, 3600)]
    downloads.prefetch(pins, "books")
    for pin in pins[3], pins[-1]:
        with pytest.raises(UnavailableError, match=r"limit on requests was reached.* again in 60 minutes"):
            downloads.read(pin)
    assert downloads.missing(pins) == pins[3:]
    assert len(mirror.requests) == 4


@pytest.mark.parametrize("fault", [429, (429, 0), (429, "soon")])
def test_a_limit_that_does_not_lift_ends_the_requests(mirror, fault):
    pins, downloads = publish(mirror), DownloadCache()
    mirror.faults = [fault] * 99
    downloads.prefetch(pins, "books")
    with pytest.raises(UnavailableError, match=r"limit on requests was reached.* again in an hour"):
        downloads.fetch(pins, "books")
    assert mirror.requests == [pins[0].github] * 5


@pytest.fixture
def secure_mirror(mirror, monkeypatch):
    """A mirror whose certificate comes from an authority that only authority.pem vouches for."""
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path("authority.pem")
    server = Mirror(tls)
    monkeypatch.setenv("TBENCH_MIRROR", server.url)
    yield server
    server.stop()


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_refused_certificate_names_the_setting_that_mends_it(secure_mirror, monkeypatch, variable):
    [pin] = publish(secure_mirror, 1)
    with pytest.raises(UnavailableError, match=r"certificate was refused \(unable to get local issuer.*SSL_CERT_FILE"):
        DownloadCache().read(pin)
    monkeypatch.setenv(variable, "authority.pem")
    assert DownloadCache().read(pin) == secure_mirror.files[pin.github]


def test_a_certificate_file_that_is_absent_is_named(secure_mirror, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "autority.pem")
    with pytest.raises(UnavailableError, match=r"autority\.pem, which is not a file"):
        DownloadCache().fetch(publish(secure_mirror, 1), "books")


@pytest.mark.parametrize(
    ("scheme", "status", "cause"),
    [("https", 407, "password"), ("http", 407, "password"), ("https", 403, "refuses"), ("https", None, "be reached")],
)
def test_a_failing_proxy_names_its_setting_and_not_its_password(mirror, monkeypatch, scheme, status, cause):
    proxy = Mirror()
    proxy.faults = [status] * 9
    monkeypatch.setenv("TBENCH_MIRROR", mirror.url.replace("http", scheme))
    monkeypatch.setenv(f"{scheme}_proxy", proxy.url.replace("//", "//ann:sesame@"))
    monkeypatch.setenv("no_proxy", "")
    if not status:
        proxy.stop()
    with pytest.raises(UnavailableError, match=rf"the proxy .*{cause}.*{scheme.upper()}_PROXY") as raised:
        DownloadCache().fetch(publish(mirror, 1), "books")
    proxy.stop()
    assert "sesame" not in str(raised.value)
    assert mirror.requests == []


def test_pip_trusts_the_same_certificates(secure_mirror, monkeypatch):
    for variable in ("PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", secure_mirror.url)
    wheel = Pin("0" * 64, wheel="books==1.0")
    with pytest.raises(UnavailableError, match=r"certificate of the package index was refused.*SSL_CERT_FILE"):
        DownloadCache().read(wheel)
    monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
    with pytest.raises(UnavailableError, match="No matching distribution"):
        DownloadCache().read(wheel)
    assert secure_mirror.requests == ["books/"]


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
    pins, downloads = publish(mirror), DownloadCache()
    del mirror.files[pins[3].github]
    downloads.prefetch(pins, "books")
    assert downloads.missing(pins) == [pins[3]]
    with pytest.raises(UnavailableError, match=r"3\.txt: the server answered 404"):
        downloads.fetch(pins, "books")
    assert len(mirror.requests) == 20


def test_a_host_that_corrupts_every_file_is_given_up_on(mirror):
    pins = publish(mirror)
    mirror.faults = ["altered"] * 100
    DownloadCache().prefetch(pins, "books")
    assert len(set(mirror.requests)) == CORRUPT_LIMIT


def test_offline_a_prefetch_is_silent(capsys):
    DownloadCache().prefetch([Pin("0" * 64, 1, "owner/books/0.txt")], "books")
    assert capsys.readouterr().err == ""
