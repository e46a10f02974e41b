import doctest
import inspect
import re

import numpy as np
import pytest

import tbench
from support import pins
from support.commands import stored_cases
from support.writing import AUTHORS, CHINESE, CYRILLIC, GREEK, write_folder
from tbench.classifiers.centred import Centred
from tbench.classifiers.shared.base import BaseClassifier
from tbench.plugins import registry

pytestmark = pytest.mark.filterwarnings("ignore:Most cases lack")
BUILT_INS = [reference.name for reference in registry.resolve_all(["all"])]
METHODS = [name for name in BUILT_INS if name not in ("majority", "random")]


@pytest.mark.parametrize("name", BUILT_INS)
def test_it_passes_its_check_and_names_its_source(cli, name):
    assert {each["fault"] for each in cli(f"check {name} --format json").json} == {None}
    facts = cli(f"show {name} --format json").json
    assert bool(facts["citation"]) == (name in METHODS) != facts["dummy"]


@pytest.mark.parametrize("name", [*pins.BUILT_INS, "centred"])
def test_its_docstring_gives_each_parameter_with_its_default_and_an_example_that_runs(name):
    cls = Centred if name == "centred" else pins.BUILT_INS[name].load()
    documented = re.findall(r"^(\w+) : .*?(?:, default=(.*))?$", inspect.getdoc(cls), re.MULTILINE)
    parameters = inspect.signature(cls).parameters.values()
    assert documented == [(each.name, "" if each.default is each.empty else repr(each.default)) for each in parameters]

    example = doctest.DocTestParser().get_doctest(cls.__doc__, {}, name, None, None)
    if name in ("command", "llm", "embeddings", "ensemble-embeddings", "transformer"):
        del example.examples[-1]  # The last line needs a program or a model.
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted and not failed


@pytest.mark.parametrize("letters", [GREEK, CYRILLIC, CHINESE], ids=["greek", "cyrillic", "chinese"])
def test_other_scripts_get_a_real_classification(letters):
    write_folder("texts", AUTHORS, words=1000, letters=letters)
    accuracies = {row["classifier"]: row["accuracy"] for row in tbench.run(METHODS, "texts", results=None)}
    assert min(accuracies.values()) > 0.8, accuracies


@pytest.mark.parametrize("name", ["markov", "markov:order=2", "markov-smoothed", "letters", "naive-bayes", "ppm"])
def test_subtraction_equals_refitting(name, monkeypatch):
    write_folder("texts", AUTHORS, train=3, test=0, split=False)
    with monkeypatch.context() as patch:
        patch.setattr(BaseClassifier, "fit", lambda self, texts, labels: pytest.fail("it was refitted"))
        tbench.run(name, "texts", protocol="leave-one-out", results="quick")
    monkeypatch.setattr(pins.BUILT_INS[name.partition(":")[0]].load(), "leave_one_out", None)
    tbench.run(name, "texts", protocol="leave-one-out", results="slow")
    [quick], [slow] = stored_cases("quick").values(), stored_cases("slow").values()
    assert np.array(quick.pop("scores")) == pytest.approx(np.array(slow.pop("scores")))
    assert quick == slow
