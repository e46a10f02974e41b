"""The commands that tbench prints on Windows. `test_jobs.py` pastes some into cmd.exe."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from support import ROOT
from support.plugins import plugin
from support.writing import save, write_folder
from tbench import shell

AWKWARD = [
    "a b",
    "a=1,b=2",
    "FEDS [dev]",
    "it's",
    "R&D|x",
    "@a",
    "1kb",
    "-a.b",
    "$(x)",
    "5%",
    "`",
    'a"b',
    "“a’",
    "a b\\",
]


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", True)
    return lambda name: monkeypatch.setattr(shell, "_windows_shell", lambda: name)


@pytest.mark.parametrize("name", ["cmd.exe", "powershell.exe", "pwsh.exe"])
def test_ordinary_words_have_one_spelling_for_every_shell(windows, name):
    windows(name)
    words = ["-c", "markov:order=2,smoothing=1", "-p", r"C:\texts", "Ada's & mine", "--seed", "1"]
    assert shell.join(words) == r"""-c "markov:order=2,smoothing=1" -p C:\texts "Ada's & mine" --seed 1"""


@pytest.mark.parametrize(
    ("name", "spelt"),
    [
        ("cmd.exe", '"$(it\'s)" ^%"OS"^% """" "a b\\\\"'),
        ("powershell.exe", r"""'$(it''s)' '%OS%' '\"' 'a b\'"""),
        ("pwsh.exe", r"""'$(it''s)' '%OS%' '"' 'a b\'"""),
    ],
)
def test_other_words_are_quoted_for_the_shell_in_use(windows, name, spelt):
    windows(name)
    assert shell.join(["$(it's)", "%OS%", '"', "a b\\"]) == spelt


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
def test_powershell_passes_every_word_on_unchanged(windows):
    windows("pwsh.exe")
    echo = save("echo.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    words = shell.join([sys.executable, str(echo), *AWKWARD]) + " " + shell.control_character("\x1f")
    script = save("paste.ps1", f"& {words}")
    printed = subprocess.run(["pwsh", "-NoProfile", "-File", script], capture_output=True, check=True).stdout
    assert json.loads(printed) == [*AWKWARD, "\x1f"]


def test_the_command_that_renews_a_result_is_quoted_for_windows(cli, windows):
    write_folder("my texts", words=150)
    assert cli("run -p 'my texts' -c", plugin("my own.py")).status == 0
    plugin("my own.py", fit="self.shift = 1")
    assert 'tbench run -c "my own.py" -p "my texts"' in cli("report").err


def test_nothing_quotes_a_command_for_unix_alone():
    files = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tbench/**/*.py")]
    files += ROOT.glob("classifiers/**/*.py")
    for_unix = re.compile(r"shlex\.(quote|join)|pip install '")
    assert [path.name for path in files if for_unix.search(path.read_text("utf-8"))] == ["shell.py"]
