"""What a classifier learns of the task, and what `zero_shot` and `checkpoint_every` change."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

import tbench
from support.commands import TBENCH, allow_ctrl_c, stored_cases, wait_until
from support.plugins import plugin
from support.writing import AUTHORS, save, write_folder

FIRST, SECOND = sorted(AUTHORS[:2])
TOLD = """{declared}
    def fit(self, texts, labels, task):
        self.classes_ = list(task.classes)
        print("told", json.dumps([task.description, task.classes, len(texts), len(labels)]), flush=True)
"""
# The plugin logs each batch's size, and the batch that finds STOP lines in the log does what `stop` says.
# It learns STOP in a way that doesn't enter its key.
BATCHED = """checkpoint_every = 3
    def predict(self, texts):
        guesses = [self.classes_[len(text) % 2] for text in texts]
        with open("batches", "a") as log:
            if log.tell() >= 2 * int(raw.get(b"ST" + b"OP", 99)):
                {stop}
            log.write(f"{{len(texts)}}\\n")
        return guesses
    def decision_function(self, texts): return [len(text) / 7 for text in texts]
"""
ESTIMATOR = f"""import json
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline

class Told(ClassifierMixin, BaseEstimator):{TOLD.format(declared="")}        return self
    def predict(self, texts): return [self.classes_[0]] * len(texts)
"""
RUN = "run -c mine.py -p rows.csv --format json"


@pytest.fixture(autouse=True)
def _rows():
    """Four training rows and twenty test rows."""
    rows = (f"{'word ' * n}{n},{(FIRST, SECOND)[n % 2]},{'train' if n < 4 else 'test'}\n" for n in range(24))
    save("rows.csv", "text,label,split\n" + "".join(rows))


def listening(declared=""):
    return plugin(before="import json", more=TOLD.format(declared=declared))


def told(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line[5:]) for line in outcome.err.splitlines() if line.startswith("told ")]


def batched(stop):
    return plugin(before="from posix import environ as raw", more=BATCHED.format(stop=stop))


def batches():
    sizes = list(map(int, Path("batches").read_text().split()))
    Path("batches").unlink()
    return sizes


def test_a_classifier_is_told_every_class_with_or_without_a_task(cli):
    listening()
    assert told(cli(RUN)) == [["", {FIRST: "", SECOND: ""}, 4, 4]]
    save("task.yaml", f"description: Who wrote it?\nclasses:\n  {SECOND}: The later one.")
    assert told(cli(RUN, "--task", "task.yaml")) == [["Who wrote it?", {FIRST: "", SECOND: "The later one."}, 4, 4]]


@pytest.mark.parametrize(
    "wrapped", ["make_pipeline(None, Told())", "GridSearchCV(make_pipeline(None, Told()), {}, cv=GroupKFold(2))"]
)
def test_the_task_reaches_a_part_of_an_estimator(cli, wrapped):
    save("mine.py", ESTIMATOR + f"classifier = {wrapped}\n")
    descriptions = [each[0] for each in told(cli(RUN, "--task", save("task.yaml", "description: Who?")))]
    assert set(descriptions) == {"Who?"}


def test_a_changed_task_runs_again_only_the_classifiers_that_take_it(cli):
    line = f"run -c {listening()} markov -p rows.csv --task task.yaml --format json"
    for description, cached in (("One.", [False, False]), ("One.", [True, True]), ("Two.", [False, True])):
        save("task.yaml", f"description: {description}")
        assert [row["cached"] for row in cli(line).json] == cached
    assert cli("report").status == 0
    save("task.yaml", "description: Three.")
    assert {row["classifier"] for row in cli("results --format json").json if row["stale"]} == {"mine.py"}
    cli("report").refuses("its task has changed", "tbench run -c mine.py -p rows.csv --task task.yaml")


def test_seeds_that_were_told_different_tasks_are_never_averaged(cli):
    listening()
    for seed, name in enumerate(["one", "two"]):
        assert cli(RUN, "--task", save(f"{name}.yaml", f"description: {name}"), "--seed", seed).status == 0
    assert cli("report --format json").json["problems"][0]["seeds"] == [1]
    assert "tbench run -c mine.py -p rows.csv --task two.yaml" in " ".join(cli("report").out.split())
    assert cli(RUN, "--task", "one.yaml").json[0]["cached"]
    assert cli("report --format json").json["problems"][0]["seeds"] == [0]


def test_a_specs_task_is_told_and_shown_and_makes_no_other_result_stale(cli):
    assert cli("new problem rows.csv").status == 0
    assert cli("run -c markov -p rows.yaml").status == 0
    assert "Task" not in cli("show rows.yaml").out
    with Path("rows.yaml").open("a") as spec:
        spec.write(f"task: {{description: Name the writer., classes: {{{FIRST}: The earlier one.}}}}\n")
    outcome = cli(f"run -c markov {listening()} -p rows.yaml --format json")
    assert [row["cached"] for row in outcome.json] == [True, False]
    assert told(outcome)[0][:2] == ["Name the writer.", {FIRST: "The earlier one.", SECOND: ""}]
    assert f"Name the writer.\n{'':15}{FIRST}: The earlier one.\n" in cli("show rows.yaml").out
    save("rows.yaml", Path("rows.yaml").read_text().replace("earlier", "elder"))
    assert {row["classifier"] for row in cli("results --format json").json if row["stale"]} == {"mine.py"}


def test_a_spec_may_describe_a_class_that_it_skips_but_not_one_that_it_lacks(cli):
    save("rows.csv", Path("rows.csv").read_text() + "odd,Other,train\n")
    spec = "format: 2\nname: p\nskip_class: [Other]\n"
    spec += "sources: {all: {path: rows.csv, layout: true}}\nworks: [{from: all}]\n"
    assert cli("run -c markov -p", save("p.yaml", spec + "task: {classes: {Other: Odd.}}")).status == 0
    cli("run -c markov -p", save("p.yaml", spec + "task: {classes: {Ohter: Odd.}}")).refuses("no class 'Ohter'")


def test_a_trial_is_reproduced_with_its_task(cli):
    tbench.run([str(listening()), "markov"], "rows.csv", task=save("task.yaml", "description: Name the writer."))
    assert cli("report --output paper").status == 0
    assert [each[0] for each in told(cli("reproduce paper"))] == ["Name the writer."]
    save("task.yaml", "description: Another.")
    changes = {each["classifier"]: each["changes"] for each in cli("reproduce paper --format json").json}
    assert changes == {"mine.py": ["the task"], "markov": []}


def test_a_task_from_a_dict_is_told_but_never_passed_over_by_reproduce(cli, capfd):
    tbench.run([str(listening()), "markov"], "rows.csv", task={"description": "Name the writer."})
    assert "Name the writer." in capfd.readouterr().err
    assert cli("report --output paper").status == 0
    statuses = {each["classifier"]: each["status"] for each in cli("reproduce paper --format json").json}
    assert statuses == {"mine.py": "not reproducible", "markov": "same"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("classes: {nobody: Unknown.}", "nobody"), ("descripton: Who?", "descripton"), ("Who wrote it?", "description")],
)
def test_a_faulty_task_is_refused_before_any_fit(cli, text, cause):
    listening()
    outcome = cli(RUN, "--task", save("task.yaml", text))
    outcome.refuses("task.yaml", cause)
    assert "told" not in outcome.err


def test_a_zero_shot_classifier_gets_no_texts_and_the_report_says_so(cli):
    write_folder("loose", split=False)
    outcome = cli(f"run -c {listening('zero_shot = True')} markov -p loose --format json")
    assert told(outcome) == [["", {FIRST: "", SECOND: ""}, 0, 0]]  # One fit serves all the folds.
    assert stored_cases()["loose", "mine.py"]["label"] == stored_cases()["loose", "markov"]["label"]
    assert "mine.py is zero-shot" in " ".join(cli("report").out.split())
    assert cli("report --output paper").status == 0
    assert "mine.py is zero-shot" in Path("paper/methods.md").read_text()
    assert "mine.py was told each problem's labels" in Path("paper/methods.md").read_text()


@pytest.mark.parametrize("stop", ["raise OSError('429')", "guesses[1] = 'Sadness.'", "os._exit(1)"])
def test_a_fault_ends_the_trial_at_its_own_batch_and_the_rest_is_asked_for_later(cli, monkeypatch, stop):
    batched(stop)
    assert cli(RUN, "--results", "whole").status == 0
    assert batches() == [3, 3, 3, 3, 3, 3, 2]
    with monkeypatch.context() as patch:
        patch.setenv("STOP", "2")
        assert cli(RUN).status == 1
    assert len(batches()) == 2 + ("Sadness" in stop)
    assert "resumed from 6 cases" in cli(RUN).err
    assert batches() == [3, 3, 3, 3, 2]
    assert stored_cases() == stored_cases("whole")


def test_the_batches_before_ctrl_c_are_kept(cli, monkeypatch):
    batched("time.sleep(60)")
    with monkeypatch.context() as patch:
        patch.setenv("STOP", "4")
        process = subprocess.Popen([*TBENCH, *RUN.split()], stderr=subprocess.PIPE, text=True, preexec_fn=allow_ctrl_c)
    wait_until(lambda: len(list(Path("results").glob(".unfinished/*/[!.]*"))) == 4)
    process.send_signal(signal.SIGINT)
    assert "checkpoint_every" in process.communicate()[1]
    assert (process.returncode, batches()) == (130, [3, 3, 3, 3])
    assert cli(RUN).status == 0
    assert batches() == [3, 3, 2]


def test_force_asks_for_every_batch_again(cli, monkeypatch):
    batched("1 / 0")
    with monkeypatch.context() as patch:
        patch.setenv("STOP", "2")
        assert cli(RUN).status == 1
    assert batches() == [3, 3]
    assert cli(RUN, "--force").status == 0
    assert sum(batches()) == 20


def test_progress_is_told_by_case(cli, monkeypatch):
    monkeypatch.setattr("tbench.runner.progress.HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setenv("STOP", "6")
    batched("time.sleep(1)")
    assert "at 18 of 20 cases" in cli(RUN).err


@pytest.mark.parametrize("size", ["0", "2.5", "True", "'10'"])
def test_a_batch_size_that_is_no_count_fails(cli, size):
    plugin(more=f"checkpoint_every = {size}")
    cli(RUN).refuses("checkpoint_every must be a whole number", status=1)


def test_a_task_may_spell_a_class_with_a_separate_accent(cli):
    listening()
    save("rows.csv", Path("rows.csv").read_text(encoding="utf-8").replace(SECOND, "Zo\u00eb"))
    [(_, classes, *_)] = told(cli(RUN, "--task", save("task.yaml", "classes: {Zoe\u0308: The later one.}")))
    assert classes == {FIRST: "", "Zo\u00eb": "The later one."}
