"""Which problems and classifiers enter the means, ranks and tests, and what a report says of the rest."""

import re
import shlex

import pytest

import tbench
from support.results import store
from support.writing import save, write_folder
from tbench.model import ProblemInfo, Setting
from tbench.results.record import FailedTrial
from tbench.results.store import ResultsFolder

TESTED = ("covered", "classifiers", "pairs", "friedman", "null_verdicts")


def store_on(problems, classifier, accuracy):
    for problem in problems:
        store(problem, classifier, accuracy)


def store_dev(name, classifier, accuracy, **info):
    info = ProblemInfo(name, variant="dev", **info)
    store(info, classifier, accuracy, setting=Setting(dev=True), fingerprint=f"dev {name}")


def ranking(*classifiers, **options):
    data = tbench.report(classifiers, **options).to_dict()
    return "".join(data["covered"]), [each["name"] for each in data["classifiers"]], data["unranked"]


def test_dev_results_change_no_mean_rank_or_test_of_test_results():
    store_on("pq", "a", 0.8)
    store_on("pq", "b", 0.7)
    before = tbench.report().to_dict()
    for classifier, accuracy in (("a", 0.5), ("b", 1.0), ("c", 1.0)):
        for name in "pqrs":
            store_dev(name, classifier, accuracy, suite="other" if name in "rs" else None)
        store_dev("noise", classifier, accuracy, kind="null")
    after = tbench.report().to_dict()
    assert all(after[key] == before[key] for key in TESTED)
    assert len(after["problems"]) == 7 and after["unranked"] == ["c"]
    assert [suite["covered"] for suite in after["suites"]] == [["p", "q"], []]
    assert [each["problem"] for each in after["within"] if each["pairs"]] == ["p", "q"]
    assert ranking(dev=True)[1] == ["b", "c", "a"]
    assert "<html" in tbench.report().render("html")
    again = tbench.report(scores=save("scores.csv", tbench.report().render("csv"))).to_dict()
    assert again["covered"] == ["p", "q"]


def test_dev_results_are_compared_if_there_are_no_others():
    store_dev("p", "a", 0.5)
    store_dev("p", "b", 0.9)
    assert ranking() == ("p [dev]", ["b", "a"], [])


@pytest.mark.parametrize("tried_on", ["p", "pqr"])
def test_a_partly_run_classifier_narrows_the_comparison_only_if_it_is_named(tried_on):
    store_on("pqrs", "a", 0.8)
    store_on("pqrs", "b", 0.7)
    before = tbench.report().to_dict()
    for name in "xyz":
        store_on(tried_on, name, 0.9)
    after = tbench.report().to_dict()
    assert all(after[key] == before[key] for key in TESTED)
    assert after["problems"][0]["scores"]["x"] == pytest.approx(0.9)
    assert "x, y and z are not ranked" in after["verdict"]
    assert ranking("a", "b", "x") == (tried_on, ["x", "a", "b"], [])
    assert ranking(focus="x") == (tried_on, ["x", "y", "z", "a", "b"], [])


def test_a_failure_is_a_missing_score():
    for name, problems in {"a": "pqr", "b": "pqr", "my own": "pqr"}.items():
        store_on(problems, name, 0.8)
    folder = ResultsFolder(save("results/.keep", "").parent)
    [result] = [each for each in folder.read_all() if (each.problem.name, each.classifier.name) == ("r", "my own")]
    folder.paths_for(result)[0].unlink()
    fields = {
        name: getattr(result, name) for name in ("key", "created", "trial", "problem", "fingerprint", "classifier")
    }
    folder.save_failure(FailedTrial(**fields, reason="ValueError"), "")
    assert ranking() == ("pqr", ["a", "b"], ["my own"])
    verdict = tbench.report().to_dict()["verdict"]
    assert "my own failed on 1 problem" in verdict and "--focus 'my own'" in verdict


def test_where_every_classifier_is_partial_the_widest_comparison_is_made():
    for name, problems in {"a": "pqrs", "b": "pqrt", "c": "pqu"}.items():
        store_on(problems, name, 0.8)
    assert ranking() == ("pqr", ["a", "b"], ["c"])
    assert ranking(focus="c") == ("pq", ["a", "b", "c"], [])


def test_classifiers_that_share_no_problem_have_no_leader():
    store("p", "a", 0.8)
    store("q", "b", 0.7)
    data = tbench.report().to_dict()
    assert data["covered"] == [] and data["verdict"].startswith("No classifier leads")


def test_the_baselines_are_ranked_though_the_users_own_problems_lack_them(cli, real_texts):
    write_folder("essays")
    cli("run -c markov letters -p JP essays")
    covered, ranked, unranked = ranking(baselines=True)
    assert (covered, unranked) == ("JP", []) and {"markov", "svm"} <= set(ranked)


def test_a_result_under_another_setting_is_named_and_each_offer_works(cli, essays):
    cli("run -c markov -p essays")
    cli("run -c letters -p essays --case-size 1500")
    for choice in ("", "-c markov letters"):
        notes = "\n".join(cli(f"report -p essays {choice} --format json").json["notes"])
        option = re.search(r"To see that, give (.*)\.", notes)[1]
        assert shlex.split(option) == ["-p", "essays [1500-byte cases]"]
    assert cli(f"report -c letters {option} --format json").json["covered"] == ["essays [1500-byte cases]"]
    assert cli(re.search("To run it: tbench (.*)", notes)[1]).status == 0
    assert sorted(ranking(problems="essays")[1]) == ["letters", "markov"]


def test_a_classifier_without_any_such_result_gets_the_command_that_makes_one(cli, essays):
    cli("run -c markov -p essays --seed 0 1")
    cli("run -c letters -p essays")
    cli("report -c markov ppm").refuses("tbench run -c ppm -p essays")
    cli("report -c markov letters --seed 1").refuses("essays with seed 0", "tbench run -c letters -p essays --seed 1")
