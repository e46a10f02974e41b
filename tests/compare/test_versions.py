"""No table shows the result of other texts, or of other code, than it claims."""

import json
import re
import shutil
from pathlib import Path

import pytest

import tbench
from support.plugins import plugin
from support.results import store
from support.writing import AUTHORS, write_folder

REPORT = "report --format json"


def scores(report):
    return {problem["name"]: problem["scores"] for problem in report["problems"]}


def stale_problems(cli):
    return [each["problem"] for each in cli(f"{REPORT} --allow-stale").json["stale"]]


@pytest.fixture
def namesakes(cli):
    """Two folders called data, and the accuracy on each."""
    write_folder("A/data")
    write_folder("B/data", AUTHORS)
    accuracies = {name: cli(f"run -c majority -p {name}/data --format json").json[0]["accuracy"] for name in "AB"}
    assert accuracies == {"A": 1 / 2, "B": 1 / 3}
    return accuracies


def test_folders_with_one_name_keep_their_own_results(cli, namesakes):
    for name, accuracy in namesakes.items():
        assert scores(cli(f"{REPORT} -p {name}/data").json) == {"data": {"majority": accuracy}}
    assert scores(cli(REPORT).json) == {f"data [{name}/data]": {"majority": namesakes[name]} for name in "AB"}
    assert scores(cli(f"{REPORT} -p 'data [A/data]'").json) == {"data": {"majority": 1 / 2}}
    assert all(f"data [{name}/data]" in cli("run -c majority -p A/data B/data").out for name in "AB")


def test_a_folder_that_was_never_run_gets_no_namesakes_score(cli, namesakes):
    write_folder("C/data", test=3)
    cli("report -p C/data").refuses("no results for the texts in C/data")


def test_a_folder_that_has_moved_keeps_its_results(cli, namesakes):
    shutil.move("A", "moved")
    assert scores(cli(f"{REPORT} -p moved/data").json) == {"data": {"majority": 1 / 2}}
    cli("run -c letters -p moved/data")
    assert None not in scores(cli(f"{REPORT} -p moved/data").json)["data"].values()


def test_a_copy_keeps_its_result_when_the_original_changes(cli):
    shutil.copytree(write_folder("A/data"), "B/data")
    assert [row["cached"] for row in cli("run -c majority -p A/data B/data --format json").json] == [False, True]
    write_folder("A/data", AUTHORS)
    cli("run -c majority -p A/data")
    assert [each["majority"] for each in scores(cli(REPORT).json).values()] == [1 / 3, 1 / 2]


def test_a_column_is_one_version_of_the_code(cli, essays):
    write_folder("my more")
    plugin()
    cli("run -c mine.py -p essays 'my more' --whole-works")
    plugin(predict="guesses = ['Ashdown'] * len(texts)")
    cli("run -c mine.py -p essays --whole-works")
    Path("mine.py").rename("aside.py")
    refused = cli(REPORT)
    refused.refuses("mine.py on my more [whole works]: other code made the newer results")

    Path("aside.py").rename("mine.py")
    cli(re.search("  tbench (run .*)", refused.err)[1])
    assert [each["mine.py"] for each in scores(cli(REPORT).json).values()] == [0.5, 0.5]


def test_going_back_to_a_version_makes_it_the_newest_though_nothing_is_run(cli, essays):
    write_folder("more")
    for label, problem in (("None", "essays"), ("'Ashdown'", "more"), ("None", "essays")):
        [row] = cli("run --format json -p", problem, "-c", plugin(predict=f"guesses = [{label}] * len(texts)")).json
    assert row["cached"]
    assert stale_problems(cli) == ["more"]


def test_plugin_files_with_one_name_have_a_column_each(cli, essays):
    for folder, label in (("A", "'Ashdown'"), ("B", "None")):
        cli("run -p essays -c", plugin(f"{folder}/mine.py", predict=f"guesses = [{label}] * len(texts)"))
    assert scores(cli(REPORT).json) == {"essays": {"mine.py [A/mine.py]": 0.5, "mine.py [B/mine.py]": 0}}
    assert scores(cli(f"{REPORT} -c A/mine.py").json) == {"essays": {"mine.py": 0.5}}


@pytest.mark.parametrize("fault", [{"fit": "raise ValueError('no good')"}, {"before": "raise ValueError('no good')"}])
def test_a_failure_replaces_the_old_score_until_it_is_mended(cli, essays, fault):
    cli("run -c markov -p essays -c", plugin())
    before = scores(cli(REPORT).json)
    assert cli("run -p essays -c", plugin(**fault)).status == 1
    report = cli(REPORT).json
    assert scores(report)["essays"]["mine.py"] is None
    assert [each["name"] for each in report["classifiers"]] == ["markov"]
    assert "ValueError" in json.dumps(report) and "failed" in cli("report").out
    cli("run -p essays -c", plugin())
    assert scores(cli(REPORT).json) == before


def test_parameters_are_compared_by_value(cli, essays):
    spellings = ["markov", "markov:order=1", "markov:order=2,smoothing=1", "markov:smoothing=1.0,order=2"]
    rows = cli("run -p essays --format json -c", *spellings).json
    assert [row["cached"] for row in rows] == [False, True, False, True]
    assert rows[1]["classifier"] == "markov:order=1"
    assert len(cli(REPORT).json["classifiers"]) == 2
    assert scores(cli(f"{REPORT} -c markov:order=1").json) == {"essays": {"markov:order=1": rows[0]["accuracy"]}}


def test_spelling_out_a_default_does_not_change_the_seed(essays):
    plugin(more="random_state = None", fit="Path('seed').write_text(str(self.random_state))")
    seeds = []
    for name, seed in (("mine.py", 0), ("mine.py:shift=0", 0), ("mine.py", 1)):
        tbench.run(name, essays, results=None, seed=seed)
        seeds.append(int(Path("seed").read_text()))
    assert seeds[0] == seeds[1] != seeds[2]


def test_a_cell_is_the_mean_over_the_seeds_in_common(cli):
    for seed, accuracy in enumerate([0.5, 0.6, 1.0]):
        store("p", "a", accuracy, seed=seed)
    for seed in (0, 1):
        store("p", "b", 0.7, seed=seed)
    report = cli(REPORT).json
    assert scores(report) == {"p": pytest.approx({"a": 0.55, "b": 0.7})}
    assert "a on p (seed 2)" in " ".join(report["notes"])
    assert scores(cli(f"{REPORT} --seed 1").json) == {"p": pytest.approx({"a": 0.6, "b": 0.7})}


def test_with_no_seed_in_common_one_is_taken_and_the_rest_named(cli):
    for name, seed in (("a", 1), ("b", 1), ("c", 0)):
        store("p", name, 0.7, seed=seed)
    report = cli(REPORT).json
    assert scores(report) == {"p": {"a": 0.7, "b": 0.7, "c": None}}
    assert "c on p (seed 0)" in " ".join(report["notes"])


def test_dev_results_have_their_own_rows(cli, essays):
    cli("run -c markov -p essays --dev")
    cli("run -c markov -p essays")
    assert list(scores(cli(REPORT).json)) == ["essays", "essays [dev]"]
    assert list(scores(cli(f"{REPORT} -p essays").json)) == ["essays"]
    assert list(scores(cli(f"{REPORT} --dev").json)) == ["essays [dev]"]


def test_a_plugin_that_no_longer_loads_replaces_its_score_though_a_default_was_spelt_out(cli, essays):
    plugin()
    cli("run -c mine.py:shift=0 -p essays")
    plugin(before="import no_such_library")
    cli("run -c mine.py:shift=0 -p essays")
    assert scores(cli(REPORT).json) == {"essays": {"mine.py:shift=0": None}}


def test_a_rerun_replaces_a_result_of_format_1_though_a_default_was_spelt_out(cli, essays):
    cli("run -c markov:order=1 -p essays")
    [path] = Path("results").rglob("*.json")
    old = json.loads(path.read_text()) | {"format": 1, "created": "2000"}
    path.with_name("old.json").write_text(json.dumps({key: old[key] for key in old.keys() - {"trial", "code"}}))
    assert scores(cli(REPORT).json) == {"essays": {"markov:order=1": 1}}


def test_a_built_in_is_one_column_until_its_version_is_raised(cli, essays, monkeypatch):
    write_folder("more")
    cli("run -c markov -p essays")
    monkeypatch.setattr("tbench.classifiers.markov.Markov.__doc__", "Another wording.")
    cli("run -c markov -p more")
    assert cli(REPORT).json["covered"] == ["essays", "more"]
    monkeypatch.setattr("tbench.classifiers.markov.Markov.version", 99)
    cli("run -c markov -p more --force")
    assert stale_problems(cli) == ["essays"]


def test_an_object_under_a_built_ins_name_is_not_that_built_in(cli, essays):
    write_folder("more")
    cli("run -c markov -p essays")
    tbench.run({"markov": plugin()}, "more")
    assert stale_problems(cli) == ["essays"]


def test_a_built_in_with_another_word_list_is_another_version(cli, essays):
    write_folder("more")
    words = sorted(set(next(essays.rglob("*.txt")).read_text().lower().split()))
    for problem, count in (("essays", 20), ("more", 30)):
        Path("words.txt").write_text("\n".join(words[:count]))
        assert cli("run -c cosine-delta:word_list=words.txt -p", problem).status == 0
    assert stale_problems(cli) == ["essays"]
