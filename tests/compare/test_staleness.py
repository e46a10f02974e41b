"""No table shows a figure that a run would no longer give, unless it is asked to and marks it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import tbench
from support.plugins import plugin
from support.writing import AUTHORS, save, write, write_folder
from tbench.results.store import ResultsFolder, read_shipped

pytestmark = pytest.mark.usefixtures("essays")

RUN, REPORT = "run -c mine.py -p essays --format json", "report --format json"
RIGHT, WRONG = "guesses = ['Ashdown'] * len(texts)", "guesses = [None] * len(texts)"
FROM_FILE = "guesses = [Path('answer.txt').read_text() or None] * len(texts)"
OLD = Path(__file__).parents[1] / "formats" / "2" / "own"


def scores(outcome):
    return {problem["name"]: problem["scores"] for problem in outcome.json["problems"]}


def commands_in(outcome):
    return [line.strip() for line in outcome.err.splitlines() if line.startswith("  tbench run")]


def renew(cli):
    refused = cli("report")
    refused.refuses("stale", "--allow-stale")
    for command in commands_in(refused):
        assert cli(command.removeprefix("tbench")).status == 0
    return cli(REPORT)


@pytest.fixture
def edited(cli):
    plugin(predict=RIGHT)
    cli("run -c mine.py majority -p essays")
    plugin(predict=WRONG, before="open('imported', 'w').close()\n")


def test_an_edited_plugin_stops_every_report_without_being_run(cli, edited):
    for command in ("report", "report --output paper", "errors -c mine.py -p essays"):
        cli(command).refuses("mine.py on essays: mine.py has changed", "tbench run -c mine.py -p essays")
    with pytest.raises(tbench.TbenchError, match="stale"):
        tbench.report()
    assert cli("report -c majority --format json").json["stale"] == []
    assert not Path("paper").exists() and not Path("imported").exists()
    assert scores(renew(cli))["essays"]["mine.py"] == 0


def test_stale_results_that_are_allowed_are_marked_in_every_format(cli, edited):
    report = cli(f"{REPORT} --allow-stale")
    assert report.json["stale"] == [{"problem": "essays", "classifier": "mine.py", "reason": "mine.py has changed"}]
    assert scores(report)["essays"]["mine.py"] == 0.5
    for name in ("table", "markdown", "latex", "html"):
        assert "50.0 (stale)" in tbench.report(allow_stale=True).render(name).replace("\\(", "(").replace("\\)", ")")
    assert "0.5 (stale)" in cli("report --allow-stale --format csv").out
    assert "stale" in cli("errors -c mine.py -p essays --allow-stale").err


def test_edited_texts_are_stale_even_after_another_classifier_has_run_on_them(cli):
    cli("run -c majority letters -p essays")
    write_folder("essays", AUTHORS)
    cli("report").refuses("its texts have changed")
    cli("run -c letters -p essays")
    assert [each["classifier"] for each in cli(f"{REPORT} --allow-stale").json["stale"]] == ["majority"]
    assert scores(renew(cli))["essays"]["majority"] == pytest.approx(1 / 3)


def test_the_texts_that_are_named_decide_and_not_a_copy_of_them(cli):
    shutil.copytree("essays", "copy/essays")
    cli("run -c majority -p essays copy/essays")
    save("essays/train/Ashdown/0.txt", write("Ashdown", 9))
    cli("report -p essays").refuses("its texts have changed")
    assert cli("report -p copy/essays").status == 0


def test_moved_or_absent_files_make_nothing_stale(cli, tmp_path, monkeypatch):
    plugin(predict=FROM_FILE, fit="list(Path().glob('*.txt')); self.path = __file__")
    save("answer.txt", "Ashdown")
    cli(RUN)
    shutil.copytree("results", "alone/results")
    for name in ("essays", "results", "mine.py", "answer.txt"):
        Path("moved").mkdir(exist_ok=True)
        shutil.move(name, "moved")
    for folder in ("alone", "moved"):
        monkeypatch.chdir(tmp_path / folder)
        assert scores(cli(REPORT)) == {"essays": {"mine.py": 0.5}}
    assert cli(RUN).json[0]["cached"]
    assert str(tmp_path) not in next(Path("results").rglob("*.json")).read_text()


def test_a_stale_seed_that_the_table_would_not_use_does_not_count(cli):
    cli("run -p essays --seed 0 1 -c", plugin(predict=RIGHT))
    cli("run -p essays -c letters", plugin(predict=WRONG))
    assert scores(cli(REPORT))["essays"]["mine.py"] == 0
    cli("report -c mine.py").refuses("--seed 1")


def test_the_command_that_renews_a_result_works_in_a_shell(cli, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "s3cret-value")
    write_folder("news")
    write_folder("my suite/it's")
    path = plugin("my plugins/mine.py", more="def __init__(self, shift=0, token=None): self.shift = shift")
    for problem in ("-p ./news --tune shift=0,1", "--suite 'my suite' --seed 3 --case-size 500"):
        assert cli(f"run --results 'the results' {problem} -c", f"{path}:token=s3cret-value").status == 0
    save(path, path.read_text() + "# An edit.\n")
    refused = cli("report --results 'the results'")
    assert "s3cret" not in refused.err
    function = f'tbench() {{ "{sys.executable}" -m tbench "$@"; }}'
    subprocess.run(["sh", "-ec", "\n".join([function, *commands_in(refused)])], check=True, capture_output=True)
    problems = cli(f"{REPORT} --results 'the results'").json["problems"]
    assert {each["suite"] for each in problems} == {None, "my suite"}


def test_a_column_does_not_mix_parameters_from_the_environment(cli, monkeypatch):
    write_folder("more")
    plugin(more="\nclassifier = Mine(int(os.environ['N']))")
    for value, problem in (("1", "essays"), ("2", "more")):
        monkeypatch.setenv("N", value)
        cli("run -c mine.py -p", problem)
    cli("report").refuses("mine.py on essays: other code")
    assert renew(cli).json["covered"] == ["essays", "more"]


@pytest.mark.parametrize("held", ["time.time()", "__import__('threading').Lock()"])
def test_an_object_that_differs_each_time_runs_afresh_and_is_not_stale(cli, held):
    write_folder("more")
    plugin(more=f"def __init__(self): self.shift, self.held = 0, {held}")
    assert [cli(RUN).json[0]["cached"] for _ in range(2)] == [False, False]
    cli("run -c mine.py -p more")
    assert cli(REPORT).json["covered"] == ["essays", "more"]


def test_an_old_built_in_is_stale_only_beside_current_results_whatever_the_dates(cli, monkeypatch):
    write_folder("more")
    cli("run -c markov letters -p more")
    with monkeypatch.context() as patch:
        patch.setattr("tbench.classifiers.markov.Markov.version", 0)
        cli("run -c markov -p essays")
    cli("report -c markov").refuses("markov on essays: an earlier version of markov")
    assert cli("report -p essays").status == 0
    cli("run -c majority -p essays")
    cli("report -p essays").refuses("markov on essays: an earlier version of markov")


def test_an_old_result_never_displaces_a_shipped_one(cli):
    [shipped] = [each for each in read_shipped(["FEDS"]) if each.classifier.name == "markov"]
    cases = replace(shipped.cases, predicted=shipped.cases.label)
    old = replace(shipped, created="2099", cases=cases, classifier=replace(shipped.classifier, version=0))
    ResultsFolder(Path("results")).save(old)
    report = cli(f"{REPORT} --baselines -c markov -p FEDS WY --metric accuracy")
    assert scores(report)["FEDS"]["markov"] == shipped.score("accuracy") and report.json["covered"] == ["FEDS", "WY"]


@pytest.mark.parametrize("name", ["mine.py", "essays/Ashdown/0.txt"])
def test_a_result_of_an_earlier_release_is_stale_only_after_an_edit(cli, monkeypatch, name):
    monkeypatch.chdir(shutil.copytree(OLD, "old"))
    later = 4_000_000_000
    for path in Path().rglob("*"):
        os.utime(path, (0, 0))
    os.utime(name, (later, later))
    assert cli(f"{REPORT} -c mine.py").json["stale"] == []
    os.utime(save(name, Path(name).read_text() + "\nmore = 1\n"), (0, 0))
    assert cli(f"{REPORT} -c mine.py").json["stale"] == []
    os.utime(name, (later, later))
    cli("report -c mine.py").refuses("changed")


def test_results_lists_and_removes(cli, edited):
    write_folder("more")
    cli("run -c majority -p more --seed 0 1")

    def listed(options=""):
        rows = cli(f"results --format json {options}").json
        return sorted((each["problem"], each["classifier"], each["seed"], each["stale"]) for each in rows)

    assert listed("-p essays") == [("essays", "majority", 0, None), ("essays", "mine.py", 0, "mine.py has changed")]
    assert "stale: mine.py has changed" in cli("results").out
    cli("results --remove --yes").refuses("-c, -p or --stale")
    cli("results --remove --yes -c nothing").refuses("nothing")
    assert cli("results --remove --stale --yes").status == 0 and len(listed()) == 3
    assert cli("results --remove -c majority -p more --yes").status == 0
    assert listed() == [("essays", "majority", 0, None)] and not Path("results/more").exists()


@pytest.mark.parametrize(("answer", "status", "left"), [("y\n", 0, 0), ("n\n", 0, 1), ("", 2, 1)])
def test_results_asks_before_it_removes(cli, monkeypatch, answer, status, left):
    cli("run -c majority -p essays")
    with save("answer", answer).open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        outcome = cli("results --remove -p essays")
    assert "majority" in outcome.out and (outcome.status, len(cli("results --format json").json)) == (status, left)


def test_removing_a_folders_results_leaves_those_of_its_copy(cli):
    shutil.copytree("essays", "copy/essays")
    cli("run -c majority -p essays copy/essays")
    cli("results --remove --yes -p copy/essays")
    [left] = Path("results").rglob("*.json")
    assert json.loads(left.read_text())["trial"]["problem"]["path"] == "../essays"


def test_edited_predictions_are_named_and_made_again(cli):
    [row] = cli("run -c majority -p essays --format json").json
    [path] = Path("results").rglob("*.json")
    stored = json.loads(path.read_text())
    save(path, json.dumps(stored, indent=2, sort_keys=True))
    assert "reused" in cli("run -c majority -p essays").out
    stored["cases"]["predicted"] = stored["cases"]["label"]
    save(path, json.dumps(stored))
    cli("report").refuses(path.name, "damaged")
    assert "reused" not in cli("run -c majority -p essays").out
    assert scores(cli(REPORT))["essays"]["majority"] == row["balanced_accuracy"]
