from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from support.writing import AUTHORS, labelled
from tbench.classifiers.centred import Centred
from tbench.classifiers.ppm import Ppm
from tbench.classifiers.ppm_centred import CentredPpm
from tbench.classifiers.svm import CharacterSvm
from tbench.classifiers.svm_centred import CentredSvm


def accuracy(classifier, authors, **style):
    return classifier.score(*labelled(authors, range(100, 120), **style)[:2])


def joined(*corpora):
    return [[item for column in columns for item in column] for columns in zip(*corpora, strict=True)]


class NumberReader:
    """Scores a text as the numbers in it, with its classes in reverse order, and 100 more if it knows the work."""

    def fit(self, texts, labels, groups):
        self.classes_, self.works_ = sorted(set(labels), reverse=True), set(groups)

    def predict_proba(self, texts):
        return [[int(y), int(x) + 100 * (work in self.works_)] for work, x, y in map(str.split, texts)]


def test_the_offset_is_the_mean_over_held_out_works_with_classes_counting_equally():
    texts = ["a 1 0", "a 2 0", "b 3 0", "b 6 4", "c 10 2", "d 20 4"]
    centred = Centred(NumberReader()).fit(texts, list("xxxxyy"), [text[0] for text in texts])
    assert centred.decision_function(["new 0 0"])[0] == pytest.approx([-(3 + 15) / 2, -(1 + 3) / 2])


@pytest.mark.parametrize(
    "centred",
    [CentredSvm(), CentredPpm(), Centred(make_pipeline(CountVectorizer(), LinearSVC(C=0.01, random_state=0)))],
    ids=["svm", "ppm", "pipeline"],
)
def test_the_class_with_most_text_is_no_longer_favoured(centred):
    known = joined(labelled(AUTHORS[:1], range(60), words=20), labelled(AUTHORS[1:2], range(4), words=20))
    centred.fit(*known)
    assert min(accuracy(centred, [author], words=20) for author in AUTHORS[:2]) > 0.6
    assert accuracy(centred.model_, AUTHORS[1:2], words=20) < 0.5


@pytest.mark.parametrize("cases", [1, 2, 7])
@pytest.mark.parametrize("make", [CentredSvm, CentredPpm])
def test_a_class_may_have_one_work(make, cases):
    known = joined(labelled(AUTHORS[:2], words=300), labelled(AUTHORS[2:], [0], cases, words=300))
    assert accuracy(make().fit(*known), AUTHORS, words=300) > 0.8


def test_an_offset_per_character_grows_with_the_text():
    centred = CentredPpm().fit(*labelled())
    offsets = centred.model_.decision_function(["", "ab", "abab"]) - centred.decision_function(["", "ab", "abab"])
    assert offsets == pytest.approx(np.outer([0, 2, 4], centred.offsets_))


def test_a_search_reaches_the_classifier_inside():
    texts, labels, _ = labelled(cases=1)
    inner = make_pipeline(CountVectorizer(), MultinomialNB())
    search = GridSearchCV(Centred(inner), {"classifier__multinomialnb__alpha": [0.5]}, cv=2, error_score="raise")
    assert search.fit(texts, labels).best_estimator_.model_[-1].alpha == 0.5
    assert inner[-1].alpha == 1 and not hasattr(inner, "classes_")


@pytest.mark.parametrize("classifier", [Ppm, "ppm", CountVectorizer()])
def test_what_gives_no_scores_is_refused(classifier):
    with pytest.raises(ValueError, match="decision_function or predict_proba"):
        Centred(classifier)


def test_scores_for_pairs_of_classes_are_refused():
    with pytest.raises(ValueError, match="not each pair"):
        Centred(make_pipeline(CountVectorizer(), SVC(decision_function_shape="ovo")))


def test_a_parameter_that_is_set_reaches_the_method():
    assert CentredPpm().set_params(order=2).fit(*labelled(cases=1)).model_.order == 2
    assert CentredSvm().set_params(c=2, random_state=3).classifier == CharacterSvm(c=2, random_state=3)


class Clipped(NumberReader):
    def __init__(self, clip=3, power=1):
        self.clip, self.power = clip, power
        self.limit = clip**power


def test_a_plain_class_is_constructed_again_with_the_parameters_that_are_set():
    inner = Clipped(power=2)
    inner.citation = "@misc{mine,}"
    centred = Centred(inner).set_params(classifier__clip=5)
    assert (centred.get_params()["classifier__power"], centred.classifier.limit) == (2, 25)
    assert (centred.citation, inner.limit) == ("@misc{mine,}", 9)
    with pytest.raises(ValueError, match="clip, power"):
        centred.set_params(classifier__clap=1)


def test_a_plain_class_is_never_given_other_values_than_it_had():
    class Scaled(NumberReader):
        def __init__(self, clip=3, percent=50):
            self.clip, self.percent = clip, percent / 100

    class Hidden(NumberReader):
        def __init__(self, clip=3, size=1):
            self.clip, self._size = clip, size

    for inner in (Scaled(), Hidden(size=2)):
        with pytest.raises(ValueError, match=r"'percent'|no parameter 'clip'"):
            Centred(inner).set_params(classifier__clip=0)


def test_the_scaffold_can_be_wrapped_set_tuned_and_described(cli, essays):
    cli("new classifier mine")
    path = Path("classifiers/mine.py")
    source = path.read_text().replace("common_words=200)", "common_words=200, api_key='sk-a1b2c3d4e5f6g7h8')")
    source = source.replace(
        "self.common_words = common_words", "self.common_words, self.api_key = common_words, api_key"
    )
    path.write_text(f"from tbench.classifiers.centred import Centred\n{source}\nclassifier = Centred(Mine())\n")
    plain, none = cli("run -p essays -c mine mine:classifier__common_words=0 --format json").json
    assert plain["accuracy"] > 0.9 and none["accuracy"] < 0.6
    [tuned] = cli("run -p essays -c mine --tune classifier__common_words=0,200 --format json").json
    assert tuned["chosen"] == [{"classifier__common_words": 200}]
    cli("report --output paper")
    methods = Path("paper/appendix.md").read_text().replace("\\", "")
    assert "classifier=Mine, " in methods and "object" not in methods
    assert "classifier__common_words=0" in methods and "classifier__common_words=200" in methods
    assert not any(
        b"a1b2c3d4" in each.read_bytes() for each in [*Path("paper").iterdir(), *Path("results").glob("*/*")]
    )
