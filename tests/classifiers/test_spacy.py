"""Tags from spaCy's real English pipeline. `make test-tags` runs these."""

from collections import Counter
from itertools import pairwise

import pytest

from tbench.classifiers.markov import Markov
from tbench.classifiers.naive_bayes import NaiveBayes

spacy = pytest.importorskip("spacy", reason="it needs spaCy; run make test-tags")
pytest.importorskip("en_core_web_sm", reason="it needs spaCy's English pipeline; run make test-tags")
TEXTS = ["The old dog has a bone, and Mary has seen it.", "She is here because we were singing to him."]


def test_the_tags_are_those_of_the_whole_pipeline():
    tags = [[token.pos_ for token in document] for document in spacy.load("en_core_web_sm").pipe(TEXTS)]
    assert tags[0][:3] == ["DET", "ADJ", "NOUN"]
    chain = Markov(tokens="pos").fit([text.replace(" ", "\n ") for text in TEXTS], ["x", "x"])
    counted = dict(zip(chain.transition_names(chain.qk_.codes), chain.qk_.counts[0], strict=True))
    assert counted == Counter(f"{a}→{b}" for each in tags for a, b in pairwise(each))


def test_a_pipeline_may_be_a_folder_and_is_read_again_when_it_changes():
    pipeline = spacy.blank("en")
    pipeline.to_disk("mine")
    with pytest.raises(ValueError, match="finds no part of speech"):
        NaiveBayes(tokens="pos", tagger="mine").fit(TEXTS, ["x", "y"])
    pipeline.add_pipe("attribute_ruler").add([[{"LOWER": "dog"}]], {"POS": "NOUN"})
    pipeline.to_disk("mine")
    assert NaiveBayes(tokens="pos", tagger="mine").fit(TEXTS, ["x", "y"]).features_.names() == ["NOUN", "X"]


def test_tags_are_explained_and_located_at_their_words():
    text = "The  old\ndog isn't a cat. " + "It ran. " * 1300 + "The big cat"
    chain, bayes = (
        model.fit(TEXTS, ["x", "y"]) for model in (Markov(tokens="pos"), NaiveBayes(tokens="pos", longest=2))
    )
    for model, feature in ((chain, "ADJ→NOUN"), (bayes, "ADJ NOUN")):
        assert [text[start:end] for _, start, end in model.locate(text, {feature})] == ["old\ndog", "big cat"]
        [(x, y)] = model.decision_function([text])
        assert sum(model.explain([text], "x", "y").values()) == pytest.approx(x - y)
