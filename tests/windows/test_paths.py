"""Paths with drives. These tests run on any system, with Windows's rules in place of its own."""

import ntpath
import os
import re
import subprocess
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import pytest

from support import ROOT
from tbench import paths
from tbench.privacy import hide


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(path=ntpath, sep="\\"))
    monkeypatch.setenv("USERPROFILE", r"C:\Users\ada")


@pytest.mark.parametrize(
    ("path", "folder", "stored"),
    [
        (r"C:\Users\ada\texts", r"c:\users\ada\results", "../texts"),
        (r"C:\Users\ada\texts", r"D:\results", "<home>/texts"),
        (r"C:\Users\ada", r"\\server\share\results", "<home>/."),
        (r"C:\Users\adam\texts", r"D:\results", "C:/Users/adam/texts"),
        (r"D:\texts", r"C:\Users\ada\results", "D:/texts"),
        (r"\\server\share\texts", r"D:\results", "//server/share/texts"),
    ],
)
def test_a_path_on_any_drive_is_stored_and_found_again(windows, path, folder, stored):
    assert paths.stored_path(path, folder) == stored
    assert paths.found_path(stored, folder).lower() == path.lower()


@pytest.mark.parametrize(
    ("typed", "folder", "stored"),
    [
        (r"C:\Users\ada\lists\a b.txt", r"C:\Users\ada\results", r"<here>/..\lists\a b.txt"),
        ("C:/Users/ada/words.txt", r"C:\Users\ada\results", "<here>/../words.txt"),
        (r"['C:\\Users\\ada\\a.txt', 'C:\\b.txt']", r"C:\Users\ada", r"['<here>\\a.txt', '<here>/../..\\b.txt']"),
        (r"R C:\Users\ada\a.R --in=D:\b.txt", r"D:\results", r"R <home>\a.R --in=<here>/..\b.txt"),
        (r"\\server\ada\words.txt", r"\\server\ada\results", r"<here>/..\words.txt"),
        (r"C:\Program Files\R\Rscript.exe a.R", r"C:\results", r"C:\Program Files\R\Rscript.exe a.R"),
        (r"http://host/v1 \\w+\\b", r"C:\results", r"http://host/v1 \\w+\\b"),
    ],
)
def test_a_parameter_is_stored_without_the_users_folders_and_restored_as_typed(windows, typed, folder, stored):
    assert paths.paths_relative_to(typed, PureWindowsPath(folder)) == stored
    assert paths.paths_found_in(stored, PureWindowsPath(folder)) == typed


@pytest.mark.skipif(os.name == "nt", reason="it needs another kind of system")
def test_a_parameter_from_windows_finds_its_file_on_another_system():
    found = paths.paths_found_in(r"<here>/..\lists\words.txt", PurePosixPath("/study/results"))
    assert found == "/study/lists/words.txt"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"svm:word_list=C:\Users\Ada L\words.txt", "svm:word_list=words.txt"),
        (r"svm:word_list=\\files.example\ada\lists\words.txt", "svm:word_list=words.txt"),
        (r"Mine(path='\\\\files\\ada\\words.txt')", "Mine(path='words.txt')"),
        (r"['C:\\ada\\a\\words.txt', 'C:\\ada\\b\\words.txt']", "['a/words.txt', 'b/words.txt']"),
        (r"token_pattern='\\b\\w\\w+\\b'", r"token_pattern='\\b\\w\\w+\\b'"),
    ],
)
def test_a_report_shows_no_drive_and_no_server(text, shown):
    assert paths.short_path(text) == shown


def test_the_variables_that_windows_sets_are_no_secrets(monkeypatch):
    monkeypatch.setenv("HOMEPATH", r"\Users\ada")
    monkeypatch.setenv("COMPUTERNAME", "STYLOMETRY")
    assert hide(r"C:\Users\ada\STYLOMETRY.txt") == r"C:\Users\ada\STYLOMETRY.txt"


def test_no_code_makes_the_calls_that_fail_on_windows():
    """`relpath` raises an error across drives, and `tempfile` hangs in a folder that can't be written."""
    files = [path for folder in ("tbench", "classifiers") for path in (ROOT / folder).rglob("*.py")]
    calls = re.compile(r"\.relpath\b|tempfile\.\w+\(.*\bdir=")
    assert [path.name for path in files if calls.search(path.read_text("utf-8"))] == ["paths.py"]


@pytest.mark.skipif(os.name == "nt" or not (ROOT / ".git").exists(), reason="it needs git, and a checkout")
def test_a_checkout_with_windows_line_ends_has_the_same_bytes():
    def checked_out(autocrlf):
        folder = Path(autocrlf).absolute()
        command = ["git", "-c", f"core.autocrlf={autocrlf}", "checkout-index", "--all", f"--prefix={folder}/"]
        subprocess.run(command, cwd=ROOT, check=True)
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    on_windows, elsewhere = checked_out("true"), checked_out("false")
    assert [name for name in elsewhere if on_windows[name] != elsewhere[name]] == []
    assert b"\r\n" in on_windows[Path("tests/formats/2/readings/passages.csv")]
