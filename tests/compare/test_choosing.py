"""Which of several stored results fills a cell, and what the notes say of the others."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from support.results import make_result, store
from tbench.compare.selection import from_folders
from tbench.errors import TbenchError
from tbench.model import ProblemInfo
from tbench.results.store import ResultsFolder

FOLDER = Path("results")


def keep(classifier, predicted="ab", origin="plugin", path=None, **fields):
    result = make_result("ab", predicted, classifier=classifier, **fields)
    trial = replace(result.trial, classifier=replace(result.trial.classifier, origin=origin, path=path))
    ResultsFolder(FOLDER).save(replace(result, trial=trial, key=f"{predicted}{origin}{fields}".encode().hex()[:40]))


def cells(grid):
    return {
        (row.name, column.name): ["".join(result.cases.predicted) for result in results]
        for (row, column), results in grid.results.items()
    }


def test_the_newest_import_stands_beside_its_namesake_that_was_run():
    keep("one")
    keep("one", "aa", "imported")
    keep("one", "bb", "imported")
    assert cells(from_folders([FOLDER])) == {("p", "one"): ["ab"], ("p", "one [imported]"): ["bb"]}


def test_an_import_on_other_folds_is_left_out_for_that_reason_alone():
    keep("one", folds=[0, 1])
    keep("theirs", origin="imported", folds=[1, 0])
    grid = from_folders([FOLDER])
    assert cells(grid) == {("p", "one"): ["ab"]}
    assert grid.notes == ("Left out, because their seed dealt other cases: theirs on p.",)


def test_a_result_that_was_renewed_is_not_stale_though_another_seed_is():
    keep("one", seed=1, code="old")
    keep("one", code="old")
    keep("one", "aa", code="new")
    assert cells(from_folders([FOLDER], seeds=[0])) == {("p", "one"): ["aa"]}
    with pytest.raises(TbenchError, match="1 stored result is stale"):
        from_folders([FOLDER])


def test_a_users_problem_is_not_taken_for_the_built_in_of_its_name():
    keep("one", problem=ProblemInfo("p", suite="theirs"), fingerprint="built in")
    keep("one", "aa", problem="p", fingerprint="own")
    assert sorted(cells(from_folders([FOLDER])).values()) == [["aa"], ["ab"]]


def test_an_absent_seed_is_named():
    keep("one")
    with pytest.raises(TbenchError, match=r"no results with seed 7\. The seeds are: 0\."):
        from_folders([FOLDER], seeds=[0, 7])


def test_an_import_that_was_replaced_is_not_missed_whatever_its_seed():
    keep("theirs", origin="imported", seed=1, fingerprint="old")
    keep("theirs", "aa", origin="imported", fingerprint="new")
    grid = from_folders([FOLDER])
    assert (cells(grid), grid.notes) == ({("p", "theirs"): ["aa"]}, ())


def test_a_column_is_found_by_its_parameters_values():
    keep("markov:smoothing=0.5")
    assert list(cells(from_folders([FOLDER], ["markov:smoothing=0.50"])).values()) == [["ab"]]


def test_several_folders_are_read_as_one_however_they_are_given(cli):
    store("p", "one", 0.9, "ours")
    store("q", "one", 0.8, "theirs")
    for folders in ("ours theirs", "ours --results theirs", "ours theirs ./ours"):
        assert cli(f"report --results {folders} --format json").json["covered"] == ["p", "q"]
    mistyped = cli("report --results ours thiers")
    assert mistyped.status == 2 and "thiers" in mistyped.err
    assert cli("results --results ours --results theirs").status == 2
