"""A plugin may print, hang, grow or die without harm to the run, and a run leaves no process behind."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import tbench
from support.commands import TBENCH, allow_ctrl_c, in_new_process, stored_cases, wait_until
from support.plugins import plugin
from support.writing import save, write_folder

RUN = "run -p essays --format json -c"
HANG = (
    "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)']); "
    "Path('pids.new').write_text(f'{os.getpid()} {child.pid}'); os.rename('pids.new', 'pids'); time.sleep(99)"
)


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for_the_workers_to_end():
    wait_until(lambda: not any(map(is_running, Path("pids").read_text().split())), seconds=10)


@pytest.mark.parametrize(
    ("fault", "reason", "detail"),
    [
        ({"fit": "raise ValueError('no good')"}, "ValueError: no good", "mine.py"),
        ({"fit": "sys.exit(0)"}, "SystemExit", "mine.py"),
        ({"fit": "os._exit(0)"}, "died", "died"),
        ({"fit": "os.kill(os.getpid(), signal.SIGSEGV)"}, "SIGSEGV", "mine.py"),
        ({"fit": "os.kill(os.getpid(), signal.SIGKILL)"}, "out of memory", "SIGKILL"),
        ({"fit": "bytearray(1 << 60)"}, "out of memory", "mine.py"),
        ({"before": "not python at all"}, "SyntaxError", "mine.py"),
        ({"predict": "guesses.pop()"}, "7 predictions for 8 texts", "ContractError"),
        ({"predict": "guesses[0] = 'Nobody'"}, "unknown label 'Nobody'", "ContractError"),
        ({"more": "def predict_proba(self, texts): return [[float('nan')] * 2] * len(texts)"}, "NaN", "ContractError"),
    ],
)
def test_a_faulty_plugin_fails_its_own_result_only(cli, essays, fault, reason, detail):
    outcome = cli(RUN, plugin(**fault), "markov")
    failed, sound = json.loads(outcome.out)
    assert (outcome.status, failed["status"], sound["status"]) == (1, "failed", "ok")
    assert reason in failed["reason"] and reason in outcome.err
    assert detail in Path(failed["traceback"]).read_text()
    assert list(stored_cases()) == [("essays", "markov")]


def test_what_a_plugin_prints_goes_to_standard_error(essays):
    plugin(before="print('loading')", fit="print('fitting'); os.write(1, b'from C')")
    outcome = in_new_process(*RUN.split(), "mine.py")
    assert outcome.json[0]["status"] == "ok"
    assert all(text in outcome.err for text in ("loading", "fitting", "from C"))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_plugin_that_hangs_is_stopped_with_all_that_it_started(cli, essays, jobs):
    hung, sound = json.loads(cli(RUN, plugin(fit=HANG), "markov", "--timeout", 2, "--jobs", jobs).out)
    assert (hung["reason"], sound["status"]) == ("timed out after 2 s", "ok")
    assert "mine.py" in Path(hung["traceback"]).read_text()
    wait_for_the_workers_to_end()


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_worker_and_resumes(cli, essays, stop, jobs):
    plugin(fit=f"if not Path('pids').exists(): {HANG}")
    command = subprocess.Popen(
        [*TBENCH, *RUN.split(), "markov", "mine.py", "--jobs", jobs],
        stderr=subprocess.PIPE,
        preexec_fn=allow_ctrl_c,
    )
    wait_until(lambda: Path("pids").exists() and any(Path("results").rglob("*.json")))
    command.send_signal(stop)
    _, errors = command.communicate(timeout=30)
    assert command.returncode == (-stop if stop == signal.SIGKILL else 130)
    assert b"Traceback" not in errors
    wait_for_the_workers_to_end()
    assert [row["cached"] for row in cli(RUN, "markov", "mine.py").json] == [True, False]


def test_a_killed_run_leaves_nothing_though_the_plugin_holds_the_gil(essays, tmp_path):
    plugin(fit=HANG.replace("'pids'); time.sleep(99)", "'pids'); import re; re.match('(a+)+b', 'a' * 99)"))
    scratch = save("scratch/.keep", "").parent.resolve()
    command = subprocess.Popen([*TBENCH, *RUN.split(), "mine.py"], env=os.environ | {"TMPDIR": str(scratch)})
    wait_until(Path("pids").exists)
    assert list(scratch.glob("tbench-*"))
    command.kill()
    command.wait()
    wait_for_the_workers_to_end()
    wait_until(lambda: not list(scratch.glob("tbench-*")), seconds=10)


def test_ctrl_c_stops_a_built_in_that_is_deep_in_compiled_code(essays):
    script = """import hashlib, pathlib, tbench.classifiers.majority as built_in, tbench.cli
def endless(*arguments):
    pathlib.Path("begun").touch()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
built_in.Majority.fit = lambda self, texts, labels: endless()
tbench.cli.main()"""
    command = subprocess.Popen(
        [sys.executable, "-c", script, *RUN.split(), "majority"],
        preexec_fn=allow_ctrl_c,
    )
    try:
        wait_until(Path("begun").exists)
        time.sleep(0.2)
        command.send_signal(signal.SIGINT)
        assert command.wait(30) == 130
    finally:
        command.kill()


def test_a_plugin_that_grows_keeps_its_worker_and_its_timeout(essays):
    problems = [write_folder(name) for name in "pqr"]
    grow = "Mine.held.append(b'x' * 400_000_000); print('grown'); time.sleep(99 if len(Mine.held) > 3 else 0.4)"
    plugin(fit=grow, more="held = []")
    outcome = in_new_process("run", "--format=json", "--timeout", 6, "-c", "mine.py", "-p", *problems, "essays")
    assert [row["reason"] for row in json.loads(outcome.out)] == [None, None, None, "timed out after 6 s"]


def test_the_timeout_is_for_all_the_folds_together(cli):
    write_folder("loose", split=False)
    outcome = cli("run -p loose --format json --timeout 1 -c", plugin(fit="time.sleep(0.4)"))
    assert json.loads(outcome.out)[0]["reason"] == "timed out after 1 s"


def test_debug_runs_in_this_process_lets_the_exception_out_and_sees_edits(essays):
    for error in (ZeroDivisionError, FileNotFoundError):
        plugin(fit=f"raise {error.__name__}(os.getpid())")
        with pytest.raises(error, match=str(os.getpid())):
            tbench.run("mine.py", essays, debug=True)
    assert "Traceback" in in_new_process("run", "-c", "mine.py", "-p", essays, "--debug").err


def test_jobs_share_the_cores_among_their_threads(cli, essays):
    write_folder("more")
    plugin(fit="Path('threads').write_text(os.environ['OPENBLAS_NUM_THREADS'])")
    assert cli("run -c mine.py -p essays more --jobs 2").status == 0
    assert 1 <= int(Path("threads").read_text()) <= max(os.cpu_count() // 2, 1)


def test_test_cases_do_not_arrive_class_by_class(cli):
    write_folder("essays", test=20)
    plugin(predict="guesses = [self.classes_[2 * place // len(texts)] for place in range(len(texts))]")
    assert cli(RUN, "mine.py").json[0]["accuracy"] < 0.7
