"""The options and formats of a comparison."""

import csv
import doctest
import os
import re
from pathlib import Path

import pytest

import tbench
from support.commands import in_new_process
from support.results import store, store_field
from support.writing import save

FORMATS = ("table", "markdown", "csv", "json", "latex", "html")


@pytest.mark.parametrize(
    ("scores", "note"),
    [
        ("problem,A,B,C\np,1,1,1\nq,2,2,2", "All scores tie"),
        ("problem,A,B\np,1,2\nq,3,4\nr,5,6", "every problem ranks them alike"),
        ("problem,A,B\np,1,2", "needs two problems"),
        ("problem,A\np,1\nq,2", "needs two classifiers"),
        ("problem,A,B\np,1,\nq,,2", "no means or ranks"),
    ],
)
def test_a_degenerate_table_gets_a_note_and_no_nan(scores, note):
    comparison = tbench.report(scores=save("scores.csv", scores))
    assert note in " ".join(comparison.render().split())
    for name in FORMATS:
        assert not re.search(r"\b(nan|inf|infinity)\b", re.sub("base64,[^>]*", "", comparison.render(name)), re.I)


def test_names_stay_text_in_markdown_and_csv():
    store_field(["a|b", "<b>x</b>", "=1+1", "*a*"], problems=2)
    comparison = tbench.report(["a|b", "<b>x</b>", "=1+1", "*a*"])
    assert r"| Problem | a\|b | &lt;b&gt;x&lt;/b&gt; | =1+1 | \*a\* |" in comparison.render("markdown")
    assert next(csv.reader(comparison.render("csv").splitlines())) == ["problem", "a|b", "<b>x</b>", "'=1+1", "*a*"]


def test_the_best_is_bold_and_each_cell_has_its_rank():
    for name, accuracy in (("a", 0.6), ("b", 0.8), ("c", 0.6)):
        store("p", name, accuracy)
    assert "| p | **80.0** (1) | 60.0 (2.5) | 60.0 (2.5) |" in tbench.report().render("markdown")


def test_the_order_of_columns_changes_no_statistic():
    store_field("abcde")
    forwards, backwards = (tbench.report(list(order)).to_dict() for order in ("abcde", "edcba"))
    assert all(forwards[key] == backwards[key] for key in ("classifiers", "nemenyi_groups", "pairs", "friedman"))
    assert forwards["within"][0]["pairs"] == backwards["within"][0]["pairs"]


def test_a_second_rendering_has_the_same_bytes():
    store_field("abc", problems=2)
    for seed in "12":
        assert in_new_process("report", "--output", seed, env=os.environ | {"PYTHONHASHSEED": seed}).status == 0
    first, second = ({path.name: path.read_bytes() for path in Path(seed).iterdir()} for seed in "12")
    assert {"critical-difference.pdf", "intervals.svg", "report.html", "scores.tex"} <= set(first)
    assert first == second


def test_the_most_missed_works_are_named():
    store("p", "a", 0.99)
    [missed] = tbench.report().to_dict()["within"][0]["most_missed"]
    assert (missed["missed"], missed["predictions"]) == (1, 5) and missed["usually_taken_for"] != missed["label"]


@pytest.mark.parametrize(
    ("pair", "names"), [("m=k=1", {"k=1", "m:order=2"}), ("m:order=2=Markov (k=2)", {"m", "Markov (k=2)"})]
)
def test_either_name_in_a_renaming_may_hold_an_equals_sign(cli, pair, names):
    store("p", "m", 0.9)
    store("p", "m:order=2", 0.8)
    assert set(cli("report --format json --rename", pair).json["problems"][0]["scores"]) == names


def test_a_name_that_the_font_lacks_gets_one_notice(cli, recwarn):
    store("p", "分類器", 0.9)
    store("p", "b", 0.8)
    assert cli("report --output paper").err.count("font lacks some characters of 分類器") == 1
    assert not recwarn


@pytest.mark.parametrize(
    "options",
    [
        "--published",
        "--format csv --title T",
        "--format json --transpose",
        "--scores s --unit work",
    ],
)
def test_an_option_without_effect_is_refused(cli, options):
    store("p", "a", 0.9)
    outcome = cli(f"report {options}")
    assert outcome.status == 2 and "has no effect" in outcome.err


def test_a_name_that_looks_like_a_number_is_shown_as_it_is():
    comparison = tbench.report(scores=save("scores.csv", "problem,A,B\n007,0.50,0.25\n1e3,0.75,1.00"))
    assert "| :-- | --: | --: |\n| 007 | **0.50** (1) | 0.25 (2) |\n| 1e3 |" in comparison.render("markdown")
    assert re.search(r"^007 .*\n1e3 ", comparison.render(), re.MULTILINE)


def test_the_examples_in_the_help_run_and_print_what_they_show():
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(tbench.Comparison, globs={}):
        runner.run(example)
    assert runner.tries and not runner.failures
