"""The protocols, as `export` and `run` show them, and a protocol that is added."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import tbench
from support.commands import stored_cases
from support.writing import AUTHORS, save, write, write_folder
from tbench.model_selection.splitters import SPLITTERS, Fold, Splitter

# It writes the works that each fit trains on to a file, and `trained_on` reads them.
SPY = """
import json

class Spy:
    def __init__(self, size=1):
        self.size = size

    def fit(self, texts, labels, groups):
        self.label = labels[0]
        with open("fits.jsonl", "a") as file:
            print(json.dumps(sorted(set(groups))), file=file)

    def predict(self, texts):
        return [self.label] * len(texts)
"""


def trained_on(cli, options):
    """Return the training works of each fit of a run."""
    [row] = cli(f"run -c {save('spy.py', SPY)} {options} --format json").json
    assert row["status"] == "ok"
    return [set(json.loads(line)) for line in Path("fits.jsonl").read_text().splitlines()]


def folds(cli, options):
    """Return the test works of each fold."""
    outcome = cli(f"export --with-labels {options}")
    assert outcome.status == 0, outcome.err
    found = {}
    for case in map(json.loads, outcome.out.splitlines()):
        if case["fold"] is not None:
            found.setdefault(case["fold"], set()).add(case["work"])
    return [found[fold] for fold in sorted(found)]


def table(**texts):
    """Write a table with a work for each keyword, whose first letter is its class."""
    rows = [{"work": name, "label": name[0], "text": text * 40} for name, text in texts.items()]
    return save("t.jsonl", "\n".join(map(json.dumps, rows)))


@pytest.mark.parametrize(
    ("options", "number", "tested"),
    [("", 5, 18), ("--folds 3 --join", 3, 18), ("--protocol leave-one-out", 18, 18), ("--protocol one-held-out", 1, 3)],
)
def test_folds_are_by_work(cli, options, number, tested):
    write_folder("loose", AUTHORS, train=6, test=0, split=False)
    found = list(zip(trained_on(cli, f"-p loose {options}"), folds(cli, f"loose {options}"), strict=True))
    assert len(found) == number
    assert all(not train & test and len(train | test) == 18 for train, test in found)
    assert list(Counter(work for _, test in found for work in test).values()) == [1] * tested


def classes_of_sizes(folder, sizes):
    for label, size in enumerate(sizes):
        write_folder(folder, [f"class{label}"], train=size, test=0, split=False, words=50)
    return folder


@pytest.mark.parametrize(
    ("sizes", "number"),
    [((3, 3), 3), ((2, 9), 5), ((2, 3, 3, 3), 3), ((2, 9, 9), 5), ((2, 4, 9), 4), ((2, 2, 9), 2), ((1, 1, 1, 6, 6), 5)],
)
def test_there_are_five_folds_unless_most_classes_have_fewer_works(cli, sizes, number):
    fits = trained_on(cli, f"-p {classes_of_sizes('loose', sizes)}")
    assert len(fits) == number
    assert all(len({work.partition("/")[0] for work in train}) == len(sizes) for train in fits)


def test_a_small_class_does_not_set_the_folds_of_dev_or_tuning(cli):
    classes_of_sizes("split/train", (2, 6, 6))
    for label in range(3):
        save(f"split/test/class{label}/new.txt", write(label, "new"))
    assert len(folds(cli, "split --dev")) == 5
    assert len(trained_on(cli, "-p split --tune size=1,2")) == 2 * 5 + 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--folds 3", ["a0 a3 b0", "a1 b1 b2", "a2 b3"]),
        ("--folds 3 --seed 1", ["a0 a1 b0", "a2 b1 b2", "a3 b3"]),
        ("--protocol one-held-out --seed 7", ["a1 b0"]),
    ],
)
def test_a_seed_gives_the_folds_that_it_gave_in_earlier_releases(cli, options, expected):
    table(**{f"{label}{number}": f"{label}{number}" for label in "ab" for number in range(4)})
    assert [" ".join(sorted(fold)) for fold in folds(cli, f"t.jsonl {options}")] == expected


@pytest.mark.parametrize(("protocol", "number"), [("k-fold", 3), ("leave-one-out", 6), ("one-held-out", 1)])
def test_a_class_with_one_work_is_trained_on_and_never_tested(cli, protocol, number):
    write_folder("loose", train=3, test=0, split=False)
    save("loose/Lone/only.txt", write("Lone"))
    assert ["Lone/only.txt" in train for train in trained_on(cli, f"-p loose --protocol {protocol}")] == [True] * number
    assert not any("Lone/only.txt" in test for test in folds(cli, f"loose --protocol {protocol}"))
    assert "never tested: Lone" in cli(f"export loose --protocol {protocol}").err


def test_a_class_that_is_two_copies_of_one_text_is_never_tested(cli):
    options = f"{table(a1='x', a2='x', b1='y', b2='z', c1='v', c2='w')} --protocol leave-one-out"
    assert folds(cli, options) == [{"b1"}, {"b2"}, {"c1"}, {"c2"}]
    assert "never tested: a." in cli(f"export {options}").err


def test_copies_share_a_fold_and_are_counted(cli):
    options = f"{table(a1='x', a2='x', a3='w', b1='y', b2='z')} --protocol leave-one-out"
    assert folds(cli, options) == [{"a1", "a2"}, {"a3"}, {"b1"}, {"b2"}]
    assert "2 works repeat" in cli(f"export {options}").err


def test_one_held_out_can_take_a_class_whose_other_works_are_copies_from_another_class(cli):
    [test] = folds(cli, f"{table(a1='x', a2='w', a3='v', b1='x', b2='z')} --protocol one-held-out --seed 1")
    assert "b2" in test


def test_copies_that_put_a_whole_class_in_one_fold_are_refused(cli):
    table(a1="x", a2="w", b1="x", b2="z")
    outcomes = [cli(f"export t.jsonl --protocol one-held-out --seed {seed}") for seed in range(6)]
    assert {outcome.status for outcome in outcomes} == {0, 2}
    next(outcome for outcome in outcomes if outcome.status).refuses("every work of b", "--seed")


def test_as_many_folds_as_works_are_allowed_and_no_more(cli):
    table(a1="w", a2="x", b1="y", b2="z")
    assert len(folds(cli, "t.jsonl --folds 4")) == 4
    cli("export t.jsonl --folds 5").refuses("5 folds are more than its 4 works")


@pytest.mark.parametrize(("split", "option"), [("train", "--protocol k-fold"), ("dev", "--dev")])
def test_a_split_without_test_works_names_the_option_that_helps(cli, essays, split, option):
    parts = ", ".join(f"{{from: {name}, label: {name}, split: {split}}}" for name in AUTHORS[:2])
    sources = ", ".join(f"{name}: {{path: essays/train/{name}}}" for name in AUTHORS[:2])
    save("p.yaml", f"name: p\nworks: [{parts}]\nsources: {{{sources}}}")
    cli("export p.yaml").refuses(f"or use {option}")


@pytest.mark.parametrize(
    ("options", "label", "described"),
    [
        ("", None, "fixed split"),
        ("--folds 3", "3-fold", "3-fold cross-validation"),
        ("--protocol leave-one-out", "leave-one-out", "leave-one-out cross-validation"),
        ("--protocol one-held-out", "one-held-out", "one random text"),
    ],
)
def test_each_protocol_describes_itself(cli, essays, options, label, described):
    assert cli(f"run -c markov -p essays {options} --format json").json[0]["variant"] == label
    cli("report --output paper")
    assert described in " ".join(Path("paper/methods.md").read_text().split())


def test_fewer_than_two_classes_to_test_are_refused_before_any_work_starts(cli, essays):
    write_folder("loose", AUTHORS[:1], split=False)
    save("loose/Lone/only.txt", write("Lone"))
    cli("run -c markov -p essays loose").refuses("at least two works", "Lone")
    assert not Path("results").exists()


def test_a_copy_is_found_however_it_is_wrapped_or_cased(cli, essays):
    save(essays / "test/Ashdown/copy.txt", write("Ashdown", 0).upper().replace("\n", " "))
    cli("run -c markov -p essays --duplicates refuse").refuses("train/Ashdown/0.txt", "copy.txt")


def test_a_training_class_with_no_test_works_gets_a_notice(cli, essays):
    save(essays / "train/Stranger/a.txt", write("Stranger"))
    assert "no test works: Stranger" in cli("run -c markov -p essays").err
    [row] = cli("run -c markov -p essays --skip-class Stranger --format json").json
    assert (row["chance"], row["variant"]) == (0.5, "without Stranger")


def test_a_work_on_both_sides_is_refused(cli):
    save("t.csv", "text,label,split,work\na,x,train,one\nb,x,test,one\nc,y,train,two")
    cli("run -c markov -p t.csv").refuses("'one' is in both")


def test_a_class_that_is_only_tested_is_refused(cli, essays):
    save(essays / "test/Stranger/a.txt", write("Stranger"))
    cli("run -c markov -p essays").refuses("Stranger", "no training works")


def test_random_labels_score_chance():
    """Each work has its own author, so a split of cases instead of works would score far above chance."""
    accuracies = []
    for seed in range(12):
        for work, label in enumerate(random.Random(seed).sample("ab" * 10, 20)):
            save(f"{seed}/{label}/{work}.txt", write(f"author {seed} {work}", words=600))
        [row] = tbench.run("svm", str(seed), seed=seed, results=None)
        accuracies.append(row["accuracy"])
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.08)


class ByGenre(Splitter, frozen=True):
    """Test each genre after training on the others. A work with no genre is on neither side."""

    name = "by-genre"
    description = "one genre held out at a time"

    def split(self, problem, groups, seed):
        genres = {work.name: work.meta["genre"] for work in problem.works if work.meta}
        for genre in sorted(set(genres.values())):
            test = {name for name in genres if genres[name] == genre}
            yield Fold(genres.keys() - test, test)


def named(*numbers):
    return {f"{label}-{number}" for label in ("ash", "elm") for number in numbers}


@pytest.fixture
def genres(pinned, monkeypatch):
    """Give works 1 and 2 of each class a genre each, and put work 4 in the test split with the genre of work 1."""
    monkeypatch.setitem(SPLITTERS, ByGenre.name, ByGenre)
    fields = "{split: train, genre: ode}, {split: train, genre: tale}, {split: train}, {split: test, genre: ode}"
    spec = pinned.read_text().replace("{split: train}, {split: test}", fields).replace("2, test: 2", "3, test: 1")
    return save(pinned, spec + "meta: genre\n")


def test_a_registered_splitter_reads_meta_and_can_leave_works_out(cli, genres):
    for _ in ("from the sources", "from the cache"):
        assert folds(cli, "trees.yaml --protocol by-genre") == [named(1, 4), named(2)]
    assert "ash-3" not in cli("export trees.yaml --protocol by-genre --with-labels").out
    assert trained_on(cli, "-p trees.yaml --protocol by-genre") == [named(2), named(1, 4)]
    assert [set(cases["work"]) for cases in stored_cases().values()] == [named(1, 2, 4)]
    assert [each["name"] for each in cli("report --format json").json["problems"]] == ["trees [by-genre]"]


@pytest.mark.parametrize("options", ["--whole-works", "--keep-case", "--join"])
def test_meta_survives_a_setting(cli, genres, options):
    assert folds(cli, f"trees.yaml --protocol by-genre {options}")[1] == named(2)


def test_meta_survives_dev(cli, genres):
    assert folds(cli, "trees.yaml --protocol by-genre --dev") == [named(1), named(2)]


def test_meta_reaches_the_splitter_of_the_inner_folds(cli, genres, monkeypatch):
    monkeypatch.setattr(SPLITTERS["k-fold"], "split", ByGenre.split)
    assert trained_on(cli, "-p trees.yaml --tune size=1,2") == [*[named(2), named(1)] * 2, named(1, 2, 3)]


def test_a_result_under_an_unknown_protocol_is_left_out_of_a_report(cli, genres, monkeypatch):
    for options in ("", "--protocol by-genre"):
        assert cli(f"run -c markov -p trees.yaml {options}").status == 0
    monkeypatch.delitem(SPLITTERS, ByGenre.name)
    outcome = cli("report --format json")
    assert [each["name"] for each in outcome.json["problems"]] == ["trees"]
    assert "'by-genre'" in outcome.err


def test_a_spec_can_name_a_registered_splitter(cli, genres):
    save(genres, genres.read_text() + "protocol: by-genre")
    assert folds(cli, "trees.yaml") == [named(1, 4), named(2)]


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        ([Fold(named(1, 2), named(2))], "both sides"),
        ([Fold(named(1), named(2)), Fold(named(3), named(2))], "more than one fold"),
        ([Fold({"ash-1"}, named(2))], "no training works of elm"),
    ],
)
def test_the_folds_of_a_faulty_splitter_are_refused(cli, genres, monkeypatch, faulty, cause):
    monkeypatch.setattr(ByGenre, "split", lambda *_: iter(faulty))
    cli("export trees.yaml --protocol by-genre").refuses(cause)
