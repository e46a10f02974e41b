import pytest

from support.results import store, store_field
from tbench.model import ClassifierInfo, ProblemInfo

REPORT = "report --format json"


def means(report):
    return {each["name"]: round(each["mean_score"], 6) for each in report["classifiers"]}


def test_an_empty_folder_says_what_to_run(cli):
    cli("report").refuses("tbench run")


def test_means_cover_only_the_problems_that_all_have(cli):
    for problem, accuracy in (("p", 0.6), ("q", 0.8), ("easy", 1.0)):
        store(problem, "whole", accuracy)
    store("p", "partial", 0.5)
    store("q", "partial", 0.7)
    assert means(cli(REPORT).json) == {"whole": 0.7, "partial": 0.6}
    table = " ".join(cli("report").out.split())
    assert "easy 100.0 missing" in table and "cover only p, q. They leave out easy" in table


def test_dummies_and_null_problems_enter_no_mean_rank_or_test(cli):
    store_field("abc")
    before = cli(REPORT).json
    for number in range(6):
        store(f"problem {number}", ClassifierInfo("dumb", dummy=True), 0.99)
    for name in "abc":
        store(ProblemInfo("noise", kind="null"), name, 0.5)
    after = cli(REPORT).json
    assert after["dummies"] == ["dumb"] and len(after["problems"]) == 7
    assert all(after[key] == before[key] for key in ("classifiers", "friedman", "critical_difference", "pairs"))


def test_a_null_problem_gets_a_verdict_and_the_gap(cli):
    for name, accuracy in (("honest", 0.5), ("leaky", 0.9)):
        store(ProblemInfo("noise", kind="null"), name, accuracy, train_accuracy=1.0)
    verdicts = [(v["classifier"], v["verdict"], round(v["gap"], 2)) for v in cli(REPORT).json["null_verdicts"]]
    assert verdicts == [("honest", "found nothing", 0.5), ("leaky", "above chance", 0.1)]


def test_the_newest_result_is_taken_and_versions_of_a_problem_never_mix(cli):
    store("p", "stale", 0.9, fingerprint="old")
    store("p", "a", 0.5, key="1")
    store("p", "a", 0.6, key="2")
    report = cli(REPORT).json
    assert means(report) == {"a": 0.6}
    assert "another version of their problem: stale on p" in " ".join(report["notes"])


def test_rows_and_columns_are_chosen_ordered_and_renamed(cli):
    store_field("abc")
    lines = cli("report --format csv -c c a -p 'problem 3' 'Problem 1' --rename a=Ours").out.splitlines()
    assert [line.split(",")[0] for line in lines[1:3]] == ["problem 3", "problem 1"]
    assert lines[0] == "problem,c,Ours"


def test_focus_corrects_for_its_own_comparisons_alone(cli):
    store_field("abcde")
    everything, focused = cli(REPORT).json, cli(f"{REPORT} --focus b").json
    assert [pair["first"] for pair in focused["pairs"]] == ["b"] * 4
    assert (everything["smallest_attainable_p"], focused["smallest_attainable_p"]) == (10 / 32, 4 / 32)
    assert "no scores could reach 0.05" in " ".join(cli("report").out.split())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-c alhpa", "Did you mean 'alpha'?"),
        ("--metric f1", "macro-f1"),
        ("--alpha 5", "above 0 and below 1"),
        ("--lower-is-better", "no effect"),
        ("--format csv --details", "no effect"),
        ("--rename alpha=beta", "one name"),
        ("--suite aaac", "tbench run --suite aaac"),
    ],
)
def test_an_option_that_can_not_work_is_refused(cli, options, cause):
    store_field(["alpha", "beta"], problems=1)
    cli(f"report {options}").refuses(cause)
