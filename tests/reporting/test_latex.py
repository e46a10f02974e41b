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
