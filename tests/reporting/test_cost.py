"""The table of cost, which never sets times from different machines side by side."""

import csv
import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import tbench
from support.results import store
from support.writing import save
from tbench.results.cost import Cost, Machine
from tbench.results.store import ResultsFolder, read_shipped
from tbench.runner.measuring import this_machine

LAPTOP, SERVER = Machine("Slow_1", 4, 8, "Linux"), Machine("Fast 2", 64, 512, "Linux")


def timed(problem, classifier, fit, machine=LAPTOP, peak=10, **fields):
    store(problem, classifier, 0.8, seconds=fit + 1, cost=Cost(fit, 1, 2 * fit, peak, machine), **fields)


def costs(**options):
    return {
        each.pop("classifier"): list(each.values()) for each in tbench.report(times=True, **options).to_dict()["cost"]
    }


def test_times_are_averaged_over_seeds_and_summed_over_problems_and_memory_is_the_highest():
    for problem, seed, fit, peak in ("p", 0, 2, 10), ("p", 1, 4, 70), ("q", 0, 5, 20):
        timed(problem, "a", fit, peak=peak, seed=seed)
    assert costs() == {"a": [10, 8, 2, 16, 70]}


def test_the_table_is_in_every_format_and_its_csv_reads_back(cli):
    for problem in "pq":
        timed(problem, "a", 2, peak=1234)
        timed(problem, "b", 3, peak=None)
    for name in "table", "markdown", "latex", "html":
        text = cli(f"report --times --format {name}").out
        assert re.search(r"4\.00\D+2\.00\D+6\.00\D+8\.00\D+1,234", text) and "4 cores, 8 GB" in text
    assert "1,234" not in cli("report --output paper").out and "1,234" in Path("paper/cost.tex").read_text()
    rows = csv.DictReader(Path("paper/cost.csv").read_text().splitlines())
    assert {row["classifier"]: (row["fit_seconds"], row["peak_megabytes"]) for row in rows}["b"] == ("6.0", "")
    for option in "", "--transpose":
        text = cli(f"report --times --format csv {option}").out
        assert "total fit seconds" in text and "1234" in text
        assert cli("report --format json --scores", save("own.csv", text)).json["covered"] == ["p", "q"]


@pytest.mark.parametrize("other", [SERVER, None])
def test_another_machines_time_is_nowhere(cli, other):
    for problem in "pq":
        timed(problem, "a", 2)
        timed(problem, "b", 3)
        timed(problem, "c", 43209, other if problem == "q" else LAPTOP)
    assert costs()["c"] == [None] * 5 and costs()["a"][0] == 6
    assert tbench.report(times=True).to_dict()["problems"][1]["seconds"] == {"a": 3, "b": 4, "c": None}
    assert "No time is given for c," in " ".join(cli("report --times --output paper").out.split())
    assert not [path for path in Path("paper").glob("*.*") if path.suffix != ".pdf" and "86420" in path.read_text()]
    assert "<text" in (figure := Path("paper/score-time.svg").read_text()) and ">c<" not in figure


def test_a_shipped_result_has_no_time_even_from_the_same_kind_of_machine(monkeypatch, capsys):
    shipped = [replace(each, cost=Cost(machine=this_machine())) for each in read_shipped(["FEDS"])]
    monkeypatch.setattr("tbench.compare.selection.read_shipped", lambda problems, dev=False: [] if dev else shipped)
    chosen = {"classifiers": ["markov", "svm"], "problems": "FEDS", "baselines": True}
    assert [figures[0] for figures in costs(**chosen).values()] == [None, None]
    [own] = [each for each in shipped if each.classifier.name == "markov"]
    ResultsFolder(Path("results")).save(replace(own, created="2030", seconds=7))
    assert {name: figures[0] for name, figures in costs(**chosen).items()} == {"markov": 7, "svm": None}
    assert "tbench run -c svm -p FEDS --force\n" in capsys.readouterr().err


def test_the_printed_command_times_them_here(cli, essays):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tbench.runner.measuring.this_machine", lambda: SERVER)
        cli("run -c letters markov:order=2 -p essays --seed 3")
    cli("run -c markov -p essays --seed 3")
    assert costs()["markov"][0] is None
    [command] = re.findall("here: tbench (.*)", cli("report --times").err)
    assert cli(command).status == 0
    assert all(figures[0] for figures in costs().values()) and "here:" not in cli("report --times").err


def test_results_of_an_earlier_release_keep_their_times(cli):
    data = cli("report --times --format json --results", Path(__file__).parents[1] / "formats/1/results").json
    [cost] = data["cost"]
    assert cost["seconds"] > 0 and cost["fit_seconds"] is None and data["timed_on"]["machine"] is None
