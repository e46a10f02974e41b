"""--mask hides all but the commonest words of each fold's training works."""

import json
import re

import pandas
import pytest

import tbench
from support.domains import rows_of, spy, table_of


def masked(train, test, n_words):
    """Return the test text as a classifier sees it."""
    rows = [(train, "a", "train"), ("?", "b", "train"), (test, "a", "test"), ("!", "b", "test")]
    calls, frame = [], pandas.DataFrame(rows, columns=["text", "label", "split"])
    tbench.run(spy(calls), {"f": frame}, mask=n_words, results=None, debug=True)
    [(_, texts)] = calls
    return next(text for text in texts if text != "!")


@pytest.mark.parametrize(
    ("train", "test", "expected"),
    [
        ("The cat, the dog and a cat.", "THE cat's 12 dogs, dogs, dogs.", "THE cat'* ## ****, ****, ****."),
        ("d c b a", "a b c d", "a b * *"),
        ("Кот и кот и пёс", "кот, пёс и ёж", "кот, *** и **"),
        ("春の雨の春", "春の風。３", "春の*。#"),
        ("किताब है किताब है नया", "नया किताब", "*** किताब"),
        ("𑀓𑀸 𑀓𑀸 ب ب", "𑀓𑀸 𑀓𑀸𑀮 ب\u200cب", "𑀓𑀸 *** ***"),
    ],
    ids=["English", "ties", "Russian", "Japanese", "Hindi", "Brahmi and Persian"],
)
def test_other_words_become_asterisks_in_any_script(train, test, expected):
    assert masked(train, test, 2) == expected


@pytest.mark.parametrize("options", [{"folds": 2, "tune": {"knob": [1, 2]}}, {"train_works": 1, "folds": 2}])
def test_only_the_works_that_a_fit_trains_on_choose_its_words(options):
    """Each work has a word of its own, so none may be left in a test text, even in an inner fold."""
    rows = [(f"the {label}{letter} " * 3, label) for label in "ab" for letter in "pqrstuvw"]
    calls, frame = [], pandas.DataFrame(rows, columns=["text", "label"])
    tbench.run(spy(calls), {"f": frame}, mask=100, results=None, debug=True, **options)
    assert {word for _, test in calls for text in test for word in text.split()} == {"the", "**"}
    assert not any("*" in text for train, _ in calls for text in train)
    assert len(calls) > 1


def test_leave_one_out_takes_no_shortcut_past_the_mask():
    frame = pandas.DataFrame(rows_of({"ax": 4, "bx": 4}))[["text", "label"]]

    def margins(**options):
        cases = tbench.run("naive-bayes", {"f": frame}, results=None, **options).predictions()
        return cases.sort_values("id").margin.tolist()

    by_fitting = margins(folds=8, mask=20)
    assert margins(protocol="leave-one-out", mask=20) == by_fitting != margins(folds=8)


def test_it_is_a_setting_and_export_shows_it_for_one_split(cli):
    source = table_of(rows_of({"ax": 3, "bx": 3}))
    cli(f"run -c letters -p {source}")
    cli(f"run -c letters -p {source} --mask 1 5")
    names = [problem["name"] for problem in cli("report --format json").json["problems"]]
    assert names == ["t", "t [masked to 1 word]", "t [masked to 5 words]"]
    cli(f"export {source} --mask 5").refuses("--mask")
    cases = map(json.loads, cli(f"export {source} --mask 5 --protocol one-held-out").out.splitlines())
    assert len({word for case in cases for word in re.findall("[a-z]+", case["text"].lower())}) == 5
