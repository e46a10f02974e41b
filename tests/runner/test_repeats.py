import os
import subprocess

from support.commands import TBENCH, in_new_process, stored_cases
from support.plugins import plugin
from support.writing import write_folder


def test_arguments_jobs_and_the_hash_seed_change_no_prediction(essays):
    write_folder("loose", split=False)
    plugin(predict="guesses = [self.classes_[hash(text) % 2] for text in texts]")
    for folder, arguments in (
        ("1", "-c random svm mine.py -p essays loose"),
        ("2", "-p loose essays -c mine.py svm random --jobs 2"),
    ):
        environment = os.environ | {"PYTHONHASHSEED": folder}
        assert in_new_process("run", "--results", folder, *arguments.split(), env=environment).status == 0
    assert len(stored_cases("1")) == 6
    assert stored_cases("1") == stored_cases("2")


def test_another_seed_changes_a_random_classifier(cli, essays):
    for seed in (0, 1):
        cli(f"run -c random -p essays --seed {seed} --results {seed}")
    assert stored_cases("0") != stored_cases("1")


def test_two_runs_at_once_leave_whole_results(cli, pinned):
    arguments = "run -c markov letters majority -p trees.yaml --format json"
    runs = [subprocess.Popen([*TBENCH, *arguments.split()], stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [0, 0]
    outcome = cli(arguments)
    assert [row["cached"] for row in outcome.json] == [True] * 3
    assert outcome.err == ""
