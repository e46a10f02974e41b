"""`--test-works` tests a sample in the classes' proportions, and changes nothing else."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

import tbench
from support.writing import save, write, write_folder

SIZES = {"ash": 30, "elm": 18, "oak": 9, "yew": 3}


@pytest.fixture(autouse=True)
def _rows():
    rows = (
        f"{' '.join(write(label, n, 30).replace(',', '').replace(chr(34), '').split())},{label},{split}\n"
        for label, size in SIZES.items()
        for n, split in enumerate(["train"] * 3 + ["test"] * size)
    )
    save("rows.csv", "text,label,split\n" + "".join(rows))


def answers(problem="rows.csv", **options):
    frame = tbench.run("naive-bayes", problem, results=None, **options).predictions()
    return set(zip(frame["work"], frame["label"], frame["predicted"], frame["fold"], strict=True))


@pytest.mark.parametrize("seed", [0, 1])
def test_a_draw_has_the_classes_proportions_and_lies_inside_a_larger_one(seed):
    sizes = (1, 7, 8, 20, 41, 59)
    draws = [answers(test_works=size, seed=seed) for size in sizes]
    for size, draw in zip(sizes, draws, strict=True):
        counts = Counter(label for _, label, _, _ in draw)
        assert len(draw) == size
        assert all(abs(counts[label] - size * n / 60) < 1 for label, n in SIZES.items())
    assert all(smaller < larger for smaller, larger in pairwise([*draws, answers(seed=seed)]))


def test_the_seed_decides_the_draw():
    assert answers(test_works=20) == answers(test_works=20) != answers(test_works=20, seed=1)


@pytest.mark.parametrize("protocol", ["k-fold", "leave-one-out"])
def test_under_cross_validation_whole_works_are_drawn_and_the_training_is_the_same(protocol):
    write_folder("loose", split=False)
    drawn, every = answers("loose", test_works=3, protocol=protocol), answers("loose", protocol=protocol)
    works = {work for work, *_ in drawn}
    assert len(works) == 3
    assert drawn == {each for each in every if each[0] in works}


def test_a_sample_is_named_described_and_reproduced(cli):
    outcome = cli("run -c markov naive-bayes -p rows.csv --test-works 4 --format json")
    assert [(row["variant"], row["cases"]) for row in outcome.json] == [("4 test works", 4)] * 2
    assert "draws no work of yew" in outcome.err
    assert cli("report --output paper").status == 0
    assert "at most 4 test examples" in " ".join(Path("paper/methods.tex").read_text().split())
    assert cli("reproduce paper").status == 0


def test_exported_cases_of_a_sample_can_be_imported(cli):
    cases = map(json.loads, cli("export rows.csv --test-works 10").out.splitlines())
    save("answers.csv", "id,predicted\n" + "".join(f"{each['id']},ash\n" for each in cases if each["split"] == "test"))
    [row] = cli("import mine -p rows.csv answers.csv --test-works 10 --format json").json
    assert (row["cases"], row["correct"]) == (10, 5)


@pytest.mark.parametrize("options", ["", "--join"])
def test_under_cross_validation_export_keeps_every_works_fold_and_marks_those_that_are_tested(cli, options):
    write_folder("loose", split=False)
    whole, sample = (
        list(map(json.loads, cli(f"export loose {options} {more}").out.splitlines())) for more in ("", "--test-works 3")
    )
    assert {(each["work"], each["fold"]) for each in sample} == {(each["work"], each["fold"]) for each in whole}
    tested = [each for each in sample if each["tested"]]
    assert len({each["work"] for each in tested}) == 3
    save("answers.csv", "id,predicted\n" + "".join(f"{each['id']},{each['label']}\n" for each in tested))
    [row] = cli(f"import mine -p loose answers.csv --test-works 3 {options} --format json").json
    assert row["cases"] == row["correct"] == len(tested)


def test_more_works_than_there_are_tests_them_all(cli):
    outcome = cli("run -c markov -p rows.csv --test-works 99 --format json")
    assert outcome.json[0]["cases"] == 60
    assert "leaves nothing out" in outcome.err
    cli("run -c markov -p rows.csv --test-works 0").refuses("--test-works")


def test_the_methods_say_that_each_seed_draws_its_own_test_works(cli):
    assert cli("run -c markov-smoothed -p rows.csv --test-works 8 --seed 0 1").status == 0
    for seeds, phrase in [("0 1", "8 test examples for each seed, in"), ("1", "8 test examples, in")]:
        assert phrase in cli(f"report --seed {seeds} --format html").out


@pytest.mark.parametrize(("size", "phrase"), [("500w", "500 words"), ("5000", "5,000 bytes"), ("10w", None)])
def test_a_case_size_that_most_works_cannot_fill_is_reported(cli, size, phrase):
    notices = cli(f"run -c markov-smoothed -p rows.csv --case-size {size}").err
    page = cli("report --format html").out
    assert (f"not cutting 72 works of fewer than {phrase}" in notices) == ("not cutting" in notices) == bool(phrase)
    assert (f"we left uncut 72 texts of fewer than {phrase}" in page) == bool(phrase)


def test_errors_says_how_to_find_a_result_whose_options_were_given_in_part(cli):
    assert cli("run -c markov-smoothed -p rows.csv --test-works 8 --mask 20").status == 0
    cli("errors -c markov-smoothed -p rows.csv --mask 20").refuses("every option that you gave to `run`")
    assert cli("errors -c markov-smoothed -p", "rows [masked to 20 words, 8 test works]").status == 0


def test_run_shows_a_problems_official_score_unless_the_draw_lacks_its_class(cli):
    source = "sources: {all: {path: rows.csv, layout: true}}\nworks: [{from: all}]\n"
    save("p.yaml", f"name: p\nmetric: recall:yew\n{source}")
    table = cli("run -c majority -p p.yaml").out
    assert "Accuracy Balanced Official score" in " ".join(table.split())
    assert "50.0% 25.0% 0.0% 25.0%" in " ".join(table.split())
    assert "no scores" in cli("run -c majority -p p.yaml --test-works 2").out
    assert "Official" not in cli("run -c majority -p p.yaml --metric accuracy").out
    assert "Official" not in cli("run -c majority -p rows.csv").out
