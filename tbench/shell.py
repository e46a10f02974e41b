"""Quote the commands that tbench prints, so that they can be pasted into the user's shell.

On Windows nearly every word has a spelling that cmd.exe and PowerShell both take. The few that have none, such as those
with a dollar sign, are quoted for whichever of the two started tbench.
"""

import os
import re
import shlex
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

IS_WINDOWS = os.name == "nt"

# PowerShell would read a comma as a list, 1kb as a number, and -a.b as two words.
_PLAIN = re.compile(r"--?[\w-]*|\d+|(?![-\d])[\w./\\:=+-]+")
_NEEDS_ONE_SHELL = re.compile(r"""[$`%"“”„]|\\\Z""")


def join(words: Iterable[str]) -> str:
    """Return the command line that has these words."""
    return " ".join(map(quote, words))


def quote(given: str | Path) -> str:
    """Return a word in the form in which the shell passes it on unchanged."""
    word = str(given)
    if not IS_WINDOWS:
        return '"\'"' if word == "'" else shlex.quote(word)
    if _PLAIN.fullmatch(word):
        return word
    if not _NEEDS_ONE_SHELL.search(word):
        return f'"{word}"'
    shell = _windows_shell()
    if shell == "cmd.exe":  # It would expand %NAME% even within quotes.
        return "^%".join(piece and _for_c_runtime(piece) for piece in word.split("%"))
    if shell == "powershell.exe":  # Unlike the later pwsh.exe, it passes a quotation mark on without an escape.
        word = re.sub(r'(\\*)"', r'\1\1\\"', word)
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def control_character(character: str) -> str:
    """Return the spelling of a character that can't be typed. Of Windows's shells, only PowerShell has one."""
    return f'"$([char]{ord(character)})"' if IS_WINDOWS else f"$'\\x{ord(character):02x}'"


def variable_in_quotes(name: str) -> str:
    """Return the text that stands for an environment variable's value inside a word that `quote` has quoted."""
    # PowerShell leaves %NAME% alone, and click, which parses tbench's arguments, then expands it.
    return f"%{name}%" if IS_WINDOWS else f"'\"${name}\"'"


def _for_c_runtime(text: str) -> str:
    """Quote a text for the program's own parser. Doubled quotation marks keep all of it quoted for cmd.exe too."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""') + '"'


@cache
def _windows_shell() -> str:
    """Return the name of the nearest shell above this process, or else that of Windows's default one."""
    import psutil

    with suppress(psutil.Error):
        for parent in psutil.Process().parents():
            if (name := str(parent.name()).lower()) in ("cmd.exe", "powershell.exe", "pwsh.exe"):
                return name
    return "powershell.exe"
