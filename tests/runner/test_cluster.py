"""Runs on a Dask cluster that the tests start on this machine."""

import json
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from support.commands import TBENCH, in_new_process, stored_cases, wait_until
from support.plugins import plugin
from support.writing import save, write_folder

pytest.importorskip("distributed", reason="Dask is an extra")


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two workers, which can't see the user's folder."""
    elsewhere = save(tmp_path / "elsewhere/log", "").parent
    common = ["--host", "127.0.0.1", "--scheduler-file", "scheduler.json", "--dashboard-address", "127.0.0.1:0"]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *common, "--no-dashboard"]
        return subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL)

    scheduler = start("scheduler", "--port", "0")
    workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        file = elsewhere / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], workers
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_predictions_though_a_worker_is_killed(cluster, essays, tmp_path):
    address, workers = cluster
    write_folder("loose", split=False)
    marker = tmp_path / "busy"
    save(
        "helper.py",
        f"""import os, time
def wait_once():
    if not os.path.lexists({str(marker)!r}):
        os.symlink(str(os.getppid()), {str(marker)!r})
        time.sleep(99)
""",
    )
    plugin(before="import helper", fit="helper.wait_once()")
    run = ["run", "-c", "mine.py", "markov", "random", "-p", "essays", "loose", "--results"]
    command = subprocess.Popen([*TBENCH, *run, "dask", "--scheduler", address], stdout=subprocess.DEVNULL)
    wait_until(marker.is_symlink)
    busy = int(marker.readlink().name)
    assert busy in [worker.pid for worker in workers]
    psutil.Process(busy).kill()
    assert command.wait(90) == 0
    for jobs in ("1", "2"):
        in_new_process(*run, jobs, "--jobs", jobs)
    assert len(stored_cases("dask")) == 6
    assert stored_cases("dask") == stored_cases("1") == stored_cases("2")


def test_a_plugin_that_dies_on_a_cluster_takes_no_worker_down(cluster, essays):
    address, workers = cluster
    plugin(fit="os._exit(1)")
    outcome = in_new_process("run", "-c", "mine.py", "markov", "-p", "essays", "--scheduler", address, "--format=json")
    assert [row["status"] for row in json.loads(outcome.out)] == ["failed", "ok"]
    assert [worker.poll() for worker in workers] == [None, None]


def test_the_files_that_a_plugin_reads_on_a_cluster_decide_reuse(cli, cluster, essays, tmp_path):
    early, late = save("early.txt", ""), save(tmp_path / "shared" / "late.txt", "")
    plugin(before="open('early.txt').close()", fit=f"open({str(late)!r}).close()")

    def is_cached():
        return cli("run -c mine.py -p essays --format json --scheduler", cluster[0]).json[0]["cached"]

    assert [is_cached(), is_cached()] == [False, True]
    for path in (early, late):
        save(path, "edited")
        cli("report").refuses(f"{path.name} has changed")
        assert not is_cached()


def test_an_address_that_is_no_scheduler_is_named(cli, essays, mirror, monkeypatch):
    monkeypatch.setattr("tbench.runner.cluster.WAIT_SECONDS", 1)
    address = mirror.url.replace("http", "tcp")
    mirror.stop()
    cli("run -c markov -p essays --scheduler", address).refuses("No Dask scheduler answers", status=1)
    assert not Path("results").exists()


def test_the_batches_of_a_fit_that_fails_on_a_cluster_are_kept(cli, cluster):
    save(
        "rows.csv", "text,label,split\n" + "".join(f"w{n},c{n % 2},{'train' if n < 4 else 'test'}\n" for n in range(14))
    )
    count = "self.calls = getattr(self, 'calls', 0) + 1; assert self.calls < 4"  # Each fit fails at its fourth batch.
    line = f"run -c {plugin(predict=count, more='checkpoint_every = 2')} -p rows.csv --scheduler {cluster[0]}"
    assert cli(line).status == 1
    outcome = cli(line)
    assert outcome.status == 0
    assert "resumed from 6 cases" in outcome.err
