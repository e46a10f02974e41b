"""The protocols alone, on works that are made up."""

import pytest

from tbench.errors import TbenchError
from tbench.model import Problem, ProblemInfo, Work
from tbench.model_selection.duplicates import WorkGroups, find_copies
from tbench.model_selection.splitters import splitter_for


def dealt(texts, split=None):
    """A work's class is the first letter of its name."""
    works = [Work(name, name[0], split, text * 40) for name, text in texts.items()]
    return Problem(ProblemInfo("p"), tuple(works)), WorkGroups(works, find_copies(works))


def test_a_class_that_is_two_copies_of_one_text_is_never_tested():
    problem, groups = dealt({"a1": "x", "a2": "x", "b1": "y", "b2": "z", "c1": "v", "c2": "w"})
    protocol = splitter_for("leave-one-out", 0)
    assert [fold.test for fold in protocol.split(problem, groups, 0)] == [{"b1"}, {"b2"}, {"c1"}, {"c2"}]
    assert protocol.check(problem, groups) == [
        "these classes have only one work, so they are trained on and never tested: a."
    ]


def test_copies_share_a_fold_and_are_counted():
    problem, groups = dealt({"a1": "x", "a2": "x", "a3": "w", "b1": "y", "b2": "z"})
    protocol = splitter_for("leave-one-out", 0)
    assert [fold.test for fold in protocol.split(problem, groups, 0)] == [{"a1", "a2"}, {"a3"}, {"b1"}, {"b2"}]
    [notice] = protocol.check(problem, groups)
    assert notice.startswith("2 works repeat each other's text")


def test_one_held_out_can_take_a_class_whose_other_works_are_tied_to_another_class():
    problem, groups = dealt({"a1": "x", "a2": "w", "b1": "x", "b2": "z"})
    assert "b2" in next(splitter_for("one-held-out", 0).split(problem, groups, 0)).test


def test_as_many_folds_as_works_are_allowed_and_no_more():
    problem, groups = dealt({"a1": "w", "a2": "x", "b1": "y", "b2": "z"})
    assert splitter_for("k-fold", 4).check(problem, groups) == []
    with pytest.raises(TbenchError, match="5 folds are more than its 4 works"):
        splitter_for("k-fold", 5).check(problem, groups)


@pytest.mark.parametrize(("split", "cure"), [("train", "--protocol k-fold"), ("dev", "--dev")])
def test_a_split_without_test_works_names_the_cure(split, cure):
    with pytest.raises(TbenchError, match=f"or use {cure}"):
        splitter_for("fixed", 0).check(*dealt({"a1": "x", "b1": "y"}, split))


@pytest.mark.parametrize(
    ("name", "label", "folds", "described"),
    [
        ("fixed", "fixed", None, "fixed split"),
        ("k-fold", "3-fold", 3, "3-fold cross-validation"),
        ("leave-one-out", "leave-one-out", None, "leave-one-out"),
        ("one-held-out", "one-held-out", None, "one random work"),
    ],
)
def test_each_protocol_describes_itself(name, label, folds, described):
    protocol = splitter_for(name, 3)
    assert (protocol.label, protocol.stated_folds) == (label, folds)
    assert described in protocol.description
