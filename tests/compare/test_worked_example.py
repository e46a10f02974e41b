"""One small comparison, from a table of texts to the report. Every figure is worked out here without tbench's code.

Each text spells out what the three classifiers will answer, so their answers are the same under any protocol.
"""

import csv
import inspect
import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import tbench

LABELS = "aaaaaabbbbbb"
SIZES = np.array([4, 4, 2, 2, 2, 2, 4, 4, 2, 2, 2, 2])
RIGHT = {
    "good": np.array([4, 4, 2, 2, 2, 1, 4, 3, 2, 2, 2, 2]),
    "fair": np.array([3, 3, 1, 2, 2, 1, 3, 2, 1, 2, 2, 2]),
    "poor": np.array([2, 1, 0, 1, 2, 0, 2, 2, 1, 0, 1, 2]),
}
PAIRS = list(combinations(RIGHT, 2))
EQUAL_WORKS = 32**2 / (4 * 4**2 + 8 * 2**2)
FREEDOM = EQUAL_WORKS * 11 / 12


class Reader:
    def __init__(self, place=0):
        self.place = place

    def fit(self, texts, labels):
        self.classes_ = sorted(set(labels))

    def predict(self, texts):
        return [text[self.place] for text in texts]


def write_table(name, right=RIGHT, is_split=True):
    rows = [[f"aaa known {label}", label, label, "train"] for label in "ab" if is_split]
    for work, (label, size) in enumerate(zip(LABELS, SIZES, strict=True)):
        for case in range(size):
            answers = [label if case < own[work] else "ba"["ab".index(label)] for own in right.values()]
            rows.append([f"{''.join(answers)} {name} {work} {case}", label, f"work {work}", "test"])
    with Path(name).open("w", newline="") as file:
        table = [["text", "label", "work", "split"], *rows]
        csv.writer(file).writerows(row if is_split else row[:3] for row in table)
    return name


def compare(*problems, **options):
    readers = {name: Reader(place) for place, name in enumerate(RIGHT)}
    tbench.run(readers, problems, whole_works=True, debug=True, **options)
    return tbench.report(metric="accuracy").to_dict()


def jackknife_variance(right):
    without = (right.sum() - right) / (32 - SIZES)
    return 11 / 12 * ((without - right.sum() / 32) ** 2).sum()


def independent_cases(right):
    errors = 32 - right.sum()
    correlation = max(1 - (right * (SIZES - right) / (SIZES - 1)).sum() / (errors * (32 - errors) / 32 + 1), 0)
    return 32**2 / (SIZES * (1 + (SIZES - 1) * correlation)).sum()


def korn_graubard(right, factor):
    score = right.sum() / 32
    cases = min(score * (1 - score) / (factor * jackknife_variance(right)), independent_cases(right))
    cases = max(cases * (stats.norm.ppf(0.975) / stats.t.ppf(0.975, FREEDOM)) ** 2, min(cases, EQUAL_WORKS))
    hits, misses = cases * score, cases * (1 - score)
    return stats.beta.ppf(0.025, hits, misses + 1), stats.beta.ppf(0.975, hits + 1, misses)


def student(first, second, factor):
    """The distribution that a difference's interval is taken from."""
    one, other = RIGHT[first], RIGHT[second]
    seen = jackknife_variance(one - other)
    variance = max(factor * seen, seen + 2 / (independent_cases(one) * independent_cases(other)))
    return stats.t(FREEDOM, (one - other).sum() / 32, variance**0.5)


def check_scores_and_intervals(within, factor):
    assert [each["score"] * 32 for each in within["standings"]] == [30, 24, 14]
    assert [each["confusion"] for each in within["standings"]] == [
        [[15, 1], [1, 15]],
        [[12, 4], [4, 12]],
        [[6, 10], [8, 8]],
    ]
    for each in within["standings"]:
        assert each["interval"] == pytest.approx(korn_graubard(RIGHT[each["classifier"]], factor))
    assert [(each["first"], each["second"]) for each in within["pairs"]] == PAIRS
    assert [each["difference"] * 32 for each in within["pairs"]] == [6, 16, 10]
    for each, pair in zip(within["pairs"], PAIRS, strict=True):
        assert each["interval"] == pytest.approx(student(*pair, factor).interval(0.95))


def test_a_fixed_split():
    [within] = compare(write_table("split.csv"))["within"]
    check_scores_and_intervals(within, factor=1)
    # The better of each pair wins on all of the 6, 10 and 8 works on which they differ.
    assert [each["p"] for each in within["pairs"]] == pytest.approx([2 / 2**6, 2 / 2**10, 2 / 2**8])
    assert [each["holm_p"] for each in within["pairs"]] == pytest.approx([2 / 2**6, 3 * 2 / 2**10, 2 * 2 / 2**8])


def test_three_folds():
    [within] = compare(write_table("folds.csv", is_split=False), folds=3)["within"]
    check_scores_and_intervals(within, factor=5 / 2)
    p = [2 * student(*pair, factor=5 / 2).cdf(0) for pair in PAIRS]
    assert [each["p"] for each in within["pairs"]] == pytest.approx(p)
    assert p[1] < p[0] < p[2] < 2 * p[0]
    assert [each["holm_p"] for each in within["pairs"]] == pytest.approx([2 * p[0], 3 * p[1], 2 * p[0]])


def test_a_null_problem():
    Path("null.yaml").write_text(
        "name: arbitrary\nkind: 'null'\nworks: [{from: table}]\n"
        f"sources: {{table: {{path: {write_table('null.csv')}, layout: true}}}}\n"
    )
    verdicts = {each["classifier"]: each for each in compare("null.yaml")["null_verdicts"]}
    for name, right in RIGHT.items():
        says_a = np.append(right[:6], (SIZES - right)[6:])
        deals = (np.isin(range(12), as_a) for as_a in combinations(range(12), 6))
        p = np.mean([np.where(is_a, says_a, SIZES - says_a).sum() >= right.sum() for is_a in deals])
        assert verdicts[name]["p"] == pytest.approx(p, abs=3 * (p / 9999) ** 0.5)
        assert verdicts[name]["gap"] == 1 / 2 - right.sum() / 32
    for name, times in ("good", 3), ("fair", 2), ("poor", 1):
        assert verdicts[name]["holm_p"] == pytest.approx(times * verdicts[name]["p"])
    assert [verdicts[name]["verdict"] for name in RIGHT] == ["above chance", "above chance", "found nothing"]


def test_changed_texts_are_not_served_the_stored_result():
    """The works and the lengths of their texts stay the same, so only the fingerprint tells the versions apart."""
    Path("reader.py").write_text(inspect.getsource(Reader))

    def run(right):
        [row] = tbench.run("reader.py", write_table("split.csv", right), whole_works=True, debug=True)
        return row["cached"], row["accuracy"]

    assert [run(RIGHT), run(RIGHT), run(RIGHT | {"good": SIZES})] == [(False, 30 / 32), (True, 30 / 32), (False, 1)]
    assert len({json.loads(path.read_bytes())["key"] for path in Path("results").rglob("*.json")}) == 2


def test_fifteen_problems():
    """`fair` beats `good` on the closest problem, and `poor` beats `fair` on the two closest."""
    gaps = zip([-1, *range(2, 16)], [*range(3, 16), -1, -2], strict=True)
    rows = [f"p{number},{50 + above},50,{50 - below}\n" for number, (above, below) in enumerate(gaps)]
    Path("scores.csv").write_text("problem,good,fair,poor\n" + "".join(rows))
    report = tbench.report(scores="scores.csv").to_dict()
    ranks = np.array([16, 31, 43]) / 15
    assert [each["mean_rank"] for each in report["classifiers"]] == pytest.approx(ranks)
    chi2 = 15 * (ranks @ ranks - 12)
    assert report["friedman"]["chi2"] == pytest.approx(chi2)
    assert report["friedman"]["p"] == pytest.approx(stats.f.sf(14 * chi2 / (30 - chi2), 2, 28))
    assert report["critical_difference"] == pytest.approx(2.3437 * (2 / 15) ** 0.5, abs=1e-4)
    pairs = {(each["first"], each["second"]): each for each in report["pairs"]}
    records = [[pairs[pair][count] for count in ("wins", "ties", "losses")] for pair in PAIRS]
    assert records == [[14, 0, 1], [15, 0, 0], [13, 0, 2]]
    # Two subsets of the ranks add up to at most 1, and five to at most 3. The sums of the two gaps have one tie.
    p = [2 * 2 / 2**15, 2 * stats.norm.sf(60 / (310 - 6 / 48) ** 0.5), 2 * 5 / 2**15]
    assert [pairs[pair]["wilcoxon_p"] for pair in PAIRS] == pytest.approx(p)
    assert [pairs[pair]["holm_p"] for pair in PAIRS] == pytest.approx([3 * p[0], p[1], 2 * p[2]])
