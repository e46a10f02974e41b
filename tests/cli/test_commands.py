import json
import sys

import pytest

from support.commands import in_new_process
from support.writing import write_folder
from tbench.plugins import dependencies


@pytest.mark.parametrize("arguments", ["--help", "run -c markov -p essays"])
def test_the_main_job_imports_nothing_heavy(essays, arguments):
    outcome = in_new_process(*arguments.split(), command=[sys.executable, "-X", "importtime", "-m", "tbench"])
    imported = {line.split("|")[-1].strip().partition(".")[0] for line in outcome.err.splitlines()}
    assert outcome.status == 0 and "click" in imported
    assert not imported & {"pandas", "scipy", "sklearn", "matplotlib"}
    assert ("numpy" in imported) == (arguments != "--help")


def test_the_main_job_searches_no_metadata_for_a_librarys_name(cli, essays, monkeypatch):
    """That search takes longer than a whole Markov run."""
    dependencies.library_version.cache_clear()
    monkeypatch.setattr(dependencies, "_packages_distributions", lambda: pytest.fail("it searched"))
    assert cli("run -c markov -p essays").status == 0


def test_a_run_of_several_ends_with_the_comparison(cli, essays):
    write_folder("more")
    assert "For the verdict" not in cli("run -c markov -p essays more").out
    assert "Mean plain accuracy" in cli("run -c markov letters -p essays more").out


def test_all_is_every_built_in_that_needs_no_extra(cli, essays):
    listed = {each["name"] for each in cli("list --format json").json["classifiers"]}
    assert {row["classifier"] for row in cli("run -c all -p essays --format json").json} == listed - {
        "embeddings",
        "ensemble-embeddings",
        "transformer",
        "command",
        "llm",
    }


def test_show_gives_provenance_even_without_the_texts(cli):
    facts = cli("show jojo --format json").json
    assert facts["fidelity"] == "partial" and facts["original"] and facts["licences"]


def test_show_gives_sizes_and_parameters(cli, essays):
    assert cli("show essays --format json").json["classes"][0] == {
        "class": "Ashdown",
        "train_works": 3,
        "train_cases": 6,
        "test_works": 2,
        "test_cases": 4,
    }
    assert "order=2" in cli("show markov:order=2").out


def test_export_gives_cases_or_works(cli, essays):
    cases, works = (
        [*map(json.loads, cli(f"export essays {flag}").out.splitlines())] for flag in ("--with-labels", "--works")
    )
    assert (len(cases), len(works)) == (20, 10)
    assert list(cases[0]) == [*works[0], "id", "fold"] == ["text", "label", "split", "work", "id", "fold"]
    assert {(case["split"], case["fold"]) for case in cases} == {("train", None), ("test", 0)}
    assert len({case["id"] for case in cases}) == 20


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run -c markov -p FED", "Did you mean 'FEDS'?"),
        ("run -c markov --suite tbench", "Did you mean 'tbench96'?"),
        ("run -c markov -p aaac", "Use --suite aaac"),
        ("run -c markov -p absent.csv", "no such file"),
        ("run -c markov -p FEDS --encoding cp1251", "Leave it out"),
        ("show markvo", "Did you mean 'markov'?"),
        ("run", "--classifier"),
    ],
)
def test_a_mistake_gets_one_message(cli, line, cause):
    cli(line).refuses(cause)
