"""A run as a whole: which problems it takes, what it holds in memory, and what it tells the user."""

import gc
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tbench
from support.commands import TBENCH, in_new_process
from support.plugins import plugin
from support.writing import save, write, write_folder
from tbench.data import catalogue
from tbench.model_selection.dataset import Dataset

RUN = "run --format json -c"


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


def test_dev_is_refused_without_a_test_split_and_passes_over_such_a_member_of_a_suite(cli):
    write_folder("mine/loose", split=False)
    cli("run -c markov -p mine/loose --dev").refuses("nothing to hold back")
    cli("run -c markov --suite mine --dev").refuses("nothing to hold back")
    write_folder("mine/split")
    outcome = cli(f"{RUN} markov --suite mine --dev")
    assert [row["problem"] for row in outcome.json] == ["split"] and "loose has no test split" in outcome.err
    cli("run -c markov -p mine/loose mine/split --dev").refuses("nothing to hold back")


@pytest.mark.parametrize("option", ["--dev", "--tune order=1,2"])
def test_a_suites_problem_with_one_training_work_a_class_is_left_out(cli, option):
    write_folder("mine/tiny", train=1)
    write_folder("mine/split")
    outcome = cli(f"{RUN} markov --suite mine {option}")
    assert [row["problem"] for row in outcome.json] == ["split"] and "It is left out" in outcome.err
    cli(f"{RUN} markov -p mine/tiny mine/split {option}").refuses("at least two works")


def test_a_later_fold_that_can_not_be_tuned_is_refused_before_any_work(cli):
    write_folder("few", split=False, train=2, test=0)
    save("few/Ashdown/9.txt", write("Ashdown", 9))
    cli("run -c letters markov -p few --tune order=1,2 --protocol leave-one-out").refuses("tuning on its training")
    assert not Path("results").exists()


def test_a_long_fit_shows_signs_of_life_and_the_time_left(cli, essays, monkeypatch):
    monkeypatch.setattr("tbench.runner.progress.HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr("tbench.runner.progress.QUIET_SECONDS", 0)
    plugin(fit="time.sleep(0.3)")
    notices = cli("run -c mine.py -p essays --seed 0 1").err
    assert "Still running mine.py on essays" in notices and "[1/2] Finished mine.py on essays; about" in notices


def test_cases_without_symbols_are_counted_and_named(cli, essays):
    save(essays / "test/Brightwell/greek.txt", write("Brightwell", letters="αεοιντσρκπμλ"))
    for _ in ("computed", "cached"):
        notices = cli("run -c markov majority -p essays").err
        assert notices.count("gave no answer for 4 cases, of test/Brightwell/greek.txt") == 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_classifiers_warning_is_a_notice_given_once(cli, essays, jobs):
    plugin(before="import warnings", fit="warnings.warn('take care')")
    notices = cli(f"run -c mine.py -p essays --seed 0 1 2 --jobs {jobs}").err
    assert notices.count("take care") == 1 and "mine.py: take care" in notices


def test_a_built_ins_warning_reaches_the_report(cli, essays):
    cli("run -c burrows-delta -p essays")
    assert "burrows-delta warns, on essays" in " ".join(cli("report --format json").json["notes"])


def test_only_one_problem_is_held_at_a_time():
    held = []

    class Counting:
        def fit(self, texts, labels):
            pass

        def predict(self, texts):
            held.append({each.info.name for each in gc.get_objects() if type(each) is Dataset})
            return [None] * len(texts)

    gc.collect()
    tbench.run(Counting, [write_folder(name) for name in "pqr"], results=None)
    assert held == [{"p"}, {"q"}, {"r"}]


def test_two_runs_at_once_leave_whole_results(cli, pinned):
    arguments = "run -c markov letters majority -p trees.yaml --format json"
    runs = [subprocess.Popen([*TBENCH, *arguments.split()], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    outcome = cli(arguments)
    assert [row["cached"] for row in outcome.json] == [True] * 3
    assert outcome.err == ""


def test_a_run_in_this_process_imports_no_workers_or_thread_pools(essays):
    python = [sys.executable, "-X", "importtime", "-m", "tbench"]
    for jobs, expected in ((1, False), (2, True)):
        outcome = in_new_process("run", "-c", "markov", "-p", essays, "--force", "--jobs", jobs, command=python)
        imported = {line.split("|")[-1].strip() for line in outcome.err.splitlines()}
        assert outcome.status == 0
        assert [name in imported for name in ("cloudpickle", "concurrent.futures.thread")] == [expected] * 2
