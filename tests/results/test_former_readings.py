"""What 0.2.0 stored about texts that tbench now reads otherwise keeps its meaning. Release 0.2.0 wrote the samples."""

import json
import shutil
from pathlib import Path

import pytest

from tbench.results.store import ResultsFolder

SAMPLES = Path(__file__).parents[1] / "formats" / "2"
UNCHANGED = ["spellings", "several", "passages", "subset", "placeholder", "numbered", "unsup", "small"]
CORRECTIONS = {"gutenberg": "Gutenberg's licence", "tei": "TEI", "cyrillic": "encodings", "editions": "editions"}


@pytest.fixture
def stored():
    shutil.copytree(SAMPLES / "readings", ".", dirs_exist_ok=True)
    return {result.problem.name: result for result in ResultsFolder(Path("results")).read_all()}


def test_an_experiment_is_reproduced_unless_a_correction_reaches_it_and_that_is_named(cli, stored):
    outcome = cli("reproduce paper --format json")
    checks = {each["problem"]: each for each in json.loads(outcome.out)}
    assert [checks[name]["status"] for name in UNCHANGED] == ["same"] * len(UNCHANGED)
    for name, check in checks.items():
        named = [each for each in CORRECTIONS.values() if each in " ".join(check["changes"])]
        assert named == ([CORRECTIONS[name]] if name in CORRECTIONS else [])


@pytest.mark.parametrize("name", UNCHANGED)
def test_a_spec_opens_without_a_question_and_gives_the_cases_that_it_gave(cli, stored, name):
    folds = "--folds 2" if name in ("spellings", "small") else ""  # Their smallest class no longer decides the default.
    assert cli(f"run -c letters -p {name}.yaml {folds} --results new").status == 0
    [new] = ResultsFolder(Path("new")).read_all()
    assert (new.fingerprint, new.cases.label) == (stored[name].fingerprint, stored[name].cases.label)


def test_a_result_is_named_for_the_folds_that_it_had_and_a_run_with_those_joins_it(cli, stored):
    cli("run -c majority -p small --folds 2 --fold-case")
    cli("run -c majority -p small --fold-case")
    problems = cli("report -p small --metric accuracy --format json").json["problems"]
    letters = {each["name"]: each["scores"]["letters"] for each in problems}
    assert letters == {"small [2-fold, case folded]": 0.3, "small [case folded]": None}


def test_results_keep_their_scores_and_are_not_stale_for_a_change_of_default(cli, stored):
    report = cli("report --metric accuracy --format json -p", *UNCHANGED).json
    scores = {each["name"].split()[0]: each["scores"]["letters"] for each in report["problems"]}
    right = dict(zip(UNCHANGED, (4 / 12, 5 / 12, 6 / 12, 6 / 12, 0, 6 / 8, 0, 3 / 10), strict=True))
    assert scores == pytest.approx(right) and not report.get("stale")


def test_specs_and_an_experiment_of_format_2_are_reproduced(cli):
    for folder in "own", "spec-and-experiment":
        shutil.copytree(SAMPLES / folder, folder)
    assert {each["status"] for each in cli("reproduce spec-and-experiment/paper --format json").json} == {"same"}
    rows = cli("run -c own/mine.py --suite spec-and-experiment --format json").json
    assert {row["problem"]: row["cases"] for row in rows} == {"essays": 12, "reviews": 10}
