import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from support.plugins import plugin
from support.writing import save, write

RUN = "run -c markov -p essays --format json"


@pytest.fixture
def stored(cli, essays):
    cli(RUN)
    [path] = Path("results").rglob("*.json")
    return path


def test_a_result_holds_every_case_and_no_text(stored):
    cases = json.loads(stored.read_text())["cases"]
    assert {len(cases[name]) for name in ("fold", "work", "label", "predicted", "scores", "rank", "margin")} == {8}
    assert write("Ashdown", 3)[:20].lower() not in stored.read_text()


@pytest.mark.parametrize("damage", [lambda text: text[:-9], lambda text: text.replace('"fold":[0,', '"fold":[')])
def test_a_damaged_result_is_named_left_by_report_and_made_again_by_run(cli, stored, damage):
    damaged = damage(stored.read_text())
    save(stored, damaged)
    assert stored.name in cli("report").err
    assert stored.read_text() == damaged
    outcome = cli(RUN)
    assert stored.name in outcome.err and not outcome.json[0]["cached"]
    assert cli(RUN).json[0]["cached"]


def test_a_result_from_a_newer_tbench_is_named_and_never_overwritten(cli, stored):
    save(stored, '{"format": 99}')
    assert "needs a newer tbench" in cli("report").err
    assert [cli(RUN).json[0]["cached"] for _ in range(2)] == [False, True]
    assert stored.read_text() == '{"format": 99}'


@pytest.mark.parametrize("make", [Path.mkdir, lambda path: path.symlink_to("nowhere")], ids=["folder", "link"])
def test_what_is_no_file_is_named_and_passed_over(cli, stored, make):
    make(stored.with_name("x.json"))
    outcome = cli("report --format json")
    assert "x.json" in outcome.err and len(outcome.json["classifiers"]) == 1


def test_a_cached_run_writes_nothing(cli, stored):
    cli(f"{RUN} --seed 1")
    before = {path: path.read_bytes() for path in stored.parent.iterdir()}
    assert [row["cached"] for row in cli(f"{RUN} --seed 0 1").json] == [True, True]
    assert {path: path.read_bytes() for path in stored.parent.iterdir()} == before


def test_a_read_only_folder_serves_what_it_has_and_refuses_work_before_it_starts(cli, stored, monkeypatch):
    def denied(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    save(stored.with_name("markov.other.version.json"), stored.read_bytes())  # Then a hit would like to write.
    # No mode keeps root from writing.
    monkeypatch.setattr("tbench.results.store.check_writable", denied)
    monkeypatch.setattr("tbench.results.store.write_whole", denied)
    assert cli(RUN).json[0]["cached"]
    cli("run -p essays -c", plugin(fit="Path('fitted').touch()")).refuses("can't be stored", "--results")
    assert not Path("fitted").exists()


def test_the_cache_and_the_results_follow_the_umask(cli, pinned):
    previous = os.umask(0o002)
    try:
        cli("run -c markov -p trees.yaml")
    finally:
        os.umask(previous)
    paths = [path for folder in ("cache", "results") for path in Path(folder).rglob("*")]
    assert {(path.is_dir(), path.stat().st_mode & 0o777) for path in paths} == {(True, 0o775), (False, 0o664)}


def test_folders_merge_by_copying(cli, stored):
    cli("run -c letters -p essays --results theirs")
    shutil.copytree("theirs", "results", dirs_exist_ok=True)
    assert {each["name"] for each in cli("report --format json").json["classifiers"]} == {"markov", "letters"}


def test_a_full_disk_is_named_and_the_next_run_carries_on(cli, stored, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        cli("run -c markov letters -p essays").refuses("results", "No space left", status=1)
    assert list(stored.parent.iterdir()) == [stored]
    assert [row["cached"] for row in cli("run -c markov letters -p essays --format json").json] == [True, False]
