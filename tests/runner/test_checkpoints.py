"""A trial that is cut short resumes from its finished fits, and gives what it would have given."""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

import tbench
from support.commands import TBENCH, allow_ctrl_c, wait_until
from support.plugins import plugin, stored_result
from support.writing import save, write_folder
from tbench.classifiers.markov import Markov

RUN = "run -c mine.py -p loose --format json"
# The plugin counts its fits by appending to a file, and the fit that finds STOP marks there does what `stop` says.
# It learns STOP in a way that doesn't enter its key.
COUNT = """log = open('fits', 'a'); is_stopped = log.tell() >= int(stop_at()); {stop}; log.write('.'); log.close()"""
STOP_AT = "from posix import environ as raw\ndef stop_at(): return raw.get(b'ST' + b'OP', 999)\n"
SCORES = "def decision_function(self, texts): return [len(text) / 7 for text in texts]"


@pytest.fixture(autouse=True)
def _loose():
    write_folder("loose", split=False)


def counting(stop="assert not is_stopped", fit=""):
    return plugin(before=STOP_AT, fit=f"{fit or 'pass'}; {COUNT.format(stop=stop)}", more=SCORES)


def fits_made():
    count = len(Path("fits").read_text())
    Path("fits").unlink()
    return count


def kept():
    return sorted(Path("results").glob(".unfinished/*/[!.]*"))


def stored():
    [path] = Path("results").rglob("*.json")
    return json.loads(path.read_bytes())


@pytest.fixture
def fail_after(cli, monkeypatch):
    def run(n_fits, line=RUN):
        with monkeypatch.context() as patch:
            patch.setenv("STOP", str(n_fits))
            assert cli(line).status == 1
        return fits_made()

    return run


@pytest.mark.parametrize(("tune", "stop"), [(None, 4), ("shift=0,1", 17)])
def test_a_failed_trial_resumes_and_gives_the_same_result(cli, fail_after, tune, stop):
    expected, n_fits = stored_result(counting(fit="time.sleep(0.02)"), "loose", tune=tune), fits_made()
    line = f"{RUN} --tune {tune}" if tune else RUN
    assert fail_after(stop, line) == len(kept()) == stop
    assert f"{stop} fits" in cli(line).err
    assert fits_made() == n_fits - stop
    assert all(stored()[field] == expected[field] for field in ("cases", "chosen", "key", "versions"))
    assert stored()["seconds"] >= 0.02 * n_fits
    assert [path.name for path in Path("results").iterdir()] == ["loose"]


@pytest.mark.parametrize(("stop", "jobs"), [(signal.SIGINT, "1"), (signal.SIGKILL, "2")])
def test_a_stopped_run_resumes(cli, stop, jobs):
    counting("time.sleep(99 * is_stopped)")
    command = subprocess.Popen(
        [*TBENCH, *RUN.split(), "--jobs", jobs],
        env=os.environ | {"STOP": "3"},
        stderr=subprocess.PIPE,
        preexec_fn=allow_ctrl_c,
    )
    wait_until(lambda: len(kept()) >= 3)
    command.send_signal(stop)
    assert (b"carries on" in command.communicate(timeout=30)[1]) == (stop == signal.SIGINT)
    n_kept, _ = len(kept()), fits_made()
    assert cli(RUN, "--jobs", jobs).status == 0
    assert fits_made() == 5 - n_kept


def test_a_trial_that_timed_out_resumes(cli, fail_after):
    counting("time.sleep(99 * is_stopped)")
    assert fail_after(4, f"{RUN} --timeout 2") == 4
    assert (cli(RUN).status, fits_made()) == (0, 1)


@pytest.mark.parametrize("change", ["--force", "--seed 1", "words.txt", "mine.py", "loose/Ashdown/0.txt"])
def test_nothing_is_resumed_under_force_or_after_a_change(cli, fail_after, change):
    save("words.txt", "one")
    counting(fit="Path('words.txt').read_text()")
    fail_after(4)
    is_option = change.startswith("--")
    if not is_option:
        save(change, Path(change).read_text() + "# more\n")
    assert (cli(f"{RUN} {change if is_option else ''}").status, fits_made()) == (0, 5)
    assert len(kept()) == (4 if change == "--seed 1" else 0)


def test_damaged_fits_are_made_again(cli, fail_after):
    expected, _ = stored_result(counting(), "loose"), fits_made()
    fail_after(4)
    cut, edited, replaced, sound = kept()
    cut.write_bytes(cut.read_bytes()[:-9])
    edited.write_bytes(edited.read_bytes().replace(b"Ashdown", b"Ashdowm"))
    shutil.copy(sound, replaced)
    assert (cli(RUN).status, fits_made()) == (0, 4)
    assert stored()["cases"] == expected["cases"]


def test_kept_fits_hold_no_text_secret_or_absolute_path(fail_after):
    save("words.txt", "one")
    counting(fit="Path('words.txt').read_text(); __import__('warnings').warn('quoted ' + texts[0])")
    Path("mine.py").write_text(Path("mine.py").read_text().replace("shift=0", "shift=0, api_key=''"))
    fail_after(4, f"{RUN} --tune api_key=hunter2hunter2,swordfish77")
    data = b"".join(path.read_bytes() for path in kept())
    assert b"words.txt" in data
    assert not any(each in data for each in (b"quoted", b"hunter2", b"swordfish", bytes(Path.cwd())))


def test_a_classifier_whose_results_are_never_reused_keeps_nothing():
    namespace = {"__name__": "nowhere"}
    exec(counting("assert log.tell() < 4").read_text(), namespace)
    [row] = tbench.run(namespace["Mine"](), "loose", results="results")
    assert (row["status"], fits_made(), kept()) == ("failed", 4, [])


@pytest.mark.parametrize(("slow_seconds", "n_kept"), [(999, 0), (0, 4)])
def test_a_built_in_keeps_only_slow_fits(cli, monkeypatch, slow_seconds, n_kept):
    fit, allowed = Markov._fit, iter(range(4))
    monkeypatch.setattr("tbench.runner.trial.SLOW_SECONDS", slow_seconds)
    monkeypatch.setattr(Markov, "_fit", lambda *arguments: (next(allowed), fit(*arguments)))
    assert (cli("run -c markov -p loose").status, len(kept())) == (1, n_kept)


@pytest.mark.parametrize(("line", "resumes"), [(RUN, True), (f"{RUN} --force", False), ("check markov", False)])
def test_only_a_command_that_would_resume_says_so(cli, monkeypatch, line, resumes):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(Markov, "_fit", interrupt)
    outcome = cli(line.replace("mine.py", "markov"))
    assert (outcome.status, "carries on" in outcome.err) == (130, resumes)
