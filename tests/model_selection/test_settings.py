from contextlib import suppress
from itertools import product

import pytest

from support.commands import stored_cases
from tbench.errors import TbenchError
from tbench.model import Pretext, Problem, ProblemInfo, Setting, Work
from tbench.model_selection.design import make_design

RUN = "run -c markov -p essays --format json"


@pytest.mark.parametrize(
    ("options", "variant"),
    [
        ("--case-size 300", "300-byte cases"),
        ("--fold-case", "case folded"),
        ("--whole-works", "whole works"),
        ("--join", "joined"),
        ("--folds 2", "2-fold"),
        ("--protocol leave-one-out", "leave-one-out"),
    ],
)
def test_a_setting_has_an_effect_and_never_passes_for_the_standard(cli, essays, options, variant):
    cli(RUN)
    standard = stored_cases()
    cli(f"{RUN} {options} --results other")
    assert stored_cases("other") != standard
    cli(f"{RUN} {options}")
    assert [each["name"] for each in cli("report --format json").json["problems"]] == ["essays", f"essays [{variant}]"]


def test_restating_the_standard_is_the_standard(cli, essays):
    cli(RUN)
    [row] = cli(f"{RUN} --case-size 999 --protocol fixed").json
    assert row["cached"] and row["variant"] is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--protocol kfold", "Did you mean 'k-fold'?"),
        ("--protocol leave-one-out --folds 3", "goes with k-fold"),
        ("--protocol leave-one-out --join", "only the fixed and k-fold"),
        ("--whole-works --case-size 10", "neither cut nor joined"),
        ("--folds 1", "at least 2"),
        ("--folds 11", "more than its 10 works"),
        ("--case-size 0", "at least 1"),
        (f"--case-size {2**64}", "at most"),
        (f"--train-works {2**64}", "at most"),
        ("--dev --protocol fixed", "has no dev split"),
        ("--columns text=a --columns label=b", "only one"),
        ("--duplicates keep --duplicates drop", "only one"),
        ("--jobs -1", "at least 0"),
        ("--timeout 0", "above 0"),
        ("--texts essays", "is not one"),
    ],
)
def test_a_setting_that_can_have_no_effect_is_refused(cli, essays, options, cause):
    cli(f"{RUN} {options}").refuses(cause)


def with_copies(splits, copied, text):
    """Two classes, in which a work of each split in `copied` holds the text."""
    works = [
        Work(f"{label} {split} {n}", label, split, f"a text that is long enough to count, {label} {split} {n}")
        for label, split, n in product("ab", splits, range(3))
    ]
    return (*works, *(Work(f"copy {n}", "a", split, text) for n, split in enumerate(copied)))


@pytest.mark.parametrize("text", ["thank you", "more than a stock phrase, so a true copy"])
@pytest.mark.parametrize(
    ("splits", "copied"),
    [
        ([None], [None, None]),
        *product([("train", "test"), ("train", "dev", "test")], [(), ("train", "train"), ("train", "test")]),
        (("train", "dev", "test"), ("train", "dev")),
    ],
)
def test_the_stored_setting_gives_the_same_cases_again(splits, copied, text):
    """errors and reproduce start from it, and a report takes results that share it for one row."""
    rules, tried = ["drop", "keep", "refuse"], 0
    protocols = [{}, {"folds": 2}, {"folds": 3}, {"protocol": "k-fold"}, {"protocol": "fixed"}]
    for own_rule, rule, protocol, dev in product(rules, [None, *rules], protocols, [False, True]):
        own = Problem(ProblemInfo("p"), with_copies(splits, copied, text), Pretext(), duplicates=own_rule)
        first = None
        with suppress(TbenchError):
            first = make_design(own, Setting(duplicates=rule, dev=dev, **protocol))
        if first:
            again = make_design(own, first.setting)
            assert (again.problem.works, again.splitter) == (first.problem.works, first.splitter)
            assert again.setting == first.setting
            tried += 1
    assert tried > 20


def test_a_limit_on_training_works_that_leaves_nothing_out_gets_a_notice(cli, essays):
    assert "no class has more than 3 to train on" in cli(f"{RUN} --train-works 4").err
    assert "leaves nothing out" not in cli(f"{RUN} --train-works 2 3").err
