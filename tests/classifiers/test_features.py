"""Every method on every kind of feature, against slow and obvious versions."""

import math
import re
import sys
import warnings
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

import tbench
from support import tagging
from support.commands import stored_cases
from support.writing import AUTHORS, labelled, save, write_folder
from tbench.classifiers.burrows_delta import BurrowsDelta
from tbench.classifiers.cosine_delta import CosineDelta
from tbench.classifiers.markov import Markov
from tbench.classifiers.markov_smoothed import SmoothedMarkov
from tbench.classifiers.naive_bayes import NaiveBayes
from tbench.classifiers.nbsvm import NbSvm
from tbench.classifiers.svm import CharacterSvm
from tbench.classifiers.svm_centred import CentredSvm

pytestmark = pytest.mark.filterwarnings("ignore:Most cases lack", "ignore:The texts have no capitals")
TEXTS, LABELS, _ = labelled(cases=1)
ASKED = [*labelled(works=[9], cases=1)[0], "zz"]
SPLIT = {"characters": list, "words": re.compile(r"\w+").findall, "pos": tagging.tags_of}
KINDS = pytest.mark.parametrize(
    ("tokens", "shortest", "longest"), [("characters", 3, 3), ("words", 1, 1), ("words", 1, 2), ("pos", 2, 3)]
)


@pytest.fixture(autouse=True)
def tagged(monkeypatch):
    return tagging.install(monkeypatch)


def ngrams(text, tokens, shortest, longest):
    found, between = SPLIT[tokens](text), "" if tokens == "characters" else " "
    return [between.join(found[at : at + n]) for n in range(shortest, longest + 1) for at in range(len(found) - n + 1)]


def commonest(texts, words, *kind, min_cases=1):
    each = [ngrams(text, *kind) for text in texts]
    totals = Counter(ngram for found in each for ngram in found)
    cases = Counter(ngram for found in each for ngram in set(found))
    return sorted((name for name in totals if cases[name] >= min_cases), key=lambda name: (-totals[name], name))[:words]


def counts(texts, names, *kind):
    return np.array([[Counter(ngrams(text, *kind))[name] for name in names] for text in texts])


@given(
    st.lists(st.text("ab é語,", max_size=20).map("a b c {}".format), min_size=3, max_size=3),
    st.sampled_from(["characters", "pos"]),
    st.integers(1, 3),
    st.sampled_from([None, 1, 4]),
)
def test_each_column_counts_the_ngram_that_it_is_named_for(texts, tokens, shortest, words):
    kind = tokens, shortest, 4
    features = NaiveBayes(tokens=tokens, shortest=shortest, longest=4, words=words).fit(texts[:2], ["x", "y"]).features_
    names, expected = features.names(), commonest(texts[:2], words, *kind)
    assert names == expected if words else sorted(names) == sorted(expected)
    assert features.transform([*texts, ""]).toarray().tolist() == counts([*texts, ""], names, *kind).tolist()


@KINDS
@pytest.mark.parametrize("reference", ["centroid", "nearest"])
@pytest.mark.parametrize(("method", "metric", "divisor"), [(BurrowsDelta, "cityblock", 20), (CosineDelta, "cosine", 1)])
def test_the_deltas(method, metric, divisor, reference, tokens, shortest, longest):
    kind = tokens, shortest, longest
    names = commonest(TEXTS, 20, *kind)
    known, asked = (
        counts(texts, names, *kind) / [[len(ngrams(text, *kind)) or 1] for text in texts] for texts in (TEXTS, ASKED)
    )
    known, asked = ((table - known.mean(axis=0)) / known.std(axis=0) for table in (known, asked))
    by_class = [known[np.array(LABELS) == label] for label in sorted(AUTHORS)]
    references = by_class if reference == "nearest" else [[rows.mean(axis=0)] for rows in by_class]
    expected = np.column_stack([-cdist(asked, rows, metric).min(axis=1) / divisor for rows in references])
    delta = method(words=20, tokens=tokens, shortest=shortest, longest=longest, reference=reference)
    assert delta.fit(TEXTS[::-1], LABELS[::-1]).decision_function(ASKED) == pytest.approx(expected)


@KINDS
def test_the_svm(tokens, shortest, longest):
    kind = tokens, shortest, longest
    names = commonest(TEXTS, 30, *kind, min_cases=2)
    tfidf = TfidfTransformer(sublinear_tf=True)
    svm = LinearSVC(class_weight="balanced", random_state=0)
    svm.fit(tfidf.fit_transform(counts(TEXTS, names, *kind)), LABELS)
    expected = svm.decision_function(tfidf.transform(counts(ASKED[:-1], names, *kind)))
    parameters = {"tokens": tokens, "shortest": shortest, "longest": longest, "words": 30}
    for fitted in (CharacterSvm(**parameters), CentredSvm(folds=2, **parameters).fit(TEXTS, LABELS).model_):
        assert fitted.fit(TEXTS, LABELS).decision_function(ASKED[:-1]) == pytest.approx(expected, abs=1e-6)


@KINDS
def test_naive_bayes(tokens, shortest, longest):
    kind = tokens, shortest, longest
    names = commonest(TEXTS, 30, *kind)
    expected = MultinomialNB().fit(counts(TEXTS, names, *kind), LABELS)
    bayes = NaiveBayes(tokens=tokens, shortest=shortest, longest=longest, words=30).fit(TEXTS, LABELS)
    assert bayes.decision_function(ASKED) == pytest.approx(
        expected.predict_joint_log_proba(counts(ASKED, names, *kind))
    )


@pytest.mark.parametrize(
    ("parameters", "lengths"),
    [
        ({}, {2, 3, 4, 5}),
        ({"longest": 1}, {1}),
        ({"shortest": 4}, {4, 5}),
        ({"shortest": 6}, {6}),
        ({"tokens": "words"}, {1}),
        ({"tokens": "words", "longest": 2}, {1, 2}),
        ({"tokens": "pos", "shortest": 3}, {3}),
    ],
)
def test_lengths_that_are_not_given_suit_the_tokens(parameters, lengths):
    svm = CharacterSvm(**parameters).fit(TEXTS, LABELS)
    assert {len(name.split() if "tokens" in parameters else name) for name in svm.features_.names()} == lengths
    assert svm.resolved_parameters.items() >= {"shortest": min(lengths), "longest": max(lengths)}.items()


@pytest.mark.parametrize(
    ("parameters", "listed", "kept"),
    [
        ({"tokens": "words"}, "cat, The\nof", ["cat", "the", "of"]),
        ({"tokens": "words", "longest": 2}, "of  the\n# the\ncat\ncat of", ["of the", "cat"]),
        ({"tokens": "characters", "longest": 3}, "he \r\n th\r\nhe", ["he ", " th", "he"]),
        ({"tokens": "pos", "longest": 2}, "noun adj\nNOUN", ["NOUN ADJ", "NOUN"]),
    ],
)
@pytest.mark.parametrize("method", [NaiveBayes, CosineDelta])
def test_a_list_names_features_of_any_kind(method, parameters, listed, kept):
    fitted = method(word_list=save("list.txt", listed), **parameters).fit(["the cat", "of the hat"], ["x", "y"])
    assert fitted.features_.names() == kept and fitted.n_features_ == len(kept)


def test_nbsvm_names_its_features():
    assert NbSvm().fit(["a b!", "b"], ["x", "y"]).feature_names() == ["a", "b", "!", "a b", "b !"]


def slow_chain(states_of, n_states, order, smoothing):
    def transitions(text):
        states = states_of(text)
        return [(tuple(states[at - order : at]), states[at]) for at in range(order, len(states))]

    def score(text, label):
        seen = [pair for each, own in zip(TEXTS, LABELS, strict=True) if own == label for pair in transitions(each)]
        pairs, rows = Counter(seen), Counter(state for state, _ in seen)
        terms = [(pairs[pair] + smoothing, rows[pair[0]] + smoothing * n_states) for pair in transitions(text)]
        return sum(math.log(count / total) for count, total in terms if count)

    return np.array([[score(text, label) for label in sorted(AUTHORS)] for text in ASKED])


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize("smoothing", [0, 0.5])
def test_chains_over_words_and_tags(smoothing, order):
    top = commonest(TEXTS, 8, "words", 1, 1)
    over_words = slow_chain(lambda text: [w if w in top else "" for w in SPLIT["words"](text)], 9, order, smoothing)
    for parameters, expected in [
        ({"tokens": "words", "words": 8}, over_words),
        ({"tokens": "words", "word_list": save("list.txt", " ".join(top[::-1]))}, over_words),
        ({"tokens": "pos"}, slow_chain(tagging.tags_of, 17, order, smoothing)),
    ]:
        chain = Markov(order, smoothing, **parameters).fit(TEXTS, LABELS)
        assert chain.decision_function(ASKED) == pytest.approx(expected)


@pytest.mark.parametrize(("tokens", "is_smoothed"), [("words", True), ("pos", False)])
def test_only_the_chain_over_words_is_smoothed_unasked(tokens, is_smoothed):
    chains = (method(tokens=tokens).fit(TEXTS, LABELS) for method in (Markov, SmoothedMarkov))
    assert np.array_equal(*(chain.decision_function(ASKED) for chain in chains)) == is_smoothed


def test_no_name_becomes_a_state_but_a_capital_changes_no_word():
    known = ["Emma Emma Emma of the of"], ["x"]
    chain = Markov(tokens="words", words=2).fit(*known)
    assert chain.alphabet_.names == ["<other>", "of", "the"]
    assert chain.transition_counts(["Of the Emma"]).tolist() == [[[0, 0, 0], [0, 0, 1], [1, 0, 0]]]
    assert Markov(tokens="words", words=1, drop_capitals=False).fit(*known).alphabet_.names == ["<other>", "emma"]


@pytest.mark.parametrize(
    ("parameters", "names"),
    [
        ({"order": 0}, {"a", "b", "␣"}),
        ({"order": 2}, {"␣a→b", "ab→␣", "b␣→b", "␣b→␣"}),
        ({"tokens": "words", "words": 1}, {"ab→<other>"}),
        ({"tokens": "pos"}, {"VERB→ADP"}),
    ],
)
def test_a_chain_names_its_transitions(parameters, names):
    chain = Markov(**parameters).fit(["ab b"], ["x"])
    assert set(chain.transition_names(chain.qk_.codes[chain.qk_.counts[0] > 0])) == names


@pytest.mark.parametrize(
    ("method", "parameters", "message"),
    [
        (NaiveBayes, {"tokens": "letters"}, "characters, words or pos"),
        (NaiveBayes, {"tagger": "en_core_web_sm"}, "add tokens=pos"),
        (NaiveBayes, {"words": 0}, "words must be"),
        (NaiveBayes, {"shortest": 12}, "no training text is long enough"),
        (CharacterSvm, {"shortest": 3, "longest": 2}, "from 3 to 12"),
        (CosineDelta, {"reference": "mean"}, "centroid or nearest"),
        (Markov, {"words": 50}, "need tokens=words"),
        (Markov, {"tokens": "words", "keep_accents": True}, "for letters"),
        (Markov, {"tokens": "pos", "order": 5}, "no training text is long enough"),
    ],
)
def test_refusals(method, parameters, message):
    with pytest.raises(ValueError, match=message):
        method(**parameters).fit(["a cat", "a hat"], ["x", "y"])


def test_each_text_is_tagged_once_across_folds_and_classifiers(tagged):
    write_folder("texts", AUTHORS, train=3, test=0, split=False)
    tbench.run(["markov:tokens=pos", "cosine-delta:tokens=pos"], "texts", whole_works=True, results=None)
    assert len(tagged) == len(set(tagged)) == 3 * len(AUTHORS)


def test_a_long_text_is_tagged_in_pieces_that_lose_no_word(tagged):
    text = "one two. three\nfour " * 900 + "five six " * 2000
    bayes = NaiveBayes(tokens="pos").fit([text], ["x"])
    assert dict(zip(bayes.features_.names(), bayes.counts_.toarray()[0], strict=True)) == Counter(tagging.tags_of(text))
    assert len(tagged) > 3 and tagged[0].endswith(".") and max(map(len, tagged)) <= 10_000


def test_a_missing_pipeline_or_extra_gets_its_install_command(cli, essays, monkeypatch):
    cli("run -c markov:tokens=pos,tagger=de_core_news_sm -p essays").refuses("spacy download de_core_news_sm", status=1)
    monkeypatch.setitem(sys.modules, "spacy", None)
    cli("run -c svm:tokens=pos -p essays").refuses('pip install ".[pos]"', status=1)
    assert cli("run -c svm -p essays").status == 0


@pytest.mark.parametrize("protocol", ["leave-one-out", "k-fold"])
def test_texts_in_lower_case_get_a_notice_that_offers_to_keep_their_case(cli, protocol):
    warnings.simplefilter("default")
    for author in AUTHORS:
        for work in range(3):
            save(f"texts/{author}/{'abc'[work]}.txt", labelled(works=[work], cases=1)[0][AUTHORS.index(author)].title())
    command = f"run -c markov:tokens=pos -p texts --whole-works --protocol {protocol}"
    assert "--keep-case" in cli(f"{command} --fold-case").err
    assert "--keep-case" not in cli(f"{command} --keep-case").err


def test_the_features_that_each_fold_used_are_stored_and_reported(cli):
    works = {"x/one": "a b c", "x/two": "a b c d", "y/one": "a b b c e", "y/two": "a b e f"}
    for name, text in works.items():
        save(f"texts/{name}.txt", text)
    names = ["cosine-delta:words=1000,culling=100", "naive-bayes", "svm-centred:tokens=words", "markov:tokens=words"]
    rows = cli("run -p texts --whole-works --protocol leave-one-out --format json -c markov", *names).json
    held_out = next(iter(stored_cases().values()))["work"]
    expected = {
        "x/one": [2, 6, 4, 6],
        "x/two": [2, 5, 4, 5],
        "y/one": [2, 6, 3, 6],
        "y/two": [3, 5, 3, 5],
    }
    by_fold = [expected[work.removesuffix(".txt")] for work in held_out]
    assert [row["n_features"] for row in rows] == [None, *map(list, zip(*by_fold, strict=True))]
    methods = tbench.report().render("html")
    assert "used 2 to 3 features" in methods and "naive-bayes used 5 to 6 features" in methods


def test_spelling_out_a_default_that_depends_on_the_tokens_changes_nothing(cli, essays):
    def was_cached(name):
        return cli("run -p essays --format json -c", name).json[0]["cached"]

    assert not was_cached("svm") and was_cached("svm:shortest=2,longest=5")
    assert not was_cached("markov:tokens=words") and was_cached("markov:tokens=words,words=100,smoothing=0.5")


def test_the_methods_give_every_length_that_tuning_tried(cli, essays):
    cli("run -c naive-bayes -p essays --tune shortest=1,2")
    assert "longest=1 or 2" in tbench.report().render("html")
