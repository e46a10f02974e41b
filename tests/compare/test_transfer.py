"""The loss across domains, in reports."""

import re
from pathlib import Path

import pandas
import pytest

import tbench
from support.domains import BOTH, rows_of, spec_of


class Lookup:
    """Answers by the text's first or second word, with the class that the word had in training, or else with a."""

    def __init__(self, place):
        self.place = place

    def fit(self, texts, labels):
        self.known = {text.split()[self.place]: label for text, label in zip(texts, labels, strict=True)}
        return self

    def predict(self, texts):
        return [self.known.get(text.split()[self.place], "a") for text in texts]


CLASSIFIERS = {"style": Lookup(0), "topic": Lookup(1)}


def frame(domains="xy", works=20):
    """The first word tells the class anywhere. The second does too, but is another in each domain."""
    rows = [(f"{c} {c}{d} {n} of {domains}", c, d) for c in "ab" for d in domains for n in range(works)]
    return pandas.DataFrame(rows, columns=["text", "label", "domain"])


def test_the_loss_is_the_difference_with_an_interval_and_a_score_for_each_domain():
    uneven = frame()
    uneven.loc[(uneven.domain == "y") & (uneven.label == "b"), "text"] = [f"b ax {n}" for n in range(20)]
    uneven.loc[(uneven.domain == "x") & (uneven.label == "a"), "text"] = [f"a other {n}" for n in range(20)]
    uneven.loc[(uneven.domain == "x") & (uneven.label == "b"), "text"] = [f"b ay {n}" for n in range(20)]
    data = tbench.run(CLASSIFIERS, {"f": frame()}, protocol=BOTH).compare().to_dict()
    style, topic = data["transfer"]
    fields = ("problem", "classifier", "mixed", "across", "loss")
    assert [tuple(map(each.get, fields)) for each in (style, topic)] == [
        ("f", "style", 1, 1, 0),
        ("f", "topic", 1, 0.5, 0.5),
    ]
    assert style["interval"][0] < 0 < style["interval"][1]
    assert 0 < topic["interval"][0] < 0.5 < topic["interval"][1]
    assert data["families"] == 1
    assert re.search(r"style transfers best .*100\.0%.* style loses least \(0\.0 .*topic loses 50\.0", data["verdict"])

    # Trained on x, the second word of y's a is taken for b, and y's b is unknown. Trained on y, x's b is taken for a.
    [loss] = tbench.run({"topic": Lookup(1)}, {"g": uneven}, protocol=BOTH).compare().to_dict()["transfer"]
    assert [(each["domain"], each["across"]) for each in loss["domains"]] == [("x", 0.5), ("y", 0)]


def test_every_format_has_the_losses_and_the_means_are_over_problems():
    tbench.run(CLASSIFIERS, {"f": frame(), "g": frame(["p&q", "r", "s"], 6)}, protocol=BOTH)
    comparison = tbench.report()
    assert "| topic | 100.0 | 50.0 | 50.0 * |" in comparison.render("markdown")
    for name, domain in {"table": "p&q", "markdown": "p&amp;q", "latex": r"p\&q", "html": "p&amp;q"}.items():
        assert "The loss across domains: mean" in comparison.render(name)
        assert domain in comparison.render(name)
    assert {"transfer.svg", "transfer.pdf", "transfer.tex"} <= {path.name for path in comparison.save("paper")}
    assert "claim nothing about other domains" in Path("paper/methods.md").read_text("utf-8")


@pytest.mark.parametrize("seeds", [(1, 3), (2, 3), (3, 2)])
def test_the_protocols_may_have_different_seeds(seeds):
    for protocol, n_seeds in zip(BOTH, seeds, strict=True):
        tbench.run({"topic": Lookup(1)}, {"f": frame()}, protocol=protocol, seed=range(n_seeds))
    [loss] = tbench.report().to_dict()["transfer"]
    assert loss["interval"][0] < loss["loss"] == 0.5 < loss["interval"][1]


def test_there_is_no_loss_without_both_protocols_on_the_same_works():
    tbench.run(CLASSIFIERS, {"f": frame()}, protocol=["across-domains", "k-fold"])
    tbench.run(CLASSIFIERS, {"f": frame()}, protocol="mixed-domains", mask=3)
    tbench.run(CLASSIFIERS, {"f": frame(works=10)}, protocol="mixed-domains")
    assert tbench.report().to_dict()["transfer"] == []
    assert "loss" not in tbench.report().render()


def test_a_masked_run_has_its_own_loss_and_all_is_reproduced(cli):
    spec = spec_of(rows_of({"ax": 3, "ay": 3, "bx": 3, "by": 3}))
    for option in ("", "--mask 5"):
        cli(f"run -c naive-bayes -p {spec} {option}")
    losses = cli("report --format json").json["transfer"]
    assert sorted(loss["problem"] for loss in losses) == ["p", "p [masked to 5 words]"]
    assert cli("report --output paper").status == 0
    assert "stamatatos2017" in Path("paper/references.bib").read_text("utf-8")
    assert cli("reproduce paper").status == 0


def test_the_settings_of_one_problem_are_not_counted_as_problems():
    comparison = tbench.run(CLASSIFIERS, {"f": frame()}, protocol=BOTH, mask=[50, 60]).compare()
    assert "In unseen domains of 2 variants of f," in comparison.to_dict()["verdict"]


def test_two_protocols_that_cannot_be_tested_are_called_one_problem(cli):
    tbench.run(CLASSIFIERS, {"f": frame()}, protocol=BOTH, test_works=2)
    assert "these scores are all of one data set" in cli("report --metric mcc").out


def test_two_problems_with_different_settings_cannot_be_given_one_name():
    tbench.run(CLASSIFIERS, {"f": frame()}, protocol=BOTH)
    tbench.run(CLASSIFIERS, {"g": frame("pq")})
    with pytest.raises(tbench.TbenchError, match="two problems one name"):
        tbench.report(rename={"f": "g"})


def test_a_zero_shot_classifier_is_not_said_to_lose_least():
    class Told:
        zero_shot = True

        def fit(self, texts, labels):
            return self

        def predict(self, texts):
            return [text[0] for text in texts]

    results = tbench.run({"told": Told(), "topic": Lookup(1)}, {"f": frame()}, protocol=BOTH)
    verdict = results.compare().to_dict()["verdict"]
    assert "told transfers best" in verdict and "topic loses least" in verdict
