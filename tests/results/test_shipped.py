from pathlib import Path

import pytest

import tbench
from support.results import store
from tbench.data import catalogue
from tbench.plugins import registry
from tbench.results.migrations import decode_result
from tbench.results.store import SHIPPED_FOLDER, ResultsFolder, read_shipped

SUITES = ("tbench96", "aaac", "authors", "nlp")
PRETRAINED = {"tbench96": ["embeddings"], "nlp": ["embeddings", "ensemble-embeddings"]}


def field(*problems):
    return {(result.problem.name, result.classifier.name): result for result in read_shipped(problems)}


@pytest.mark.parametrize("suite", SUITES)
def test_every_built_in_is_shipped_for_every_problem_as_its_spec_describes_it(suite):
    infos = [entry.info for entry in catalogue.select([suite], [])]
    pretrained = PRETRAINED.get(suite, [])
    built_ins = [each.name for each in registry.resolve_all(["all", *pretrained])]
    found = {place: result.problem for place, result in field(*(info.name for info in infos)).items()}
    assert found == {(info.name, name): info for info in infos for name in built_ins}


def test_the_embeddings_cost_the_ensemble_nothing_in_a_language_that_the_model_does_not_know():
    results = field("news-amharic-50")
    plain, with_model = (results["news-amharic-50", name].cases for name in ("ensemble", "ensemble-embeddings"))
    assert with_model.predicted == plain.predicted


def test_the_transfer_suite_is_shipped_under_both_protocols():
    infos = [entry.info for entry in catalogue.select(["transfer"], [])]
    results = read_shipped(info.name for info in infos)
    assert {(each.problem.full_name, each.classifier.name): each.problem for each in results} == {
        (info.marked(protocol).full_name, built_in.name): info.marked(protocol)
        for info in infos
        for protocol in ("across-domains", "mixed-domains")
        for built_in in registry.resolve_all(["all"])
    }


def test_they_join_a_users_run_of_a_problem_with_two_protocols(cli, real_texts):
    cli("run -c markov -p machine-text")
    problems = cli("report --baselines -c markov svm --format json").json["problems"]
    assert len(problems) == 2 and all(each["scores"]["svm"] for each in problems)


def test_they_stay_small():
    assert 0 < sum(path.stat().st_size for path in SHIPPED_FOLDER.iterdir()) < 3_000_000


def test_shipped_results_are_what_a_run_gives_and_a_run_never_serves_them(real_texts, tmp_path):
    rows = [*tbench.run("all", ["JP", "RASSELAS"]), *tbench.run("ppm", ["FEDS", "aaac-c", "drama-la", "trec"])]
    assert not any(row["cached"] for row in rows)
    fresh = ResultsFolder(tmp_path / "results").read_all()
    assert len(fresh) == len(rows)
    for result in fresh:
        kept = field(result.problem.name)[result.problem.name, result.classifier.name]
        assert (kept.fingerprint, kept.cases.predicted) == (result.fingerprint, result.cases.predicted)
        assert kept.rank_histogram() == result.rank_histogram()
        assert kept.cases.verdicts == result.cases.verdicts


def test_they_are_marked_and_give_way_to_the_users_own(cli, real_texts):
    cli("run -c markov -p JP")
    standings = cli("report --baselines -c markov svm --format json").json["classifiers"]
    assert {each["name"]: each["shipped"] for each in standings} == {"markov": False, "svm": True}
    assert "svm†" in cli("report --baselines -c markov svm").out


def test_they_are_left_out_where_the_cases_differ(cli):
    store(field("JP")["JP", "svm"].problem, "mine", 0.9)
    report = cli("report --baselines -c mine svm --format json").json
    assert report["problems"][0]["scores"] == {"mine": pytest.approx(0.9), "svm": None}
    assert "svm on JP" in " ".join(report["notes"])


def test_the_ensemble_finds_nothing_on_the_null_problems():
    verdicts = tbench.report("ensemble", baselines=True).to_dict()["null_verdicts"]
    assert [each["verdict"] for each in verdicts] == ["found nothing"] * 2


def test_a_problem_that_is_named_is_reported_though_the_user_has_not_run_it(cli):
    store("elsewhere", "mine", 0.9)
    assert cli("report --baselines -c svm ppm -p JP --format json").json["covered"] == ["JP"]


def test_they_keep_their_own_seed_beside_the_users(cli, real_texts):
    cli("run -c markov -p JP drama-la --seed 3")
    report = cli("report --baselines -c markov svm --seed 3 --output paper --format json").json
    assert [(each["seeds"], each["scores"]["svm"] is None) for each in report["problems"]] == [
        ([3], False),
        ([3], True),
    ]
    assert "their seed dealt other cases: svm on drama-la" in " ".join(report["notes"])
    assert "seed 0" in Path("paper/methods.md").read_text()


def test_a_column_that_lacks_some_problems_is_left_out_unless_it_is_named():
    def columns(*names):
        report = tbench.report(names, ["JP", "aaac-c"], baselines=True).to_dict()
        return [each["name"] for each in report["classifiers"]], " ".join(report["notes"])

    names, notes = columns()
    assert "svm" in names and "embeddings" not in names and "embeddings" in notes
    assert "embeddings" in columns("svm", "embeddings")[0]


def test_only_the_problems_that_are_asked_for_are_opened(monkeypatch):
    opened = []
    monkeypatch.setattr(
        "tbench.results.store.decode_result", lambda line: opened.append(decode_result(line)) or opened[-1]
    )
    tbench.report("svm", "JP", baselines=True)
    assert {result.problem.name for result in opened} == {"JP"}
