import json
from pathlib import Path
from statistics import fmean

import pytest

from support.writing import save, write_folder
from tbench.data import catalogue
from tbench.data.download import DownloadCache


@pytest.fixture
def suite():
    for name in ("seen", "unseen"):
        write_folder(f"mine/{name}", split=False)
    save("mine/suite.yaml", "dev: [seen]\n")


@pytest.fixture
def downloads(monkeypatch):
    """The pins that are asked for. The cache is empty and the network is off, so none arrives."""
    asked = []
    monkeypatch.setattr(DownloadCache, "prefetch", lambda self, pins, *more: asked.extend(pins))
    return asked


def test_dev_runs_a_suites_development_problems_as_they_always_run(cli, suite):
    [row] = cli("run -c markov --suite mine --dev --format json").json
    assert (row["problem"], row["variant"] or "") == ("seen", "")
    assert [row["cached"] for row in cli("run -c markov --suite mine --format json").json] == [True, False]


@pytest.mark.parametrize(
    ("listing", "message"), [("dev: [sen]", "'sen'"), ("{dev: [seen], problems: [unseen]}", "too")]
)
def test_a_development_problem_must_be_in_the_suite(cli, suite, listing, message):
    save("mine/suite.yaml", listing)
    outcome = cli("run -c markov --suite mine --dev")
    assert outcome.status == 2 and message in outcome.err


def test_only_the_development_problems_are_downloaded(cli, downloads):
    rows = json.loads(cli("run -c markov --suite authors --dev --format json").out)
    seen = catalogue.built_in_suites()["authors"].dev
    assert len(rows) == 10 and {row["problem"] for row in rows} == set(seen)
    assert set(downloads) == {pin for name in seen for pin in catalogue.find(name).spec_file().pins}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-p novels-no --dev", "--suite authors --dev"),
        ("--suite authors -p novels-no --dev", "--suite authors --dev"),
        ("-p FEDS mr --dev", "no test split"),
        ("--suite transfer --dev", "no test split"),
        ("-p trec --dev --protocol fixed", "no dev split"),
        ("-p mr --protocol fixed", "no test split"),
        ("-p trec --protocol across-domains", "no domains"),
    ],
)
def test_what_cannot_be_run_is_refused_before_any_download(cli, downloads, options, message):
    outcome = cli(f"run -c markov {options}")
    assert (outcome.status, downloads) == (2, []) and message in outcome.err


def test_a_report_of_dev_takes_them_beside_the_results_of_dev_and_leaves_the_rest_unseen(cli, suite, essays):
    cli("run -c markov letters --suite mine")
    cli("run -c markov letters -p essays --dev")
    assert cli("report --suite mine --dev --format json").json["covered"] == ["seen"]
    assert sorted(cli("report --dev --format json").json["covered"]) == ["essays [dev]", "seen"]
    Path("moved").mkdir()
    Path("mine").rename("moved/mine")
    assert cli("report --suite moved/mine --dev --format json").json["covered"] == ["seen"]


def test_the_leaderboard_gives_the_mean_of_the_unseen_problems(cli):
    report = cli("report --baselines --suite authors -c svm markov --format json").json
    seen = catalogue.built_in_suites()["authors"].dev
    unseen = [each["scores"]["svm"] for each in report["problems"] if each["name"] not in seen]
    assert len(unseen) == 10 and report["classifiers"][0]["unseen_mean_score"] == pytest.approx(fmean(unseen))
    assert (
        f"| Mean, unseen | {100 * fmean(unseen):.1f} |"
        in cli("report --baselines --suite authors -c svm --format markdown").out
    )
    assert sorted(cli("report --baselines --suite authors --dev -c svm --format json").json["covered"]) == sorted(seen)
