"""What a run records of time, memory and the machine."""

import json
import socket
import sys

import pytest

import tbench
from support.plugins import plugin, stored_result
from support.writing import write_folder

SPIN = "import time\ndef spin(seconds):\n    end = time.process_time() + seconds\n    while time.process_time() < end: pass\n"  # noqa: E501
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is measured on Linux alone")


def test_fitting_predicting_and_processor_time_are_told_apart(cli, essays):
    plugin(before=SPIN, fit="time.sleep(0.6)", predict="spin(0.1)")
    [row] = cli("run -c mine.py -p essays --format json").json
    assert row["fit_seconds"] >= 0.6 and row["predict_seconds"] >= 0.1 and 0.1 <= row["cpu_seconds"] < 0.5
    assert row["fit_seconds"] + row["predict_seconds"] == pytest.approx(row["seconds"])
    assert cli("run -c mine.py -p essays --format json").json == [row | {"cached": True}]


def test_tuning_counts_as_fitting():
    write_folder("loose", split=False)
    plugin(predict="time.sleep(0.02)")
    [row] = tbench.run("mine.py", "loose", folds=2, tune={"shift": [0, 1]})
    assert row["fit_seconds"] >= 2 * 2 * 2 * 0.02 and row["predict_seconds"] >= 2 * 0.02
    assert row["fit_seconds"] + row["predict_seconds"] == pytest.approx(row["seconds"])


def test_leaving_one_out_in_one_pass_has_no_parts():
    write_folder("loose", split=False)
    [row] = tbench.run("markov", "loose", protocol="leave-one-out")
    assert (row["fit_seconds"], row["predict_seconds"]) == (None, None) and row["cpu_seconds"] > 0


@on_linux
def test_each_trial_has_its_own_peak_though_they_share_a_process(essays):
    plugin(fit="held = b'x' * (self.shift * 10**6); time.sleep(0.1)")
    rows = tbench.run(["mine.py:shift=120", "mine.py:shift=50", "mine.py:shift=0"], "essays")
    assert [row["peak_megabytes"] for row in rows] == pytest.approx([120, 50, 0], abs=8)


@on_linux
def test_a_child_that_keeps_running_counts_in_processor_time_and_leaves_memory_unknown(essays):
    program = SPIN + "spin(0.3); print(flush=True); time.sleep(60)"
    plugin(fit=f"subprocess.Popen([sys.executable, '-c', {program!r}], stdout=-1).stdout.readline()")
    [row] = tbench.run("mine.py", "essays")
    assert row["cpu_seconds"] >= 0.28 and row["peak_megabytes"] is None


def test_a_result_has_the_kind_of_machine_and_not_its_name(essays):
    cost = stored_result("markov")["cost"]
    assert cost["machine"].keys() == {"processor", "cores", "gigabytes", "system"} and not cost["parallel"]
    assert json.dumps(socket.gethostname()) not in json.dumps(cost)
