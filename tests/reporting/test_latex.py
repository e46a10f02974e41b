import re
import shutil
import subprocess
from pathlib import Path

import pytest

import tbench
from support.results import store, store_field
from support.writing import save
from tbench.model import ClassifierInfo, ProblemInfo

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("pdflatex", "bibtex", "pdftotext"))), reason="needs pdflatex, bibtex and pdftotext"
)


def typeset(body, options="", preamble="", style=None):
    """The text of the PDF, and TeX's log."""
    references = rf"\bibliographystyle{{{style}}}\bibliography{{references}}" if style else ""
    save(
        "paper/paper.tex",
        rf"\documentclass[{options}]{{article}}\usepackage{{booktabs,graphicx}}{preamble}"
        f"\\begin{{document}}\n{body}\n{references}\\end{{document}}",
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper"]
    for command in (latex, *([["bibtex", "paper"], latex, latex] if style else []), ["pdftotext", "paper.pdf"]):
        done = subprocess.run(command, cwd="paper", capture_output=True, text=True)
        assert not done.returncode, done.stdout + Path("paper/paper.log").read_text("latin-1")[-2000:]
    return " ".join(Path("paper/paper.txt").read_text().split()), Path("paper/paper.log").read_text("latin-1")


def inputs(*parts):
    return "".join(rf"\input{{{part}}}" for part in parts)


def test_names_stay_text():
    store_field(["a_b&50%", "<b>x</b>", r"\input{x}", "#1$~^", "[é]β", "Толстой ą"], problems=2)
    tbench.report().save("paper")
    text, log = typeset(inputs("summary", "scores", "tests", "problems", "figures", "methods"), "twocolumn")
    # TeX's default font draws an underscore as a rule.
    assert all(name in text.replace("_", " ") for name in ("a b&50%", "<b>x</b>", r"\input{x}", "#1$", "Tolstoy a"))
    assert "Overfull" not in log


def test_only_a_name_that_is_asked_for_is_latex():
    store_field(["a", "b", "c$_{d}$"], problems=2)
    names = {"a": r"\textsc{Bert}$_{\alpha}$ large", "problem 0": r"\emph{Tales}"}
    tbench.report(rename_latex=names, rename={"b": r"\emph{b}"}).save("paper")
    text, log = typeset(inputs("summary", "scores", "tests", "problems", "figures", "methods", "appendix"), "twocolumn")
    assert "α" in text and "Tales" in text and r"\emph{b}" in text and "c$" in text and "Overfull" not in log
    assert "textsc" not in text and "alpha" not in text and "{Tales}" not in text


def test_two_reports_share_a_paper():
    store_field(["alder", "birch", "cedar", "damson"], problems=1)
    for prefix, names in (("one", ["alder", "birch"]), ("two", ["cedar", "damson"])):
        tbench.report(names, label_prefix=prefix).save(f"paper/{prefix}")
    body = inputs("one/summary", "one/figures", "two/summary", "two/figures")
    text, _ = typeset(body)
    labels = re.findall(r"\\newlabel\{(.+?)\}", Path("paper/paper.aux").read_text())
    assert len(set(labels)) == len(labels) and {"tab:one-summary", "fig:two-intervals"} <= set(labels)
    assert text.count("birch") == text.count("damson") > 1  # In the summary, and in the figures.


@pytest.mark.parametrize(("classifiers", "problems", "first_heading"), [(8, 12, "Problem"), (16, 3, "Classifier")])
def test_headings_are_wrapped_or_transposed_and_not_rotated(classifiers, problems, first_heading):
    header = ["problem", *(f"boosted-forest-{number}" for number in range(classifiers))]
    rows = [[f"p{row}", *(f"{50 + row + column}.5" for column in range(classifiers))] for row in range(problems)]
    tbench.report(scores=save("scores.csv", "\n".join(map(",".join, [header, *rows])))).save("paper")
    latex = Path("paper/scores.tex").read_text()
    assert "rotatebox" not in latex and f"\\toprule\n{first_heading} & " in latex
    assert "Overfull" not in typeset(inputs("scores"), "12pt")[1]
    text, log = typeset(inputs("scores"), "twocolumn")
    assert "Overfull" not in log and "Continued" not in text


def test_any_letter_can_be_set():
    letters = [chr(code) for code in (*range(0x20, 0x530), *range(0x1E00, 0x2200), 0x4E2D, 0x1F600)]
    store(ProblemInfo("p", cautions=(" ".join([*letters, "Finis"]),)), "a", 0.9)
    text, log = typeset(tbench.report().render("latex"))
    assert "Finis" in text and "Missing character" not in log


@pytest.mark.parametrize("transpose", [False, True])
def test_a_large_table_fits_unscaled_and_loses_nothing(transpose):
    names = [f"classifier-{number}" for number in range(18)] + ["pipeline:" + "a_long_parameter=1," * 4]
    cells = [[1000 + 20 * row + column for column in range(len(names))] for row in range(60)]
    lines = [f"problem number {row}\t" + "\t".join(map(str, scores)) for row, scores in enumerate(cells)]
    scores = save("scores.tsv", "\n".join(["\t".join(["problem", *names]), *lines]))
    latex = tbench.report(scores=scores, focus=names[0], transpose=transpose).render("latex")
    assert "resizebox" not in latex and "scalebox" not in latex
    for options in ("", "twocolumn,12pt"):
        text, log = typeset(latex, options)
        assert "Overfull" not in log and "too large" not in log
        assert {score for row in cells for score in row} <= set(map(int, re.findall(r"\d{4}", text)))


@pytest.mark.parametrize(
    ("preamble", "style", "cited"),
    [
        ("", "plain", r"tests \[\d+\]"),
        (r"\usepackage[numbers]{natbib}", "plainnat", r"tests \[\d+\]"),
        (r"\usepackage[round]{natbib}", "plainnat", r"\(Ash, n\.d\.\).*tests \(Wilcoxon, 1945\)"),
    ],
)
def test_citations_suit_each_style(preamble, style, cited):
    for problem in (ProblemInfo("p"), ProblemInfo("q")):
        store(problem, ClassifierInfo("a", citation="@misc{ash,\n author = {Ash, A.}, title = {Undated},\n}"), 0.9)
        store(problem, "b", 0.8)
    tbench.report().save("paper")
    text, log = typeset(inputs("methods"), "", preamble, style)
    assert re.search(cited, text) and "undefined" not in log


def test_many_classifiers_never_squeeze_a_column_of_words_below_its_longest_word():
    for name, metric in (("NAMESAKE", "balanced-accuracy"), ("TROLLOPE", "macro-f1")):
        for number in range(17):
            store(ProblemInfo(name, metric=metric, fidelity="stand-in"), f"method{number}", 0.5 + number / 100)
    text, log = typeset(tbench.report().render("latex"), "twocolumn")
    assert "NAMESAKE" in text and "Overfull" not in log
