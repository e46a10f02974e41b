import hashlib
import subprocess
import zipfile
from pathlib import Path

import pytest

from support.writing import save, write
from tbench.data.download import DownloadCache, Pin
from tbench.errors import UnavailableError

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
    monkeypatch.setattr("tbench.data.download.STALL_SECONDS", 0.5)
    mirror.faults = [fault] * 99
    cli(RUN).refuses("ash.txt", cause, "tbench fetch --from", status=1)
    assert cached_files() == []


@pytest.mark.parametrize("fault", [429, 503, "cut", "drop", "altered"])
def test_a_passing_fault_is_retried(cli, pinned, mirror, fault):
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
