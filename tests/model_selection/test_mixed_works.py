"""Works whose rows have different labels, as a hotel's reviews do."""

import json
import random
from collections import Counter

import numpy as np
import pytest

import tbench
from support.commands import stored_cases
from support.writing import save, write
from tbench.metrics import Scorer
from tbench.stats.intervals import EncodedPredictions, estimate
from tbench.stats.shuffle import shuffle_test

# It answers "good" throughout.
OPTIMIST = """
class Optimist:
    def fit(self, texts, labels): pass
    def predict(self, texts): return ["good"] * len(texts)
"""


def hotels(counts, tested=0):
    """Write a hotel for each dict of labels and their numbers of rows. The last few may be a test split."""
    rows = [
        {"text": write(label, (hotel, row), words=20), "label": label, "work": f"h{hotel}"}
        | ({"split": "test" if hotel >= len(counts) - tested else "train"} if tested else {})
        for hotel, own in enumerate(counts)
        for label, number in own.items()
        for row in range(number)
    ]
    save("t.jsonl", "\n".join(map(json.dumps, rows)))


def exported(cli, options=""):
    outcome = cli(f"export t.jsonl {options}")
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize("seed", range(3))
def test_a_work_shares_a_fold_and_the_folds_are_stratified(cli, seed):
    hotels([{"good": 9, "bad": 1}] * 5 + [{"good": 1, "bad": 9}] * 5)
    cases = exported(cli, f"--seed {seed}")
    assert len({(case["work"], case["fold"]) for case in cases}) == 10
    assert list(Counter((case["label"], case["fold"]) for case in cases).values()) == [10] * 10


@pytest.mark.parametrize("seed", range(10))
def test_every_fold_trains_on_a_rare_class(cli, seed):
    rng = random.Random(seed)
    hotels([{"good": rng.randint(1, 9), "bad": rng.randint(1, 9), "odd": int(hotel < 2)} for hotel in range(8)])
    assert len({case["fold"] for case in exported(cli, f"--seed {seed} --folds 2") if case["label"] == "odd"}) == 2


@pytest.mark.parametrize("options", ["--join --case-size 200", "--protocol leave-one-out", "--protocol one-held-out"])
def test_other_protocols_keep_a_work_whole_and_test_every_class(cli, options):
    hotels([{"good": 3, "bad": 3}] * 6)
    assert cli(f"run -c markov -p t.jsonl {options}").status == 0
    cases = stored_cases()["t", "markov"]
    assert len(set(zip(cases["work"], cases["fold"], strict=True))) == len(set(cases["work"]))
    assert set(cases["label"]) == {"good", "bad"}


def test_leave_one_out_takes_every_class_of_the_work_out(cli, monkeypatch):
    hotels([{"good": 2, "bad": 2}] * 3 + [{"good": 2}, {"bad": 2}])
    cli("run -c naive-bayes -p t.jsonl --protocol leave-one-out --results quick")
    monkeypatch.setattr("tbench.plugins.contract.leave_one_out", lambda *arguments: None)
    cli("run -c naive-bayes -p t.jsonl --protocol leave-one-out --results slow")
    assert stored_cases("quick") == stored_cases("slow") != {}


@pytest.mark.parametrize("seed", range(4))
def test_no_class_trains_on_more_than_train_works(cli, seed):
    hotels([{"good": 2}] * 4 + [{"good": 2, "bad": 2}] * 4, tested=1)
    cases = [case for case in exported(cli, f"--train-works 2 --seed {seed}") if case["split"] == "train"]
    assert Counter(case["label"] for case in cases) == {"good": 4, "bad": 4}


def test_a_report_scores_and_lists_each_class_of_a_work_apart(cli):
    hotels([{"good": 1, "bad": 3}] * 3 + [{"bad": 2, "good": 2}] * 3)
    tbench.run(save("optimist.py", OPTIMIST), "t.jsonl")
    scores = [tbench.report(unit=unit, metric="accuracy").to_frame().iloc[0, 0] for unit in ("case", "work")]
    assert scores == [9 / 24, 6 / 12]
    lines = [line.split() for line in cli("report --details").out.splitlines() if line.lstrip().startswith("h0")]
    assert lines == [["h0", "bad", "good", "3", "3"]]


def test_show_audit_and_attribute_take_them(cli):
    hotels([{"good": 3, "bad": 1}] * 4 + [{"good": 1}])
    assert cli("show t.jsonl --format json").json["classes"] == [
        {"class": "bad", "works": 4, "cases": 4},
        {"class": "good", "works": 5, "cases": 13},
    ]
    assert "both sides" not in cli("audit t.jsonl").out
    save("q.txt", write("good", "new"))
    [found] = cli("attribute q.txt --known t.jsonl -c naive-bayes --closed --format json").json
    assert (found["verdict"], found["known_works"]) == ("good", 5) and found["cross_validated_accuracy"] > 0.7


@pytest.mark.parametrize("metric", ["accuracy", "balanced-accuracy", "macro-f1"])
def test_the_jackknife_leaves_out_the_whole_work(metric):
    rng, scorer = np.random.default_rng(0), Scorer(metric, 3)
    work, true, predicted = np.arange(90) % 9, rng.integers(3, size=90), rng.integers(4, size=90)
    found = estimate([EncodedPredictions(work, true, predicted, 9)], scorer)
    without = [scorer.score(scorer.counts(true[work != each], predicted[work != each])) for each in range(9)]
    assert found.influence == pytest.approx((found.score - np.array(without)) * np.sqrt(8 / 9))


def test_the_null_test_shuffles_within_a_work():
    work, true = np.arange(100) // 10, (np.arange(100) % 10 < 2).astype(int)

    def p(predicted):
        return shuffle_test(estimate([EncodedPredictions(work, true, predicted, 10)], Scorer("accuracy", 2)), 999)

    assert (p(np.zeros(100, int)), p(work % 2), p(true)) == (1, 1, 0.001)
