"""The main jobs, in real processes on Windows. `make test-windows` runs these tests under Wine.

TBENCH_TEST_DRIVE names a second drive to write on, which holds a folder `read-only` that can't be written.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from support import ROOT
from support.chat import KEY, chat_server
from support.commands import TBENCH, in_new_process, wait_until
from support.plugins import plugin
from support.workbooks import xlsx
from support.writing import AUTHORS, CYRILLIC, save, write, write_folder
from tbench import shell

DRIVE = os.environ.get("TBENCH_TEST_DRIVE", "")
pytestmark = pytest.mark.skipif(os.name != "nt" or not DRIVE, reason="`make test-windows` runs these")

# It leaves one process behind whose parent has ended, and one whose parent is alive.
STUCK = """
import subprocess, sys, time
START = "import subprocess, sys; print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)']).pid)"
with open("orphan", "w") as file:
    subprocess.run([sys.executable, "-c", START], stdout=file)
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
with open("started", "w") as file:
    print(__import__("os").getpid(), child.pid, open("orphan").read(), file=file)
time.sleep(600)
"""


def piped(*arguments):
    """Run a command with its output piped, for which Python would choose a legacy code page."""
    outcome = in_new_process(*arguments, stdin=subprocess.DEVNULL)
    assert outcome.status == 0, outcome.err
    return outcome


def needs(module):
    """These libraries load bcryptprimitives.dll, which Windows has and Wine 8.0 lacks."""
    pytest.importorskip(module, exc_type=ImportError)


def in_cmd(line):
    return in_new_process(command=[os.environ["COMSPEC"], "/c", save("paste.bat", f"@{line}\r\n")])


def assert_names_no_home(*folders):
    texts = [path.read_bytes().lower() for folder in folders for path in Path(folder).rglob("*.*") if path.is_file()]
    spellings = [str(Path.home())[2:].lower().replace("\\", each).encode() for each in ("\\", "\\\\", "/")]
    assert texts and not any(spelling in text for text in texts for spelling in spellings)


def assert_stuck_program_is_gone():
    pids = [int(pid) for pid in Path("started").read_text().split()]
    assert len(pids) == 3
    wait_until(lambda: not any(map(psutil.pid_exists, pids)), seconds=20)
    wait_until(lambda: not list(Path("temporary").iterdir()), seconds=20)


@pytest.fixture
def tbench(cli):
    """Run a command in this process, since a new one is slow to start under Wine."""

    def run(line, *more, status=0):
        outcome = cli(line, *more)
        assert outcome.status == status, outcome.out + outcome.err
        return outcome

    return run


@pytest.fixture
def essays():
    return write_folder("essays", words=200)


@pytest.fixture
def elsewhere():
    with tempfile.TemporaryDirectory(dir=DRIVE) as folder:
        yield Path(folder)


@pytest.fixture
def stuck(essays, monkeypatch):
    Path("temporary").mkdir()
    monkeypatch.setenv("TEMP", str(Path("temporary").absolute()))
    return f'command:run="{sys.executable}" {save("stuck.py", STUCK)}'


def test_a_study_with_texts_on_one_drive_and_results_on_another(tbench, essays, elsewhere):
    results, paper = elsewhere / "results", elsewhere / "paper"
    words = save("words.txt", "\n".join(sorted(set(write(AUTHORS[0]).lower().split()))[:30])).absolute()
    classifiers = [plugin(fit="Path('words.txt').read_text()").absolute(), f"burrows-delta:word_list={words}", "svm"]
    run = ["-c", *classifiers, "--results", results]
    rows = tbench("run -p essays --format json --jobs 2", *run).json
    assert all(row["status"] == "ok" and row["cpu_seconds"] is not None for row in rows)
    assert all(row["cached"] for row in tbench("run -p essays --format json", *run).json)
    tbench("report", *run, "--output", paper)
    assert_names_no_home(elsewhere)
    assert [each["status"] for each in tbench("reproduce --format json", paper).json] == ["same"] * 3

    save("words.txt", "other")
    assert sum(bool(each["stale"]) for each in tbench("results --format json --results", results).json) == 2


def test_the_command_that_renews_a_result_can_be_pasted_into_cmd(tbench, elsewhere):
    texts = write_folder(elsewhere / "Ada's texts & mine", words=200)
    tbench("run -p", texts, "-c", plugin("my own.py"))
    plugin("my own.py", fit="self.shift = 1")
    printed = tbench("report", status=2).err
    command = printed[printed.index("tbench run") :].splitlines()[0]
    assert in_cmd(command.replace("tbench", shell.join(TBENCH), 1)).status == 0
    tbench("report")


def test_cmd_passes_awkward_words_on_unchanged(monkeypatch):
    monkeypatch.setattr(shell, "_windows_shell", lambda: "cmd.exe")
    words = ["a b", "a=1,b=2", "it's", "R&D|x", "$(x)", "a^b", '"', 'a"&b', "a b\\", "<x>"]
    echo = save("echo.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    assert in_cmd(shell.join([sys.executable, str(echo), *words])).json == words


def test_a_spec_may_name_another_drive(tbench, elsewhere):
    needs("pydantic_core")
    tbench("new problem --output mine.yaml", write_folder(elsewhere / "texts", words=200))
    tbench("run -c majority -p mine.yaml")


def test_a_list_of_files_on_two_drives_is_refused(tbench, essays, elsewhere):
    texts = write_folder(elsewhere / "texts", words=200)
    rows = [f"{next(folder.rglob('*.txt')).absolute()},{label}" for folder, label in ((texts, "a"), (essays, "b"))]
    save("list.csv", "\n".join(["path,label", *rows]))
    tbench("run -c majority -p list.csv --columns file=path", status=2).refuses("one drive")


def test_a_folder_that_cannot_be_written_is_refused(tbench, essays):
    folder = Path(DRIVE, "read-only")
    try:
        (folder / "probe").touch()
    except PermissionError:
        tbench("run -c markov -p essays --results", folder, status=2).refuses("can't be stored")
    else:
        (folder / "probe").unlink()
        pytest.skip("this user may write anywhere")


def test_a_drive_that_is_absent_is_refused(tbench, essays):
    tbench("run -c markov -p essays --results Q:/results", status=2).refuses("can't be stored")


def test_a_timeout_ends_all_that_a_program_started(tbench, stuck):
    assert "timed out" in tbench("run -p essays --timeout 40 --format json -c", stuck, status=1).out
    assert_stuck_program_is_gone()


def test_an_interrupted_run_ends_all_that_a_program_started(stuck):
    interrupt = (
        "import os, signal, threading, time; from tbench.cli import main\n"
        "def press():\n"
        "    while not (os.path.exists('started') and os.path.getsize('started')): time.sleep(0.1)\n"
        "    os.kill(0, signal.CTRL_C_EVENT)\n"
        "threading.Thread(target=press, daemon=True).start(); main()"
    )
    command = [sys.executable, "-c", interrupt]
    # The event goes to every process of a console, so the run gets a console of its own.
    options = {"command": command, "creationflags": subprocess.CREATE_NO_WINDOW, "timeout": 120}
    outcome = in_new_process("run", "-p", "essays", "-c", stuck, **options)
    assert outcome.status == 130 and "Interrupted" in outcome.err
    assert_stuck_program_is_gone()


def test_a_killed_run_ends_all_that_a_program_started(stuck):
    with subprocess.Popen([*TBENCH, "run", "-p", "essays", "-c", stuck]) as run:
        wait_until(lambda: Path("started").exists() and Path("started").stat().st_size)
        run.kill()
    assert_stuck_program_is_gone()


def test_a_batch_file_is_a_program(tbench, essays):
    save("first.py", f"import sys; open(sys.argv[3], 'w').writelines('{AUTHORS[0]}\\n' for _ in open(sys.argv[2]))")
    save("first.bat", f'@"{sys.executable}" first.py %*\r\n')
    assert tbench("run -p essays --format json -c command:run=first").json[0]["accuracy"] == 0.5


def test_names_outside_the_code_page_are_printed_as_they_are(tbench):
    write_folder("проза", authors=("Гоголь", "Чехов"), words=200, letters=CYRILLIC)
    outcome = piped("run", "-p", "проза", "-c", plugin(fit="print('учусь')"))
    assert "проза" in outcome.out and "проза" in outcome.err and "учусь" in outcome.err
    assert "Чехов" in tbench("explain -c naive-bayes -p проза Гоголь Чехов --output figure").out
    assert (
        "Чехов" in tbench("attribute --known проза --closed", save("кто.txt", write("Чехов", 9, letters=CYRILLIC))).out
    )
    printed = subprocess.run([*TBENCH, "report", "--format", "csv"], capture_output=True, check=True).stdout
    assert "проза".encode() in printed and b"\r\r" not in printed


def test_a_workbook_is_read(tbench):
    needs("python_calamine")
    rows = [[write(author, work, words=20), author] for author in AUTHORS[:2] for work in range(6)]
    save("книга.xlsx", xlsx({"Лист": [["text", "label"], *rows]}))
    assert tbench("run -c markov -p книга.xlsx --sheet Лист --format json").json[0]["cases"] == 12


def test_a_failed_run_resumes_from_its_checkpoints(tbench, essays, elsewhere, monkeypatch):
    note = "print('asked', flush=True); assert len(self.__dict__.setdefault('calls', [])) < 2 or Path('fine').exists()"
    mine = plugin(predict=f"{note}; self.calls.append(1)", more="checkpoint_every = 1")
    save(mine, mine.read_text().replace("Path('fine').exists()", "not os.system('if not exist fine exit 1')"))
    run = ["-p", "essays", "--whole-works", "-c", mine, "--results", elsewhere]
    assert tbench("run", *run, status=1).err.split().count("asked") == 3
    save("fine", "")
    assert tbench("run", *run).err.split().count("asked") == 2


def test_a_file_that_a_plugin_only_looks_for_makes_its_result_stale(tbench, essays):
    run = ["-c", plugin(fit="self.shift = int(os.path.isfile('extra.txt'))")]
    tbench("run -p essays", *run)
    save("extra.txt", "")
    assert not tbench("run -p essays --format json", *run).json[0]["cached"]


def test_a_language_model_is_asked_once(tbench, essays, monkeypatch):
    needs("pydantic_core")
    with chat_server(lambda request: AUTHORS[0]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        for _ in range(2):
            assert tbench("run -c llm:model=tiny -p essays --whole-works --force --format json").json[0]["correct"] == 2
        assert len(server.requests) == 4


def test_check_audit_export_and_import(tbench, essays):
    tbench("new classifier mine")
    tbench("check mine")
    tbench("audit essays")
    cases = [json.loads(line) for line in tbench("export essays").out.splitlines()]
    answers = [json.dumps({"id": case["id"], "predicted": AUTHORS[0]}) for case in cases if case["split"] == "test"]
    # Windows PowerShell's > writes UTF-16.
    tbench("import theirs -p essays", save("answers.jsonl", "\r\n".join(answers).encode("utf-16")))


def test_an_experiment_from_linux_is_reproduced(tbench):
    shutil.copytree(ROOT / "tests/formats/2/own", "own")
    assert [each["status"] for each in tbench("reproduce own/paper --format json").json] == ["same"] * 6
