"""Follow each page of the manual from top to bottom, in a folder of its own.

A `console` block is run, and must print the lines shown. A block whose first line is a comment with a file's name is
saved under it. Other Python is run. A `sh` block installs or serves something, so only its names are checked.
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from support import ROOT
from support.chat import chat_server
from support.commands import in_new_process
from support.writing import save, write, write_folder

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
WITH_EXAMPLES = [page for page in PAGES if re.search("```(console|python)", page.read_text("utf-8"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def check_session(text):
    for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        program, *arguments = shlex.split(command)
        outcome = in_new_process(*arguments)
        assert (program, outcome.status) == ("tbench", 0), outcome.err
        printed = iter(outcome.out.splitlines())
        for line in shown:
            assert line == "..." or line in printed, f"{command} doesn't print {line!r}, but:\n{outcome.out}"


def check_names(text):
    for program, *arguments in (shlex.split(line, comments=True) for line in text.splitlines()):
        if program == "make":
            assert re.search(rf"^{arguments[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
        elif program in ("tbench", "dask"):
            assert in_new_process(*arguments, "--help", command=[sys.executable, "-m", program]).status == 0


@pytest.fixture
def language_model():
    with chat_server(lambda request: "NUM"):
        yield


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, real_texts, language_model):
    write_folder("essays", split=False)
    write_folder("originals")
    save("letter.txt", write("Ashdown", "letter"))
    for language, text in blocks(page):
        if named := re.match(r"[#%] (\S+\.\w+)\n", text):
            path = save(named[1], text[named.end() :])
            if language == "latex" and shutil.which("pdflatex"):
                subprocess.run(["pdflatex", "-interaction=batchmode", path.name], cwd=path.parent, check=True)
        elif language == "console":
            check_session(text)
        elif language == "python":
            outcome = in_new_process(save("example.py", text), command=[sys.executable])
            assert outcome.status == 0, outcome.err
        elif language == "sh":
            check_names(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)$", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
