import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import tbench
from support.writing import AUTHORS, save, write, write_folder
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model import Setting
from tbench.model_selection.dataset import Dataset
from tbench.model_selection.prepare import prepare


def sides(settings, seed=0):
    """For each fold, the training works and the test works."""
    dataset = Dataset(prepare(catalogue.find("loose"), DownloadCache(), settings), seed)
    return [
        [{case.work for case in side} for side in (dataset.training(n), test)] for n, test in enumerate(dataset.tests)
    ]


@pytest.mark.parametrize(
    ("settings", "folds", "tested"),
    [
        (Setting(), 5, 18),
        (Setting(folds=3, join=True), 3, 18),
        (Setting("leave-one-out"), 18, 18),
        (Setting("one-held-out"), 1, 3),
    ],
)
def test_folds_are_by_work(settings, folds, tested):
    write_folder("loose", AUTHORS, train=6, test=0, split=False)
    found = sides(settings)
    assert len(found) == folds
    assert all(not train & test and len(train | test) == 18 for train, test in found)
    times_tested = Counter(work for _, test in found for work in test)
    assert list(times_tested.values()) == [1] * tested


def test_there_are_no_more_folds_than_the_smallest_class_has_works():
    write_folder("loose", train=3, test=0, split=False)
    assert len(sides(Setting())) == 3


def test_the_seed_decides_the_folds():
    write_folder("loose", split=False)
    assert sides(Setting(), 1) == sides(Setting(), 1) != sides(Setting(), 2)


@pytest.mark.parametrize("protocol", ["k-fold", "leave-one-out", "one-held-out"])
def test_a_class_with_one_work_is_trained_on_and_never_tested(protocol, capsys):
    write_folder("loose", train=3, test=0, split=False)
    save("loose/Lone/only.txt", write("Lone"))
    found = sides(Setting(protocol))
    assert all("Lone/only.txt" in train and "Lone/only.txt" not in test for train, test in found)
    assert len(found) == {"k-fold": 3, "leave-one-out": 6, "one-held-out": 1}[protocol]
    assert "never tested: Lone" in capsys.readouterr().err


def test_fewer_than_two_classes_to_test_are_refused_before_any_work_starts(cli, essays):
    write_folder("loose", AUTHORS[:1], split=False)
    save("loose/Lone/only.txt", write("Lone"))
    cli("run -c markov -p essays loose").refuses("at least two works", "Lone")
    assert not Path("results").exists()


def test_a_copy_is_found_however_it_is_wrapped_or_cased(cli, essays):
    save(essays / "test/Ashdown/copy.txt", write("Ashdown", 0).upper().replace("\n", " "))
    cli("run -c markov -p essays --duplicates refuse").refuses("train/Ashdown/0.txt", "copy.txt")


def test_a_training_class_with_no_test_works_gets_a_notice(cli, essays):
    save(essays / "train/unsup/a.txt", write("Stranger"))
    assert "no test works: unsup" in cli("run -c markov -p essays").err
    [row] = cli("run -c markov -p essays --skip-class unsup --format json").json
    assert (row["chance"], row["variant"]) == (0.5, "without unsup")


def test_a_work_on_both_sides_is_refused(cli):
    save("t.csv", "text,label,split,work\na,x,train,one\nb,x,test,one\nc,y,train,two")
    cli("run -c markov -p t.csv").refuses("'one' is in both")


def test_a_class_that_is_only_tested_is_refused(cli, essays):
    save(essays / "test/Stranger/a.txt", write("Stranger"))
    cli("run -c markov -p essays").refuses("Stranger", "no training works")


def test_labels_dealt_at_random_score_chance():
    """Each work has its own author, so a split of cases instead of works would score far above chance."""
    accuracies = []
    for seed in range(12):
        for work, label in enumerate(random.Random(seed).sample("ab" * 10, 20)):
            save(f"{seed}/{label}/{work}.txt", write(f"author {seed} {work}", words=600))
        [row] = tbench.run("svm", str(seed), seed=seed, results=None)
        accuracies.append(row["accuracy"])
    assert np.mean(accuracies) == pytest.approx(0.5, abs=0.08)
