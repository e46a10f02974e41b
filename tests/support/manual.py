"""Follow a page of the manual from top to bottom, in the current folder.

A `console` block is run, and must print the lines shown. A block whose first line is a comment with a file's name is
saved under it. Other Python is run. A `sh` block installs or serves something, so only its names are checked.
"""

import re
import shlex
import shutil
import subprocess
import sys

from support import ROOT
from support.commands import TBENCH, in_new_process
from support.writing import save

TUTORIALS = sorted(ROOT.glob("docs/tutorial-*.md"))


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def check_session(text, tbench):
    for step in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        program, *arguments = shlex.split(command)
        outcome = in_new_process(*arguments, command=tbench)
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


def follow(page, tbench=TBENCH):
    for language, text in blocks(page):
        if named := re.match(r"[#%] (\S+\.\w+)\n", text):
            path = save(named[1], text[named.end() :])
            if language == "latex" and shutil.which("pdflatex"):
                subprocess.run(["pdflatex", "-interaction=batchmode", path.name], cwd=path.parent, check=True)
        elif language == "console":
            check_session(text, tbench)
        elif language == "python":
            outcome = in_new_process(save("example.py", text), command=[sys.executable])
            assert outcome.status == 0, outcome.err
        elif language == "sh":
            check_names(text)
