"""Make the manual's pictures, by following the tutorials and drawing what they write. It needs pdfLaTeX and Poppler."""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

DOCS = Path(__file__).parent.parent / "docs"
README_COMMAND = (
    "tbench report --baselines --suite tbench96 authors nlp --output paper "
    "-c ensemble svm-centred svm naive-bayes cosine-delta markov"
)
# For each page, its pictures and the files that they show.
PICTURES = {
    "README.md": {"readme-table": "paper/summary.tex", "readme-figure": "paper/critical-difference.pdf"},
    "tutorial-nlp.md": {"nlp-table": "paper/summary.tex", "nlp-confusions": "paper/confusion-questions.pdf"},
    "tutorial-stylometry.md": {"novels-table": "paper/summary.tex", "novels-curve": "curve/curve-case-words.pdf"},
}
_TABLE_PAGE = r"""\documentclass{article}\usepackage{booktabs}\pagestyle{empty}
\begin{document}\input{%s}\end{document}"""
_DOTS_PER_INCH = 130


def call(*command: str, folder: Path) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def follow(page: str, folder: Path) -> None:
    """Save the files that a page shows, and run its commands. The README's pictures need only one command."""
    commands = [README_COMMAND]
    if page != "README.md":
        text = (DOCS / page).read_text("utf-8")
        for name, content in re.findall(r"^```python\n# (\S+)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
            (folder / name).write_text(content, "utf-8")
        commands = re.findall(r"^\$ (tbench .*)$", text, re.MULTILINE)
    for command in commands:
        call(sys.executable, "-m", *shlex.split(command), folder=folder)


def draw(source: Path, picture: Path) -> None:
    """Save a LaTeX table or a PDF figure as a small PNG with an even margin."""
    folder = source.parent
    if source.suffix == ".tex":
        (folder / "table.tex").write_text(_TABLE_PAGE % source.stem)
        call("pdflatex", "-interaction=nonstopmode", "table.tex", folder=folder)
        source = folder / "table.pdf"
    call("pdftoppm", "-png", "-singlefile", "-r", str(_DOTS_PER_INCH), source.name, "picture", folder=folder)
    image = Image.open(folder / "picture.png").convert("RGB")
    inked = image.crop(ImageOps.invert(image).getbbox())
    ImageOps.expand(inked, 12, "white").quantize(128, Image.Quantize.MAXCOVERAGE).save(picture, optimize=True)


if __name__ == "__main__":
    for page in sys.argv[1:] or PICTURES:
        with tempfile.TemporaryDirectory() as scratch:
            follow(page, Path(scratch))
            for name, source in PICTURES[page].items():
                draw(Path(scratch, source), DOCS / "pictures" / f"{name}.png")
