"""What a classifier is shown in a trial, under seeds, sizes, dev splits and tuning."""

import json
import os
from pathlib import Path

import pandas
import pytest

import tbench
from support.commands import in_new_process, stored_cases
from support.plugins import plugin
from support.writing import AUTHORS, save, write_folder

RUN = "run --format json -c"


class Spy:
    """Logs what it is shown. It is right only with knob=2."""

    log = []  # noqa: RUF012

    def __init__(self, knob=0):
        self.knob = knob

    def fit(self, texts, labels):
        self.trained, self.classes_ = set(texts), sorted(set(labels))

    def predict(self, texts):
        Spy.log.append((self.knob, self.trained, set(texts)))
        return [text[0] if self.knob == 2 else "a" for text in texts]


@pytest.fixture(autouse=True)
def _empty_log():
    Spy.log.clear()


def frame(**sizes):
    """Each text begins with its label, and names its split. A work has two."""
    rows = [
        (f"{label} {split} {work} {part}", label, f"{label} {split} {work}", split)
        for split, works in sizes.items()
        for label in "ab"
        for work in range(works)
        for part in range(2)
    ]
    table = pandas.DataFrame(rows, columns=["text", "label", "work", "split"])
    return {"made": table.drop(columns="split") if "any" in sizes else table}


def spy(problem, **options):
    return list(tbench.run(Spy, problem, results=None, **options))


def splits(texts):
    return {text.split()[1] for text in texts}


def works(texts):
    return {text[:-2] for text in texts}


def test_each_combination_is_a_trial_and_the_table_a_summary(cli):
    write_folder("loose", split=False)
    rows = cli(f"{RUN} markov -p loose --seed 0 1 --seed 2 --case-size 300 999 --train-works 2").json
    assert [(row["variant"], row["seed"]) for row in rows] == [
        (variant, seed)
        for variant in ("300-byte cases, 2 training works a class", "2 training works a class")
        for seed in range(3)
    ]
    table = cli("run -c random -p loose --seed 0 1 2").out
    assert table.count("loose") == 1 and "±" in table and "seeds 0, 1, 2" in " ".join(table.split())


def test_a_command_that_takes_one_seed_refuses_two(cli, essays):
    cli("export essays --seed 1 --seed 2").refuses("only one")


def test_smaller_draws_of_training_works_lie_inside_larger_ones():
    rows = spy(frame(train=8, test=2), train_works=[1, 3, 99], seed=[0, 1])
    one, other_one, three, _, everything, _ = (works(trained) for _, trained, _ in Spy.log)
    assert [len(each) for each in (one, three, everything)] == [2, 6, 16]
    assert one < three < everything and one != other_one
    assert {row["cases"] for row in rows} == {8}


def test_a_plain_run_neither_trains_on_the_dev_split_nor_scores_it():
    spy(frame(train=3, dev=2, test=2))
    assert [(splits(trained), splits(test_texts)) for _, trained, test_texts in Spy.log] == [({"train"}, {"test"})]


@pytest.mark.parametrize(
    ("sizes", "options", "scored"),
    [({"dev": 2}, {}, "dev"), ({}, {}, "train"), ({"dev": 2}, {"folds": 2}, "train"), ({}, {"join": True}, "train")],
)
def test_dev_never_shows_a_test_work(sizes, options, scored):
    [row] = spy(frame(train=4, test=2, **sizes), dev=True, **options)
    assert row["variant"].endswith("dev") and Spy.log
    for _, trained, test_texts in Spy.log:
        assert (splits(trained), splits(test_texts)) == ({"train"}, {scored})
        assert not trained & test_texts and not any("test" in text for text in trained | test_texts)


@pytest.mark.parametrize(
    ("sizes", "options", "tuned_on", "folds"),
    [
        ({"train": 3, "dev": 2, "test": 2}, {}, "dev", 1),
        ({"train": 3, "test": 2}, {}, "train", 1),
        ({"train": 3, "dev": 2, "test": 2}, {"dev": True}, "train", 1),
        ({"any": 3}, {}, "any", 3),
    ],
)
def test_tuning_is_nested_in_each_fold_and_by_work(sizes, options, tuned_on, folds):
    [row] = spy(frame(**sizes), tune={"knob": [1, 2, 3]}, **options)
    assert (row["chosen"], row["accuracy"]) == ([{"knob": 2}] * folds, 1)
    inner, outer = Spy.log[:-folds], Spy.log[-folds:]
    for fold, (knob, trained, tested) in enumerate(outer):
        own = inner[fold * len(inner) // folds :][: len(inner) // folds]
        assert knob == 2 and {knob for knob, _, _ in own} == {1, 2, 3} and "dev" not in splits(trained)
        for _, inner_trained, test_texts in own:
            assert splits(test_texts) == {tuned_on} and inner_trained <= trained
            assert not (inner_trained | test_texts) & tested and not works(inner_trained) & works(test_texts)


def test_tuning_applies_where_the_parameter_is_and_is_a_trial_of_its_own(cli, essays):
    cli(f"{RUN} markov -p essays")
    line = f"{RUN} markov majority -p essays --tune order=0,2 --tune smoothing=0.5,1"
    tuned, untuned = cli(line).json
    assert not tuned["cached"] and set(tuned["chosen"][0]) == {"order", "smoothing"} and untuned["chosen"] is None
    assert cli(line).json[0]["cached"]
    names = {each["name"] for each in cli("report --format json").json["classifiers"]}
    assert names == {"markov", "markov (tuned over order and smoothing)"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("markov --tune ordre=1,2", "Did you mean 'order'?"),
        ("markov --tune order", "KEY=V1,V2"),
        ("markov --tune order=1,99", "order must be"),
        ("markov --tune order=1 order=2", "twice"),
        ("markov:order=2 --tune order=1,2", "fixes 'order'"),
        ("markov --tune order=1,2 --train-works 1", "tuning on its training works"),
        ("markov --debug --jobs 2", "can't go with"),
    ],
)
def test_what_can_not_work_is_refused_before_any_work(cli, essays, options, cause):
    cli(f"run -p essays -c {options}").refuses(cause)
    assert not Path("results").exists()


def test_a_pipelines_tuples_are_tuned_and_jobs_change_nothing(cli):
    write_folder("loose", AUTHORS, train=3, test=0, split=False, words=30)
    save(
        "bayes.py",
        """from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline
classifier = Pipeline([("count", CountVectorizer(analyzer="char")), ("bayes", MultinomialNB())])
""",
    )
    line = f"{RUN} bayes.py -p loose --tune count__ngram_range=(1,1),(2,3)"
    [alone], [shared] = (cli(f"{line} --jobs {jobs} --results {jobs}").json for jobs in (1, 2))
    assert alone["chosen"] == shared["chosen"] and alone["chosen"][0]["count__ngram_range"] in ([1, 1], [2, 3])
    assert stored_cases("1") == stored_cases("2")


def test_the_folds_of_one_problem_run_side_by_side(cli):
    write_folder("loose", train=2, test=0, split=False)
    save(
        "mine.py",
        """import glob, os, time
class Mine:
    def fit(self, texts, labels):
        open(f"{os.getpid()}.arrived", "w")
        while len(glob.glob("*.arrived")) < 2:
            time.sleep(0.01)
    def predict(self, texts):
        return ["Ashdown"] * len(texts)
""",
    )
    assert cli(f"{RUN} mine.py -p loose --jobs 2 --timeout 60").json[0]["status"] == "ok"


def test_no_answer_counts_as_wrong_and_is_reported(capsys):
    class Shy(Spy):
        def predict(self, texts):
            return [None if text.endswith("0") else text[0] for text in texts]

    [row] = tbench.run(Shy, frame(train=2, test=2))
    assert (row["unanswered"], row["accuracy"], row["balanced_accuracy"]) == (4, 0.5, 0.5)
    assert "no answer for 4 cases" in capsys.readouterr().err


def test_a_result_with_many_classes_keeps_ranks_and_verdicts_but_no_scores(cli, monkeypatch):
    write_folder("texts", AUTHORS, words=400)
    cli("run -c letters -p texts --case-size 100 --results full")
    monkeypatch.setattr("tbench.results.record.MOST_CLASSES_WITH_SCORES", 2)
    cli("run -c letters -p texts --case-size 100 --results small")
    full, small = (json.loads(next(Path(name).rglob("*.json")).read_text())["cases"] for name in ("full", "small"))
    scores = pandas.DataFrame(full.pop("scores"), columns=AUTHORS)
    assert small.pop("scores") is None and small == full
    assert full["verdicts"] == scores.groupby(full["work"]).sum().idxmax(axis=1).to_dict()
    ranks = scores.rank(axis=1, ascending=False) - 1
    assert full["rank"] == [ranks.loc[case, label] for case, label in enumerate(full["label"])] and any(full["rank"])


def test_a_score_far_below_chance_gets_a_notice(capsys):
    class Contrary(Spy):
        def predict(self, texts):
            return [{"a": "b", "b": "a"}[text[0]] for text in texts]

    tbench.run([Contrary, Spy], frame(train=2, test=3))
    notices = capsys.readouterr().err
    assert notices.count("below chance") == 1 and "Contrary is far below chance" in notices


def test_arguments_jobs_and_the_hash_seed_change_no_prediction(essays):
    write_folder("loose", split=False)
    plugin(predict="guesses = [self.classes_[hash(text) % 2] for text in texts]")
    for folder, arguments in (
        ("1", "-c random svm mine.py -p essays loose"),
        ("2", "-p loose essays -c mine.py svm random --jobs 2"),
    ):
        environment = os.environ | {"PYTHONHASHSEED": folder}
        assert in_new_process("run", "--results", folder, *arguments.split(), env=environment).status == 0
    assert len(stored_cases("1")) == 6
    assert stored_cases("1") == stored_cases("2")


def test_another_seed_changes_a_random_classifier(cli, essays):
    for seed in (0, 1):
        cli(f"run -c random -p essays --seed {seed} --results {seed}")
    assert stored_cases("0") != stored_cases("1")
