import shutil
from pathlib import Path

import pytest

from tbench.data import catalogue


@pytest.fixture
def only_pip_works(real_texts, mirror, monkeypatch):
    [wheel] = catalogue.find("FEDS").spec_file().pins
    Path("cache/sources").mkdir(parents=True)
    shutil.copy(real_texts / "sources" / wheel.sha256, "cache/sources")
    monkeypatch.setenv("TBENCH_CACHE", "cache")
    mirror.faults = [503] * 99


def test_the_first_run_works_without_the_downloads(cli, only_pip_works, mirror):
    outcome = cli("run -c markov --format json")
    statuses = [(row["suite"], row["status"]) for row in outcome.json]
    assert statuses == [("tbench96", "ok")] + [("tbench96", "unavailable")] * 12 + [("aaac", "ok")] * 13
    assert "tbench fetch --from" in outcome.err and "aaac is run as well" in outcome.err
    assert len(set(mirror.requests)) == 1 and len(mirror.requests) == 5  # One file's tries, and no other file.
    tables = cli("run -c markov").out
    assert "markov on tbench96" in tables and "markov on aaac" in tables


@pytest.mark.parametrize("asked", ["-p JOJO", "--suite tbench96", "-p cave-of-shadows"])
def test_what_was_asked_for_by_name_must_be_had(cli, asked):
    outcome = cli(f"run -c markov {asked}")
    outcome.refuses("unavailable", status=1)
    assert "unavailable" in outcome.out
