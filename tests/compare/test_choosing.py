"""Which of several stored results fills a cell, and what the notes say of the others."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from support.results import make_result
from tbench.compare.selection import from_folder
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
    assert cells(from_folder(FOLDER)) == {("p", "one"): ["ab"], ("p", "one [imported]"): ["bb"]}


def test_an_import_on_other_folds_is_left_out_for_that_reason_alone():
    keep("one", folds=[0, 1])
    keep("theirs", origin="imported", folds=[1, 0])
    grid = from_folder(FOLDER)
    assert cells(grid) == {("p", "one"): ["ab"]}
    assert grid.notes == ("Left out, because their seed dealt other cases: theirs on p.",)


def test_a_result_that_was_renewed_is_not_stale_though_another_seed_is():
    keep("one", seed=1, code="old")
    keep("one", code="old")
    keep("one", "aa", code="new")
    assert cells(from_folder(FOLDER, seeds=[0])) == {("p", "one"): ["aa"]}
    with pytest.raises(TbenchError, match="1 stored result is stale"):
        from_folder(FOLDER)


def test_a_users_problem_is_not_taken_for_the_built_in_of_its_name():
    keep("one", problem=ProblemInfo("p", suite="theirs"), fingerprint="built in")
    keep("one", "aa", problem="p", fingerprint="own")
    assert sorted(cells(from_folder(FOLDER)).values()) == [["aa"], ["ab"]]


def test_an_absent_seed_is_named():
    keep("one")
    with pytest.raises(TbenchError, match=r"no results with seed 7\. Its seeds are: 0\."):
        from_folder(FOLDER, seeds=[0, 7])


def test_an_import_that_was_replaced_is_not_missed_whatever_its_seed():
    keep("theirs", origin="imported", seed=1, fingerprint="old")
    keep("theirs", "aa", origin="imported", fingerprint="new")
    grid = from_folder(FOLDER)
    assert (cells(grid), grid.notes) == ({("p", "theirs"): ["aa"]}, ())


def test_a_column_is_found_by_its_parameters_values():
    keep("markov:smoothing=0.5")
    assert list(cells(from_folder(FOLDER, ["markov:smoothing=0.50"])).values()) == [["ab"]]
