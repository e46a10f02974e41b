import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from support.commands import wait_until
from support.writing import GREEK, save, write_folder
from tbench.classifiers.command import Command, ProgramError
from tbench.plugins import registry
from tbench.plugins.fingerprints import identify
from tbench.plugins.registry import spell

PYTHON = shlex.quote(sys.executable)
RUN = "run -p essays --format json -c"
PROGRAM = """
import json, os, subprocess, sys, time
*arguments, train, test, output = sys.argv[1:]
train, test = ([json.loads(line) for line in open(name)] for name in (train, test))
labels = [train[0]["label"]] * len(test)
{}
open(output, "w").write("".join(label + "\\n" for label in labels))
"""


def program(line=""):
    save("my program.py", PROGRAM.format(line))
    return f"command:run={PYTHON} -S 'my program.py'"


def labels_from(written, texts=3):
    save("copy.py", "import shutil, sys; shutil.copy('written', sys.argv[-1])")
    Path("written").write_bytes(written)
    return Command(f"{PYTHON} -S copy.py").fit(["a", "b"], ["ash", "élm"]).predict(["text"] * texts)


def test_the_program_gets_its_arguments_the_cases_and_a_seed(cli, essays):
    name = program("json.dump([arguments, train[0], test[0], os.environ['TBENCH_SEED']], open('seen', 'w'))")
    [row] = cli(RUN, name + """ --set a=1,b=2 x:y=z "it's" '$HOME; "so"' *""").json
    arguments, train, test, seed = json.loads(Path("seen").read_text())
    assert arguments == ["--set", "a=1,b=2", "x:y=z", "it's", '$HOME; "so"', "*"]
    assert (list(train), list(test)) == (["text", "label", "work"], ["text"]) and int(seed) > 0
    assert row["accuracy"] == 0.5


@pytest.mark.parametrize("line", ['"a b" "c"', "'a' # b", "true", "12", "a,b=c", "[ -f x ]", "a 'b' \"c\" \\d"])
def test_a_command_line_is_taken_as_typed_and_its_spelling_too(line):
    for written in (line, spell(line)):
        assert registry.resolve(f"command:run={written}").parameters == {"run": line}


@pytest.mark.parametrize("edited", ["my program.py", "weights", "model/part"])
def test_the_files_that_it_names_are_in_the_key_and_travel_with_it(edited):
    name = program() + " --weights=weights model . absent " + "long" * 99
    save("weights", "")
    save("model/part", "")
    before = identify(registry.resolve(name))
    save("unnamed", "")
    assert identify(registry.resolve(name)).code == before.code
    save(edited, "# edited")
    assert identify(registry.resolve(name)).code != before.code
    assert edited in before.files


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("ash\n\nélm\n", ["ash", None, "élm"]),
        ("null\nash\n\n", [None, "ash", None]),
        ("\ufeffélm\r\nash \r\nash", ["élm", "ash", "ash"]),
    ],
)
def test_labels_are_read_as_programs_write_them(written, labels):
    assert labels_from(written.encode()) == labels


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (b"", "each of 3 texts, and it wrote 0"),
        (b"ash\n" * 4, "each of 3 texts, and it wrote 4"),
        (b"ash\n1\nash\n", "unknown label '1' on line 2"),
        (b"\xe9lm\n" * 3, "not in UTF-8"),
    ],
)
def test_faulty_labels_are_refused(written, cause):
    with pytest.raises(ProgramError, match=cause):
        labels_from(written)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("", "no program is named"),
        ("absent-program", "can't be started"),
        ("./my\\ program.py", "Write its interpreter first"),
        (f"{PYTHON} -S -c pass", "wrote no labels"),
    ],
)
def test_a_program_that_cannot_answer_is_explained(run, cause):
    program()
    with pytest.raises(ProgramError, match=cause):
        Command(run).fit(["a"], ["x"]).predict(["b"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("sys.exit(3)", "status 3"), ("labels.pop()", "it wrote 7"), ("time.sleep(99)", "timed out")],
)
def test_a_fault_fails_that_result_alone_and_leaves_no_child(cli, essays, fault, cause):
    child = "open('pid', 'w').write(str(subprocess.Popen(['sleep', '99']).pid))"
    name = program(f"{child}; print('my last words', file=sys.stderr, flush=True); {fault}")
    outcome = cli(RUN, name, "majority", *(["--timeout", 3] if cause == "timed out" else []))
    failed, other = json.loads(outcome.out)
    assert (outcome.status, failed["status"], other["status"]) == (1, "failed", "ok")
    assert cause in failed["reason"] and "my last words" in outcome.err
    pid = int(Path("pid").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie", seconds=10)


def test_a_timeout_ends_a_child_that_has_left_the_process_group(cli, essays):
    child = "open('pid', 'w').write(str(subprocess.Popen(['sleep', '99'], start_new_session=True).pid))"
    assert "timed out" in cli(RUN, program(f"{child}; time.sleep(99)"), "--timeout", 3).out
    pid = int(Path("pid").read_text())
    wait_until(lambda: not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie", seconds=10)


def test_it_is_listed_and_shown_but_is_not_one_of_all(cli):
    listed = {each["name"]: each["description"] for each in cli("list --format json").json["classifiers"]}
    in_all = {reference.name for reference in registry.resolve_all(["all"])}
    assert set(listed) - in_all == {"command", "llm", "embeddings", "ensemble-embeddings", "transformer"}
    for name in set(listed) - in_all:
        assert cli(f"show {name} --format json").json["description"].startswith(listed[name])


def test_a_new_r_script_classifies_any_alphabet_in_any_locale(cli, monkeypatch):
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", "library(jsonlite)"], check=False).returncode:
        pytest.skip("R, with its package jsonlite, is not installed")
    write_folder("essays", ["Ἰσοκράτης", "NA"], letters=GREEK)
    monkeypatch.setenv("LC_ALL", "C")
    name = "command:run=Rscript classifiers/bayes.R"
    assert name in cli("new classifier bayes --language r").out
    assert cli(RUN, name).json[0]["accuracy"] == 1
