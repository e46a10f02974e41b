import re
import warnings
from collections import Counter

import numpy as np
import pytest

from support.writing import labelled, save
from tbench.classifiers.burrows_delta import BurrowsDelta
from tbench.classifiers.cosine_delta import CosineDelta
from tbench.classifiers.eders_delta import EdersDelta

TEXTS, LABELS, _ = labelled(cases=1)
ASKED = labelled(works=[9], cases=1)[0]
SMALL = ["the café the end", "the the the cat", "a café and the cat", "a a the"], ["x", "x", "y", "y"]


def cosine(text, centroid):
    return 1 - text @ centroid / np.linalg.norm(text) / np.linalg.norm(centroid)


@pytest.mark.parametrize(
    ("method", "distance"),
    [
        (BurrowsDelta, lambda text, centroid: abs(text - centroid).mean()),
        (EdersDelta, lambda text, centroid: (abs(text - centroid) * [6 / 5, 5 / 5, 4 / 5, 3 / 5, 2 / 5]).mean()),
        (CosineDelta, cosine),
    ],
)
def test_it_equals_its_definition(method, distance):
    tokens = [re.findall(r"\w+", text) for text in TEXTS + ASKED]
    top = [word for word, _ in Counter(word for each in tokens[: len(TEXTS)] for word in each).most_common(5)]
    known, asked = np.split(np.array([[each.count(w) / len(each) for w in top] for each in tokens]), [len(TEXTS)])
    known, asked = ((table - known.mean(axis=0)) / known.std(axis=0) for table in (known, asked))
    centroids = [known[np.array(LABELS) == label].mean(axis=0) for label in sorted(set(LABELS))]
    expected = np.array([[-distance(text, centroid) for centroid in centroids] for text in asked])
    assert method(words=5).fit(TEXTS, LABELS).decision_function(ASKED) == pytest.approx(expected)


@pytest.mark.parametrize(("culling", "kept"), [(50, ["the", "a", "café", "cat"]), (51, ["the"]), (100, ["the"])])
def test_culling_keeps_the_words_that_enough_cases_hold(culling, kept):
    assert CosineDelta(culling=culling).fit(*SMALL).features_.names() == kept


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_word_list_is_used_in_its_order_however_it_is_saved(encoding):
    path = save("list.txt", "# a comment\r\nCat\r\n\r\nCAFÉ, the\r\nunseen\r\ncat\r\n".encode(encoding))
    delta = EdersDelta(word_list="list.txt").fit(*SMALL)
    assert delta.features_.names() == ["cat", "café", "the"]
    assert delta.depends_on == [path]


def test_a_list_that_hardly_fits_the_texts_gets_a_warning():
    with pytest.warns(UserWarning, match="Most words of list"):
        CosineDelta(word_list=save("list.txt", "the der die")).fit(*SMALL)


def test_an_edit_to_the_word_list_renews_the_result(cli, essays):
    def was_cached(words):
        save("list.txt", " ".join(words))
        return cli("run -c cosine-delta:word_list=list.txt -p essays --format json").json[0]["cached"]

    first, second = (text.split() for text in TEXTS[:2])
    assert [was_cached(words) for words in (first, first, second)] == [False, True, False]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"word_list": "missing.txt"}, "no file 'missing.txt'"),
        ({"word_list": "list.txt", "words": 10}, "used whole"),
        ({"word_list": "list.txt"}, "no word of list.txt"),
        ({"culling": 0.2}, "write 20"),
        ({"culling": 101}, "from 0 to 100"),
    ],
)
def test_refusals(parameters, message):
    save("list.txt", "unseen")
    with pytest.raises(ValueError, match=message):
        BurrowsDelta(**parameters).fit(*SMALL)


def test_burrows_warns_only_where_cases_lack_most_words():
    with pytest.warns(UserWarning, match="lack most"):
        BurrowsDelta().fit(TEXTS, LABELS).predict(ASKED)
    with warnings.catch_warnings(action="error"):
        BurrowsDelta(words=20).fit(TEXTS, LABELS).predict(ASKED)
        CosineDelta().fit(TEXTS, LABELS).predict(ASKED)
