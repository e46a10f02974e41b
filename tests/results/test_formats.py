"""What users stored with a release must open in every later one. The samples in formats/ never change."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

from support.writing import write_folder
from tbench.data.specs import yaml_reader
from tbench.results import record
from tbench.results.store import ResultsFolder

SAMPLES = Path(__file__).parents[1] / "formats"
FIRST = SAMPLES / "1"


@pytest.mark.parametrize("newest", [record.FORMAT, yaml_reader.FORMAT])
def test_each_format_has_samples(newest):
    assert all((SAMPLES / str(version)).is_dir() for version in range(1, newest + 1))


def keeps(old, new):
    """Whether every stored field has its stored value, but for the number of the format."""
    if isinstance(old, dict):
        return all(keeps(old[key], new[key]) for key in old.keys() - {"format"})
    return old == new


def test_results_of_format_1_open_whole(cli):
    written = [json.loads(path.read_bytes()) for path in sorted(FIRST.glob("results/*/*.json"))]
    opened = json.loads(msgspec.json.encode(ResultsFolder(FIRST / "results").read_all()))
    assert written and all(keeps(old, new) for old, new in zip(written, opened, strict=True))
    [problem] = cli("report --format json --results", FIRST / "results").json["problems"]
    assert problem["scores"] == pytest.approx({"markov": 5 / 12, "majority": 4 / 12})


def test_a_spec_and_a_bundle_of_format_1_give_the_cases_that_they_gave(cli):
    assert cli("fetch --from", FIRST / "texts.zip", "-p", FIRST / "trees.yaml").status == 0
    assert cli("run -c markov -p", FIRST / "trees.yaml").status == 0
    now, then = (ResultsFolder(folder / "results").read_all()[-1] for folder in (Path(), FIRST))
    assert (now.problem, now.fingerprint) == (then.problem, then.fingerprint)
    assert now.cases.predicted == then.cases.predicted


def test_variants_and_cross_validated_results_of_format_1_keep_their_rows_and_scores(cli):
    problems = cli("report --metric accuracy --format json --results", FIRST / "variants").json["problems"]
    assert {each["name"]: each["scores"] for each in problems} == {
        f"trees [{variant}]": pytest.approx({"markov": first / cases, "markov:order=2,smoothing=0.5": second / cases})
        for variant, cases, first, second in (
            ("2-fold", 23, 12, 19),
            ("whole works", 6, 3, 6),
            ("leave-one-out, 500-byte cases, not joined", 12, 12, 6),
            ("one-held-out, not joined", 6, 2, 5),
        )
    }


@pytest.mark.parametrize("options", ["--folds 2", "--whole-works", "--protocol one-held-out --no-join"])
def test_a_new_result_joins_its_row_of_format_1(cli, options):
    shutil.copytree(FIRST / "variants", "results")
    cli("fetch --from", FIRST / "texts.zip", "-p", FIRST / "trees.yaml")
    cli(f"run -c letters {options} -p", FIRST / "trees.yaml")
    problems = cli("report --format json -p", FIRST / "trees.yaml").json["problems"]
    assert sorted(sum(score is not None for score in each["scores"].values()) for each in problems) == [2, 2, 2, 3]


def test_a_column_of_format_1_goes_on_in_a_later_release_with_a_caution(cli, essays):
    shutil.copytree(FIRST / "results", "results")
    cli("run -c markov -p essays")
    report = cli("report -c markov --format json").json
    assert report["covered"] == ["essays", "trees"] and "an earlier tbench" in " ".join(report["notes"])


def test_results_of_format_2_open_whole(cli):
    folder = SAMPLES / "2" / "results"
    written = [json.loads(path.read_bytes()) for path in sorted(folder.glob("*/*.json"))]
    results = [replace(each, trial=each.trial.relative_to(folder)) for each in ResultsFolder(folder).read_all()]
    opened = json.loads(msgspec.json.encode(results))
    assert written and all(keeps(old, new) for old, new in zip(written, opened, strict=True))
    assert [each.reason for each in ResultsFolder(folder).read_failures()] == ["ValueError: a sample"]
    names = [each["name"] for each in cli("report --format json --results", folder).json["problems"]]
    assert names == ["trees", "trees [2-fold, 3 training works a class]"]


def test_an_experiment_of_format_1_is_reproduced(cli):
    cli("fetch --from", FIRST / "texts.zip", "-p", FIRST / "trees.yaml")
    checks = cli("reproduce --format json", SAMPLES / "2" / "experiment.yaml").json
    assert sorted(each["status"] for each in checks) == ["not reproducible", "same", "same", "same"]


OWN_SCORES = {
    "essays [case folded]": {"markov-smoothed": 1, "mine.py": 9 / 12},
    "essays": {"markov-smoothed": 1},
    "reviews [999-byte cases, case folded]": {"markov-smoothed": 1, "mine.py": 7 / 12},
    "reviews [normalised, case folded]": {"markov-smoothed (tuned over order)": 1},
}


@pytest.fixture
def own_files_of_format_2():
    """A user's folder and table, with the specs, results and experiment that 0.2.0 wrote for them."""
    shutil.copytree(SAMPLES / "2" / "own", ".", dirs_exist_ok=True)


def scores_in(report):
    return {
        each["name"]: {name: score for name, score in each["scores"].items() if score is not None}
        for each in report["problems"]
    }


def test_results_of_format_2_on_a_users_own_texts_keep_their_scores(cli, own_files_of_format_2):
    assert scores_in(cli("report --metric accuracy --format json").json) == OWN_SCORES


@pytest.mark.parametrize(
    ("options", "row"),
    [
        ("essays --fold-case", "essays [case folded]"),
        ("essays --case-size 999 --fold-case", "essays [case folded]"),
        ("essays", "essays"),
        ("reviews.csv --case-size 999 --fold-case", "reviews [999-byte cases, case folded]"),
        ("reviews.csv --normalise --fold-case", "reviews [normalised, case folded]"),
        ("reviews.csv", "reviews"),
    ],
)
def test_a_run_that_cuts_as_an_old_result_did_joins_its_row(cli, own_files_of_format_2, options, row):
    cli(f"run -c letters -p {options}")
    scores = scores_in(cli("report --metric accuracy --format json").json)
    assert scores[row].pop("letters") is not None
    assert {name: each for name, each in scores.items() if each} == OWN_SCORES


def test_old_results_give_a_new_experiment_that_is_reproduced(cli, own_files_of_format_2):
    cli("report -c markov-smoothed mine.py --output again")
    assert "format: 2" in Path("again/experiment.yaml").read_text()
    assert {each["status"] for each in cli("reproduce again --format json").json} == {"same"}


def test_an_experiment_on_a_users_own_texts_is_reproduced(cli, own_files_of_format_2):
    assert [each["status"] for each in cli("reproduce paper --format json").json] == ["same"] * 6


@pytest.mark.parametrize(("name", "row"), [("essays", "case folded"), ("reviews", "999-byte cases, case folded")])
def test_a_spec_that_was_written_for_a_users_texts_gives_the_cases_that_it_gave(cli, own_files_of_format_2, name, row):
    [result] = cli(f"run -c mine.py -p {name}.yaml --results new --format json").json
    assert result["accuracy"] == OWN_SCORES[f"{name} [{row}]"]["mine.py"]


def test_a_built_in_stays_one_column_across_releases_though_its_code_has_moved(cli, own_files_of_format_2):
    write_folder("more")
    cli("run -c markov-smoothed -p more")
    assert len(cli("report -c markov-smoothed --format json").json["covered"]) == 4


def test_results_of_format_3_open_whole():
    folder = SAMPLES / "3" / "results"
    written = [json.loads(path.read_bytes()) for path in sorted(folder.glob("*/*.json"))]
    shutil.copytree(folder, "copy/results")
    for result in ResultsFolder(Path("copy/results")).read_all():
        ResultsFolder(Path("copy/again")).save(result)
    again = [json.loads(path.read_bytes()) for path in sorted(Path("copy/again").glob("*/*.json"))]
    assert written and all(keeps(old, new) for old, new in zip(written, again, strict=True))
