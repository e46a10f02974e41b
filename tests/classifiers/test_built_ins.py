import math
import os
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tbench
from support.commands import stored_cases
from support.writing import AUTHORS, CHINESE, CYRILLIC, GREEK, labelled, write_folder
from tbench.classifiers.ppm import Ppm
from tbench.plugins import registry

pytestmark = pytest.mark.filterwarnings("ignore:Most cases lack")
BUILT_INS = [reference.name for reference in registry.resolve_all(["all"])]
METHODS = [name for name in BUILT_INS if name not in ("majority", "random")]


@pytest.mark.parametrize("name", BUILT_INS)
def test_it_passes_its_check_and_names_its_source(cli, name):
    assert {each["fault"] for each in cli(f"check {name} --format json").json} == {None}
    facts = cli(f"show {name} --format json").json
    assert bool(facts["citation"]) == (name in METHODS) != facts["dummy"]


@pytest.mark.parametrize("letters", [GREEK, CYRILLIC, CHINESE], ids=["greek", "cyrillic", "chinese"])
def test_other_scripts_get_a_real_classification(letters):
    write_folder("texts", AUTHORS, words=1000, letters=letters)
    accuracies = {row["classifier"]: row["accuracy"] for row in tbench.run(METHODS, "texts", results=None)}
    assert min(accuracies.values()) > 0.8, accuracies


@pytest.mark.parametrize("name", ["markov", "markov:order=2", "markov-smoothed", "letters", "naive-bayes", "ppm"])
def test_subtraction_equals_refitting(name, monkeypatch):
    write_folder("texts", AUTHORS, train=3, test=0, split=False)
    with monkeypatch.context() as patch:
        patch.delattr("tbench.runner.trial.fit_and_predict")
        tbench.run(name, "texts", protocol="leave-one-out", results="quick")
    monkeypatch.setattr("tbench.plugins.contract.leave_one_out", lambda *arguments: None)
    tbench.run(name, "texts", protocol="leave-one-out", results="slow")
    [quick], [slow] = stored_cases("quick").values(), stored_cases("slow").values()
    assert np.array(quick.pop("scores")) == pytest.approx(np.array(slow.pop("scores")))
    assert quick == slow


def slow_ppm(known, asked, alphabet, order, discount):
    lengths = range(1, order + 2)
    counts = Counter(text[at : at + n] for text in known for n in lengths for at in range(len(text) - n + 1))
    total = 0
    for at, character in enumerate(asked):
        probability = 1 / (len(alphabet) + 1)
        for context in (asked[at - n : at] for n in range(min(at, order) + 1)):
            if followers := [times for ngram, times in counts.items() if ngram[:-1] == context]:
                direct = max(counts[context + character] - discount, 0)
                probability = (direct + discount * len(followers) * probability) / sum(followers)
        total += math.log(probability)
    return total


@settings(max_examples=40)
@given(st.lists(st.text("abc語", max_size=12), min_size=4, max_size=4), st.integers(0, 4), st.sampled_from([0.5, 1]))
def test_ppm_equals_a_slow_version(texts, order, discount):
    labels, ppm = ["x", "y", "x", "y"], Ppm(order, discount)
    by_subtraction = ppm.leave_one_out(texts, labels, list("1234"))
    for held_out, asked in enumerate(texts):
        known, owners = (column[:held_out] + column[held_out + 1 :] for column in (texts, labels))
        by_class = [[text for text, owner in zip(known, owners, strict=True) if owner == label] for label in "xy"]
        expected = [slow_ppm(own, asked, set("".join(known)), order, discount) for own in by_class]
        assert by_subtraction[held_out] == pytest.approx(expected)
    assert ppm.fit(known, owners).decision_function(["", asked]) == pytest.approx(np.array([[0, 0], expected]))


def test_embeddings_without_its_extra_prints_the_install_command(cli, essays, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "tbench.classifiers.embeddings", raising=False)
    cli("run -c embeddings -p essays").refuses("pip install '.[embeddings]'", status=1)


@pytest.mark.skipif(not os.environ.get("TBENCH_TEST_MODEL"), reason="set TBENCH_TEST_MODEL=1 to download the model")
def test_embeddings_passes_its_check_and_reads_past_its_window(cli, monkeypatch):
    from tbench.classifiers.embeddings import embed

    monkeypatch.delenv("TBENCH_OFFLINE")
    assert cli("check embeddings").status == 0
    opening = " ".join(labelled()[0][:2])
    ship, cake = embed("The ship sailed out of the harbour."), embed("Bake the cake with sugar and eggs.")
    at_sea, in_kitchen = (embed(opening + ending * 80) for ending in (" A boat at sea.", " Flour in the oven."))
    assert at_sea @ ship > in_kitchen @ ship and in_kitchen @ cake > at_sea @ cake
