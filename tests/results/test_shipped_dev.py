import pytest

from tbench.data import catalogue
from tbench.results.store import read_shipped


@pytest.mark.parametrize(("suite", "more"), [("tbench96", ["svm-centred"]), ("nlp", [])])
def test_strong_baselines_are_shipped_for_dev_wherever_there_is_a_test_split_to_hold_back(suite, more):
    entries = catalogue.select([suite], [])
    infos = [entry.info.marked("dev") for entry in entries if "test" in entry.spec_file().totals]
    results = read_shipped((entry.name for entry in entries), dev=True)
    assert {(each.problem.name, each.classifier.name): each.problem for each in results} == {
        (info.name, name): info for info in infos for name in ["markov", "svm", "nbsvm", "ensemble", *more]
    }


def test_those_of_dev_are_what_a_run_gives_and_join_only_a_report_of_dev(cli, real_texts):
    [shipped] = cli("report --dev --baselines -c markov -p JP --format json").json["problems"]
    cli("run -c markov letters -p JP --dev")
    [joined] = cli("report --dev --baselines -c markov letters svm --format json").json["problems"]
    assert joined["name"] == "JP [dev]" and all(joined["scores"].values())
    assert joined["scores"]["markov"] == shipped["scores"]["markov"]
    assert cli("errors --dev --baselines -c letters svm -p JP --format json").json
    assert cli("report --baselines -c svm -p JP --format json").json["covered"] == ["JP"]
