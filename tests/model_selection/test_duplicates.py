import json
from collections import Counter
from pathlib import Path

import pytest

from support.commands import stored_cases
from support.writing import save, write

RUN = "run -c markov -p t.jsonl --format json"


def text(number):
    return " ".join(write("Ashdown", number, words=10).split())


def table(rows):
    keys = ("text", "label", "split", "work")
    save("t.jsonl", "\n".join(json.dumps(dict(zip(keys, row, strict=False))) for row in rows))


def exported(cli, options=""):
    return [json.loads(line) for line in cli(f"export t.jsonl --with-labels {options}").out.splitlines()]


@pytest.fixture
def leaky():
    """Eight training rows and five test rows. The last test row is also in training, twice."""
    rows = [(text(n), "ab"[n % 2], "train" if n < 6 else "test") for n in range(11)]
    table([*rows, (text(10), "a", "train"), (text(10), "b", "train")])


def test_training_copies_are_dropped_and_counted_and_the_test_set_stays_whole(cli, leaky):
    outcome = cli(RUN)
    assert (outcome.json[0]["cases"], outcome.json[0]["variant"]) == (5, None)
    assert "dropped 2 training copies" in outcome.err and "1 text with two labels" in outcome.err
    assert Counter(case["split"] for case in exported(cli)) == {"train": 6, "test": 5}


def test_a_split_that_is_kept_is_marked_and_its_repeats_are_recorded(cli, leaky):
    assert cli(f"{RUN} --duplicates keep").json[0]["variant"] == "duplicates kept"
    assert stored_cases()["t", "markov"]["repeated"] == [4]
    assert Counter(case["split"] for case in exported(cli, "--duplicates keep")) == {"train": 8, "test": 5}


def test_they_can_be_refused(cli, leaky):
    cli(f"{RUN} --duplicates refuse").refuses("are the same text", "--duplicates drop")
    cli(f"{RUN} --duplicates ignore").refuses("drop, keep, refuse")


def test_dev_does_not_train_on_a_copy_of_a_test_text(cli, leaky):
    assert text(10).lower() not in [case["text"] for case in exported(cli, "--dev")]


@pytest.mark.parametrize("rule", ["drop", "keep"])
def test_a_test_set_that_is_mostly_copies_is_always_refused(cli, rule):
    table([(text(n % 6), "ab"[n % 2], "train" if n < 6 else "test") for n in range(9)])
    cli(f"{RUN} --duplicates {rule}").refuses("3 of the 3 test texts")


@pytest.mark.parametrize("protocol", ["k-fold", "leave-one-out"])
@pytest.mark.parametrize("seed", range(3))
def test_copies_share_a_fold(cli, protocol, seed):
    table([*((text(n % 8), "ab"[n % 2]) for n in range(20)), ("ok", "a"), ("ok", "b")])
    cases = exported(cli, f"--seed {seed} --protocol {protocol}")
    assert len(cases) == 22 and len({(case["text"], case["fold"]) for case in cases}) == 9
    assert len({case["fold"] for case in cases}) > 1


def test_leave_one_out_by_subtraction_takes_the_copies_out_too(cli, monkeypatch):
    table([(text(n % 8), "ab"[n % 2]) for n in range(12)])
    cli(f"{RUN} --protocol leave-one-out --results quick")
    monkeypatch.setattr("tbench.plugins.contract.leave_one_out", lambda *arguments: None)
    cli(f"{RUN} --protocol leave-one-out --results slow")
    quick, slow = (stored_cases(name)["t", "markov"]["margin"] for name in ("quick", "slow"))
    assert quick == pytest.approx(slow, rel=1e-4)


def test_a_stock_phrase_within_works_does_not_tie_them_together(cli):
    table([(words, "ab"[n % 2], None, f"w{n}") for n in range(6) for words in (text(n), "Thanks.")])
    assert {case["fold"] for case in exported(cli)} == {0, 1, 2}


# It writes the texts that it is asked to predict to a file.
LISTENER = """
class Listener:
    def __init__(self, size=1):
        self.size = size

    def fit(self, texts, labels):
        pass

    def predict(self, texts):
        with open("asked.txt", "a") as file:
            print(*texts, sep="\\n", file=file)
        return ["a"] * len(texts)
"""


def with_dev(dev):
    """Write training texts 0 to 5, test texts 10 to 15, and these dev texts."""
    sides = {"train": range(6), "dev": dev, "test": range(10, 16)}
    table([(text(n), "ab"[n % 2], side) for side, numbers in sides.items() for n in numbers])


def asked(cli, options):
    """Return how often a run asks for a prediction of each text, by its number."""
    outcome = cli(f"run -c {save('listener.py', LISTENER)} -p t.jsonl {options}")
    assert outcome.status == 0, outcome.err
    lines = Counter(Path("asked.txt").read_text().splitlines())
    Path("asked.txt").unlink()
    return {n: lines[text(n)] for n in range(16) if lines[text(n)]}


def test_no_test_text_is_scored_as_dev(cli):
    with_dev([6, 7, 10])
    assert asked(cli, "--dev") == {6: 1, 7: 1}
    assert asked(cli, "--dev --duplicates keep") == {6: 1, 7: 1, 10: 1}
    assert len(exported(cli)) == 15  # A plain run doesn't use the dev split, and leaves it whole.


def test_no_test_text_guides_tuning(cli):
    with_dev([6, 7, 10])
    tested = dict.fromkeys(range(10, 16), 1)
    assert asked(cli, "--tune size=1,2") == {6: 2, 7: 2} | tested
    assert asked(cli, "--tune size=1,2 --duplicates keep") == {6: 2, 7: 2} | tested | {10: 3}


def test_dev_copies_are_refused_only_where_the_dev_split_is_used(cli):
    with_dev([6, 7, 10])
    assert cli(f"{RUN} --duplicates refuse").status == 0
    for options in ("--dev", "--tune order=1,2"):
        cli(f"{RUN} --duplicates refuse {options}").refuses("both dev and test")


def test_a_dev_split_that_is_the_test_set_gives_way_to_folds(cli):
    with_dev(range(10, 16))
    assert asked(cli, "--dev") == dict.fromkeys(range(6), 1)
    assert asked(cli, "--tune size=1,2") == dict.fromkeys(range(6), 2) | dict.fromkeys(range(10, 16), 1)
    assert any("inner folds" in path.read_text() for path in Path("results").rglob("*.json"))
