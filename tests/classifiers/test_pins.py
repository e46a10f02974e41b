"""A built-in's predictions and scores change only with its version."""

import json
import shutil

import pytest

from support import pins
from tbench.classifiers.markov import Markov

# The tests that have the pretrained models check the others.
WITHOUT_EXTRAS = [name for name in pins.BUILT_INS if name not in ("embeddings", "ensemble-embeddings", "transformer")]


@pytest.mark.parametrize("name", pins.BUILT_INS)
def test_it_has_a_version_of_its_own_and_a_pin_for_it(name):
    pins.check_version(name)
    assert "version" not in pins.BUILT_INS[name].load()().get_params()


@pytest.mark.parametrize("name", WITHOUT_EXTRAS)
def test_it_gives_its_pinned_outputs(name):
    pins.check(name)


@pytest.fixture
def pin(tmp_path, monkeypatch):
    """A copy of the pin of markov, which stands in for the real one."""
    shutil.copy(pins.PINS / "markov.json", tmp_path)
    monkeypatch.setattr(pins, "PINS", tmp_path)
    return tmp_path / "markov.json"


def test_changed_scores_fail_and_can_be_pinned_only_under_a_higher_version(pin, monkeypatch):
    before, version, formula = pin.read_text(), Markov.version, Markov.log_likelihoods
    monkeypatch.setattr(Markov, "log_likelihoods", lambda *arguments: 1.001 * formula(*arguments))
    with pytest.raises(AssertionError, match=f"version = {version + 1}"):
        pins.check("markov")
    for not_raised in (version, version - 1):
        monkeypatch.setattr(Markov, "version", not_raised)
        with pytest.raises(SystemExit, match="raise its version"):
            pins.renew("markov")
    assert pin.read_text() == before

    monkeypatch.setattr(Markov, "version", version + 1)
    with pytest.raises(AssertionError, match=pins.RENEW):
        pins.check("markov")
    pins.renew("markov")
    pins.check("markov")


def test_a_new_variant_is_pinned_under_the_same_version(pin, monkeypatch):
    before = json.loads(pin.read_text())["outputs"]
    monkeypatch.setitem(pins.VARIANTS, "markov", [*pins.VARIANTS["markov"], {"order": 5}])
    with pytest.raises(AssertionError, match="no pin"):
        pins.check("markov")
    pins.renew("markov")
    after = json.loads(pin.read_text())["outputs"]
    assert after.pop("books order=5") and after == before


def test_a_built_in_fails_without_a_pin_or_with_an_inherited_version(pin, monkeypatch):
    with pytest.raises(AssertionError, match="has no pin"):
        pins.check("letters")
    monkeypatch.delattr("tbench.classifiers.letters.Letters.version")
    with pytest.raises(AssertionError, match="no version of its own"):
        pins.check("letters")
