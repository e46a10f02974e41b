"""What a report says: its verdict, the marks and notes of its tables, and its methods."""

import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import tbench
from support.results import make_result, store, store_field
from support.writing import save
from tbench.classifiers.shared.descriptions import DESCRIPTIONS
from tbench.model import ClassifierInfo, Pretext, ProblemInfo, PublishedFigure, Setting
from tbench.plugins.registry import registered
from tbench.results.store import ResultsFolder


def from_scores(**columns):
    rows = (",".join(map(str, [f"p{place}", *row])) for place, row in enumerate(zip(*columns.values(), strict=True)))
    return save("scores.csv", "\n".join([",".join(["problem", *columns]), *rows]))


def said(comparison):
    return " ".join(comparison.render().split())


def methods(comparison):
    comparison.save("paper")
    return Path("paper/methods.md").read_text().replace("\\", "")


def appendix():
    return Path("paper/appendix.md").read_text().replace("\\", "")


def keep(result, **identity):
    trial = replace(result.trial, classifier=replace(result.trial.classifier, **identity))
    ResultsFolder(Path("results")).save(replace(result, trial=trial))


@pytest.fixture
def ten_problems():
    """A leads B by 1 on average, with a standard error of 1, and both always beat C."""
    return from_scores(A=[20 + lead for lead in (4, 4, 4, 4, 1, 1, -2, -2, -2, -2)], B=[20] * 10, C=range(10))


def test_every_format_begins_with_the_verdict(ten_problems):
    comparison = tbench.report(scores=ten_problems)
    assert comparison.to_dict()["verdict"] == (
        "A leads across 10 problems (mean rank 1.40 of 3; mean score 21.0), 1.0 ahead of B on average "
        "(uncorrected 95% interval -1.0 to 3.0). "
        "The Wilcoxon signed-rank test with Holm's correction, at level 0.05, finds it better than C, but no "
        "evidence of a difference from B."
    )
    for name in ("table", "markdown", "latex", "html"):
        text = comparison.render(name)
        assert text.index("A leads across 10 problems") < text.index("on each problem")


def test_the_arrows_and_the_bars_follow_the_verdict(ten_problems):
    comparison = tbench.report(scores=ten_problems)
    assert comparison.to_dict()["groups"] == [["A", "B"]]
    assert "| Mean | **21.0** | 20.0 | 4.5 |\n| Mean rank | **1.40** | 1.60 | 3.00 ↓ |" in comparison.render("markdown")


def test_a_focus_that_trails_is_said_to(ten_problems):
    comparison = tbench.report(scores=ten_problems, focus="C")
    assert "C is 16.5 behind A on average" in said(comparison) and "finds C worse than A and B." in said(comparison)
    assert "| Mean rank | **1.40** ↑ | 1.60 ↑ | 3.00 |" in comparison.render("markdown")


def test_where_lower_is_better_the_lowest_leads(ten_problems):
    verdict = tbench.report(scores=ten_problems, lower_is_better=True).to_dict()["verdict"]
    assert verdict.startswith("C leads") and "15.5 ahead of B" in verdict and "better than B and A" in verdict


def test_too_few_problems_are_not_taken_for_a_draw():
    assert "no scores could" in tbench.report(scores=from_scores(A=[9, 8, 7], B=[1, 2, 3])).to_dict()["verdict"]


def test_too_few_problems_are_tested_one_by_one():
    for name, accuracy in (("p", 0.98), ("q", 0.95), ("r", 0.61)):
        store(name, "a", accuracy)
        store(name, "b", 0.6)
    assert re.search(r"Better No evidence Worse [- ]+ b 2 1 0 ", said(tbench.report()))


def test_on_one_problem_its_own_test_decides():
    store("p", "a", 0.95)
    store("p", "b", 0.6)
    verdict = tbench.report().to_dict()["verdict"]
    assert (
        "35.0 points ahead of b (95% interval" in verdict and "sign-flip test" in verdict and "better than b" in verdict
    )


@pytest.mark.parametrize(("accuracy", "words"), [(0.5, "No null problem raised"), (0.9, "leak: a on noise.")])
def test_the_verdict_tells_of_the_null_problems(accuracy, words):
    store("p", "a", 0.9)
    store(ProblemInfo("noise", kind="null"), "a", accuracy)
    assert words in tbench.report().to_dict()["verdict"]


def test_a_failure_is_shown_with_its_kind_and_never_ranked(cli, essays):
    save(
        "broken.py",
        "class Broken:\n    def fit(self, texts, labels): raise ValueError('out of ink')\n    predict = fit\n",
    )
    cli("run -c markov letters broken.py -p essays")
    comparison = tbench.report()
    [problem] = comparison.to_dict()["problems"]
    [(name, reason)] = problem["failed"].items()
    assert reason == "ValueError" and problem["ranks"][name] is None
    assert "| failed |" in comparison.render("markdown")
    assert re.search(f"{name} failed on essays: ValueError", said(comparison))


def test_imported_and_unanswered_are_marked():
    keep(make_result(list("aabb"), ["a", None, "b", None], classifier="llm", seed=4), origin="imported")
    comparison = tbench.report(times=True)
    assert "llm‡" in said(comparison) and "Unanswered samples count as wrong: 2 for llm." in said(comparison)
    assert "imported, for the samples of seed 4" in methods(comparison)
    [classifier] = comparison.to_dict()["classifiers"]
    assert classifier["imported"] and classifier["unanswered"] == 2
    assert comparison.to_dict()["problems"][0]["seconds"] == {"llm": None}


def test_a_caution_qualifies_an_exact_problem():
    store(ProblemInfo("plain", fidelity="exact"), "a", 0.9)
    store(ProblemInfo("odd", fidelity="exact", cautions=("One book is on both sides.",)), "a", 0.9)
    comparison = tbench.report()
    assert "exact§" in said(comparison) and "§ odd: One book is on both sides." in said(comparison)
    text = methods(comparison)
    assert "The texts of plain are the original" in text
    assert "A caution applies to odd: One book" in text


def test_the_methods_give_defaults_tuned_values_and_the_idle_rule():
    info = ClassifierInfo("m", parameters={"order": "1", "drop_capitals": "True", "smoothing": "0.5"})
    chosen = {"chosen": [{"order": 2}, {"order": 3}, {"order": 2}], "tuned_on": "accuracy on inner folds"}
    result = make_result(list("ab"), list("ab"), classifier=info, has_capitals=False, **chosen)
    keep(result, tuning=(("order", ("2", "3")),))
    text = methods(tbench.report())
    assert "drop_capitals=True, smoothing=0.5" in appendix() and "order=1" not in text + appendix()
    assert "order among 2 and 3, by accuracy on inner folds" in text
    assert "order=2 (2 folds) and order=3 (1 fold) on p" in appendix()
    assert "nothing to act on in p" in text


def test_published_figures_stand_beside_ours_in_their_own_metric_and_enter_no_rank():
    figure = PublishedFigure("CNN", "f1:b", 0.99, "Kim 2014", same_protocol=False, difference="More training data")
    keep(make_result(list("aaab"), list("aabb"), problem=ProblemInfo("p", published=(figure,))))
    shown = tbench.report(published=True)
    assert "CNN [1], other protocol F1 of b 99.0 66.7" in said(shown) and "[1] Kim 2014. More training" in said(shown)
    assert shown.to_dict()["classifiers"] == tbench.report().to_dict()["classifiers"]
    assert "CNN" not in said(tbench.report())


def test_suites_have_their_own_means_and_a_table_can_be_transposed():
    for name, suite, accuracy in (("p", "x", 0.9), ("q", "x", 0.7), ("r", "y", 0.6), ("s", "y", 0.4)):
        store(ProblemInfo(name, suite=suite, suite_title=f"the {suite} suite"), "a", accuracy)
        store(ProblemInfo(name, suite=suite), "b", 0.5)
    text = tbench.report(transpose=True).render("markdown")
    assert "| a | **1.25** | **80.0** (1.0) | **50.0** (1.5) | **65.0** |" in text
    assert "| Classifier | p | q | Mean, x | r | s | Mean, y | Mean rank | Mean |" in text


def test_a_title_is_given_or_says_what_is_compared(ten_problems):
    assert tbench.report(scores=ten_problems).to_dict()["title"] == "A, B and C on 10 problems"
    titled = tbench.report(scores=ten_problems, title="Three rivals")
    assert all("Three rivals" in titled.render(name) for name in ("table", "markdown", "json", "latex", "html"))


def test_each_claim_names_its_test():
    store_field("abc")
    text = tbench.report(details=True).render("markdown")
    assert all(name in text for name in ("Friedman", "Iman-Davenport", "Nemenyi", "Wilcoxon", "Holm", "sign-flip"))


def test_the_methods_say_only_what_was_done_and_cite_it(cli, essays):
    cli("run -c markov svm -p essays")
    cli("report --output paper")
    methods = Path("paper/methods.md").read_text()
    assert "sign-flip" in methods and "Friedman" not in methods and "cross-validation" not in methods
    cited = re.findall(r"\[@(\w+)\]", methods)
    assert sorted(cited) == ["joachims1998", "khmelev2001", "korn1998"]
    assert re.findall(r"@\w+\{(\w+),", Path("paper/references.bib").read_text()) == cited


ROWS = Pretext(keep_case=True, wrap=False, whole_works=True, normalise=False)


def store_rows(problem, classifier, accuracy, **fields):
    labels = ["a", "b"] * 50
    predicted = labels[: round(100 * accuracy)] + labels[::-1][round(100 * accuracy) :]
    keep(make_result(labels, predicted, classifier=classifier, problem=problem, pretext=ROWS, **fields))


def store_curve():
    for size in (250, 500, 1000):
        fields = {"setting": Setting(case_size=size), "pretext": Pretext(case_size=size), "fingerprint": str(size)}
        for name, accuracy in (("a", 0.95), ("b", 0.6)):
            store(ProblemInfo("novels", variant=f"{size}-byte cases"), name, accuracy, **fields)


def test_the_first_sentence_gives_the_margin_over_the_runner_up_whatever_the_focus(ten_problems):
    first, second, _ = re.split(r"(?<=\D)\. ", tbench.report(scores=ten_problems, focus="C").to_dict()["verdict"])
    assert first.endswith("1.0 ahead of B on average") and second.startswith("C is 16.5 behind A")


def test_a_curve_is_one_problem_and_its_tests_are_told():
    store_curve()
    comparison = tbench.report()
    assert comparison.to_dict()["verdict"] == (
        "a leads on novels at 3 sample sizes (mean balanced accuracy 95.0%), 35.0 points ahead of b on average. "
        "There is no test across sample sizes, because their scores come from shared texts. "
        "Paired tests for each sample size, at level 0.05, find a better than b in all 3."
    )
    text = methods(comparison)
    assert "20 texts from the corpus novels" in text and "of about 250, 500 or 1,000 bytes" in text
    assert not re.search("settings|works", text)


def test_rows_are_examples_of_data_sets_and_the_methods_are_short():
    for number in range(8):
        problem = ProblemInfo(f"set{number}", suite="s", suite_title="a suite", cautions=(f"Caution {number}. " * 4,))
        for name, accuracy in (("a", 0.9), ("b", 0.8), ("c", 0.7)):
            store_rows(problem, name, accuracy)
    comparison = tbench.report(focus="b", details=True)
    assert len(re.sub(r"A caution.*", "", methods(comparison)).split()) < 250
    paper = re.sub(r"work \d+", "", Path("paper/report.md").read_text())  # The rows have these names.
    assert "8 data sets" in paper and "100 test examples" in paper
    assert not re.findall(r"\b(?:problem|work|case|published)s?\b", paper, re.IGNORECASE)
    [notes] = re.findall(r"parbox\{\\linewidth\}\{(.*)", Path("paper/scores.tex").read_text())
    assert len(notes.split()) < 55 and "appendix" in notes
    for text in (appendix(), said(comparison), " ".join(comparison.to_dict()["notes"])):
        assert all(f"Caution {number}." in text for number in range(8))


def test_every_caption_tells_of_development_data():
    for problem in "pq":
        for name in "ab":
            store(ProblemInfo(problem, variant="dev"), name, 0.9, setting=Setting(dev=True))
    tbench.report(dev=True).save("paper")
    latex = "".join(path.read_text() for path in Path("paper").glob("*.tex"))
    captions = re.findall(r"\\caption\{(.*)", latex)
    assert len(captions) > 8 and all("on development data" in caption for caption in captions)


def test_the_mean_of_a_suite_that_is_partly_run_says_so():
    for problem in (ProblemInfo("novels-en", suite="authors"), ProblemInfo("novels-fr", suite="authors"), "mine"):
        store(problem, "a", 0.9)
        store(problem, "b", 0.8)
    text = tbench.report().render("markdown")
    assert "| authors (2 of 20) |" in text and "| Mean, authors (2 of 20) |" in text and "own problems (" not in text


@pytest.mark.parametrize("name", ["table", "markdown", "latex", "html", "csv"])
def test_a_name_cannot_reverse_the_text_after_it(name):
    store("p\u2067", "a\u202e", 0.9)
    store("p\u2067", "b", 0.8)
    assert not re.search("[\u202e\u2067]", tbench.report().render(name))


def test_every_built_in_is_described():
    built_ins = {each.name for references in registered().values() for each in references if each.built_in}
    assert DESCRIPTIONS.keys() == built_ins


def test_a_description_follows_the_parameters_and_leaves_out_what_is_tuned(cli, essays):
    given = "svm svm:tokens=words,words=50,c=2 markov:order=2,drop_capitals=False cosine-delta:words=9000"
    cli(f"run -c {given} -p essays")
    cli("run -c burrows-delta -p essays --tune words=10,20")
    text = methods(tbench.report(rename={"svm:c=2,tokens=words,words=50": "Words"}))
    assert "svm, a linear SVM on tf-idf character 2- to 5-grams [" in text
    assert "Words, a linear SVM on tf-idf weights of the 50 commonest words, run with c = 2 [" in text
    assert "a Markov chain of order 2 on letters [" in text and "Burrows's Delta with class centroids [" in text
    assert "In each fit, cosine-delta:words=9000 used" in text
    assert "shortest=2, longest=5" in appendix() and "shortest" not in text


def test_a_plugin_is_described_by_its_own_words_and_not_by_its_wrapper(cli, essays):
    imports = "from tbench.classifiers.centred import Centred\nfrom tbench.classifiers.letters import Letters\n"
    save("plain.py", f"{imports}classifier = Centred(Letters())")
    save("told.py", f'"""A centred model of\nletters. It is ours."""\n{imports}classifier = Centred(Letters())')
    cli("run -c plain.py told.py -p essays")
    text = methods(tbench.report())
    assert "plain.py, a model built from Centred and Letters [@khmelev2001]" in text
    assert "told.py, a centred model of letters [@khmelev2001]" in text


def test_a_warning_is_given_once_with_a_count_and_a_run_has_no_empty_column(cli, essays):
    outcome = cli("run -c burrows-delta eders-delta -p essays --case-size 50 60 --seed 0 1")
    assert outcome.err.count("Most cases lack") == 1 and "Likewise in 7 more trials" in outcome.err
    assert "Fidelity" not in outcome.out and "Random" in outcome.out
    notes = " ".join(tbench.report().to_dict()["notes"])
    assert notes.count("Most samples lack") == 1 and "--case-size" not in notes
    assert "Eder warns" in " ".join(
        tbench.report(rename={"eders-delta": "Eder"}, classifiers="eders-delta").to_dict()["notes"]
    )
