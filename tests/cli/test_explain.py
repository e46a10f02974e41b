"""`tbench explain`, and a sweep in one argument."""

import csv
from pathlib import Path

import numpy as np
import pytest

from tbench.plugins import registry
from tbench.plugins.loading import Plugin

WORKS = {
    "ham": ["We rely upon the union, and upon it we stand.", "Upon the whole we act upon the plan.", "It is upon us."],
    "mad": ["We rely on the states whilst on guard.", "On the whole we wait whilst they act on it.", "It is on me."],
    "jay": ["Foreign force is near.", "Foreign arms and foreign gold."],
}
COUNTER = """
class Counter:
    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))
        return self

    def decision_function(self, texts):
        return [[text.split().count("upon") + 0.5 if each == "ham" else 0 for each in self.classes_] for text in texts]

    def predict(self, texts):
        return ["ham"] * len(texts)

    def explain(self, texts, a, b):
        return {"upon": ((a == "ham") - (b == "ham")) * sum(text.split().count("upon") for text in texts), "=1+1": 0}
"""


@pytest.fixture(autouse=True)
def _papers():
    for label, texts in WORKS.items():
        Path("papers", label).mkdir(parents=True)
        for name, text in zip("xyz", texts, strict=False):
            Path("papers", label, f"{label}{name}.txt").write_text(text)
    Path("disputed.txt").write_text("They rely upon the plan\nwhilst we act upon it.")


def leads(classifier, texts):
    """Return the score of ham less that of mad, from a fit outside the command."""
    labels = [label for label, own in WORKS.items() for _ in own]
    model = Plugin(registry.resolve(classifier)).make(0).fit([text for own in WORKS.values() for text in own], labels)
    return model.decision_function(texts) @ [1, 0, -1]


@pytest.mark.parametrize("classifier", ["markov", "burrows-delta", "cosine-delta", "naive-bayes", "svm"])
def test_contributions_add_up_to_the_classifiers_own_difference(cli, classifier):
    command = f"explain -c {classifier} -p papers ham mad --format json"
    of_text, of_classes = cli(command, "--text", "disputed.txt").json, cli(command).json
    [lead] = leads(classifier, ["They rely upon the plan whilst we act upon it."])
    gap = leads(classifier, WORKS["ham"]).mean() - leads(classifier, WORKS["mad"]).mean()
    for found, expected in ((of_text, lead), (of_classes, gap)):
        assert found["difference"] == pytest.approx(expected, abs=1e-3 if classifier == "svm" else 1e-9)
        total = sum(each["contribution"] for each in found["features"])
        assert total + found["intercept"] == pytest.approx(found["difference"])
    assert of_classes["intercept"] == 0
    assert of_text["intercept"] == pytest.approx(leads("svm", [""])[0] if classifier == "svm" else 0, abs=1e-3)


def test_each_class_gets_the_features_that_it_uses_more_with_an_example(cli):
    command = "explain -c naive-bayes -p papers ham mad --fold-case"
    first = {each["favours"]: each for each in cli(command, "--format", "json").json["leading"][::-1]}
    assert (first["ham"]["feature"], first["mad"]["feature"]) == ("upon", "on")
    assert (first["ham"]["rate_a"], first["ham"]["rate_b"]) == (pytest.approx(1000 * 5 / 22), 0)
    assert "we rely [upon] the union, and upon" in cli(command).out
    assert "They rely [up]on the plan" in cli("explain -c markov-smoothed -p papers ham mad --text disputed.txt").out


def test_the_test_split_is_not_learnt(cli):
    rows = ["text,label,split", "red one,a,train", "blue one,b,train", "red secret,a,test", "blue secret,b,test"]
    Path("table.csv").write_text("\n".join(rows))
    features = cli("explain -c naive-bayes -p table.csv a b --format json").json["features"]
    assert {each["feature"] for each in features} == {"red", "blue", "one"}


def test_a_chains_matrices_are_drawn_and_edits_are_kept(cli):
    command = "explain -c markov -p papers ham mad --output out --format json"
    found = cli(command).json
    matrices = found["matrices"]
    assert matrices["symbols"] == matrices["states"] == list("␣abcdefghijklmnopqrstuvwxyz")
    assert np.array(matrices["a"])[21, 16] == pytest.approx(4 / 6)  # From u to p. "Upon" is dropped for its capital.
    names = {f"{name}.{suffix}" for name in ("features", "transitions") for suffix in ("svg", "pdf")}
    assert {path.name for path in Path("out").glob("[!.]*")} == names | {"features.csv"}
    assert Path("out/transitions.svg").read_text("utf-8").count(">q</text>") == 6
    rows = list(csv.DictReader(Path("out/features.csv").read_text("utf-8").splitlines()))
    assert [row | {"contribution": float(row["contribution"])} for row in rows] == found["features"]

    Path("out/features.csv").write_text("upon my word")
    assert cli(command).status == 2
    assert cli(command, "--overwrite", "--text", "out/features.csv").status == 2
    assert Path("out/features.csv").read_text() == "upon my word"
    assert cli(command, "--overwrite").status == 0


def test_a_plugin_explains_itself_through_the_contract(cli):
    Path("counter.py").write_text(COUNTER)
    found = cli("explain -c counter.py -p papers mad ham --text disputed.txt --format json --output out").json
    assert (found["difference"], found["intercept"]) == (-2.5, -0.5)
    assert [(each["favours"], each["context"]["match"]) for each in found["leading"]] == [("ham", "upon")]
    assert "'=1+1" in Path("out/features.csv").read_text()

    Path("counter.py").write_text(COUNTER.replace('"=1+1": 0', '"x": float("nan")'))
    outcome = cli("explain -c counter.py -p papers mad ham")
    assert (outcome.status, "finite numbers" in outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-c ppm ham mad", "ppm can't explain itself"),
        ("-c markov ham madd", "no training works of 'madd'"),
        ("-c markov ham ham", "two different classes"),
        ("-c markov ham mad --text empty.txt", "no text"),
        ("-c markov ham mad --overwrite", "without --output"),
        ("-c markov:order=1,2 ham mad", "names 2 classifiers. Give one here, such as markov:order=1."),
    ],
)
def test_a_mistake_is_named(cli, arguments, message):
    Path("empty.txt").write_text(" \n")
    outcome = cli(f"explain -p papers {arguments}")
    assert outcome.status == 2
    assert message in outcome.err


def test_a_sweep_runs_each_value_and_gives_a_curve(cli, essays):
    names = [f"cosine-delta:words={words}" for words in (5, 10, 20)]
    assert [
        each["classifier"] for each in cli("run -c cosine-delta:words=5,10,20 -p essays --format json").json
    ] == names
    [curve] = cli("report -c cosine-delta:words=5,20 -p essays --format json").json["curves"]
    assert (curve["axis"], [point["value"] for point in curve["lines"][0]["points"]]) == ("words", [5, 20])


def test_a_sweep_takes_every_combination_but_splits_no_tuple_file_or_command():
    def parameters(name):
        return [reference.parameters for reference in registry.resolve_all([name])]

    combinations = [{"tokens": tokens, "c": c} for tokens in ("words", "pos") for c in (0.1, 1)]
    assert parameters("svm:tokens=words,pos,c=0.1,1") == combinations
    Path("counter.py").write_text(COUNTER)
    Path("a,b.txt").write_text("upon")
    assert parameters("counter.py:ngram_range=1,2") == [{"ngram_range": (1, 2)}]
    assert parameters("svm:word_list=a,b.txt") == [{"word_list": "a,b.txt"}]
    assert parameters("llm:model='a,b'") == [{"model": "a,b"}]
    assert parameters("command:run=cut -f 1,2") == [{"run": "cut -f 1,2"}]
