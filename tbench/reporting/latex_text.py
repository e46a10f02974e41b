"""Escape text for LaTeX, and estimate its width, in digits.

All text stays text, apart from the names that the user gave as LaTeX with `--rename-latex`.
"""

import math
import re
import unicodedata
from functools import cached_property, lru_cache
from itertools import groupby

from anyascii import anyascii
from msgspec import Struct

from tbench.terminal import one_line

# XeLaTeX and LuaLaTeX get the first argument. pdfLaTeX would stop at it, so gets its transliteration.
UNICODE_MACRO = r"\providecommand{\tbenchunicode}[2]{\ifdefined\Umathchar#1\else#2\fi}"

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"$^\S$",
    "±": r"$\pm$",
    "−": "$-$",
    "·": r"$\cdot$",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "[": "{[}",  # At the start of a row, these two would be read as part of the \\ before them.
    "*": "{*}",
}
# Each of these letters has a command in mathematics: its name, in this case.
_GREEK = {
    **dict.fromkeys("αβγδεζηθικλμνξπρστυφχψω", str.lower),
    **dict.fromkeys("ΓΔΘΛΞΠΣΥΦΨΩ", str.capitalize),
}
# pdfLaTeX sets these characters as they are, without packages.
_NATIVE = frozenset(
    "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĀāĂăĆćČčĎďĒēĖėĚěĞğĪīİıŁłŃńŇňŌōŐőŒœŘřŚśŞşŠšŢţŤťŪūŮůŰű"
    "ŹźŻżŽžȘșȚț–—‘’“”…"
)
# The widths of characters in Computer Modern, rounded up.
_WIDTHS = {
    **dict.fromkeys("iljf.,:;'!|[]·", 0.6),
    **dict.fromkeys("trsI -()", 0.8),
    **dict.fromkeys("0123456789acegoz/†‡§↑↓", 1.0),
    **dict.fromkeys("bdhknpquvxyJS_", 1.12),
    **dict.fromkeys("mMW%#—…", 2.0),
}
_DEFAULT_WIDTH = 1.56
_MAX_UNBROKEN_CHARACTERS = 10
_RAGGED = 1.25  # Wrapped lines are not full.


class Typesetter(Struct, frozen=True, dict=True):
    """Escapes, measures and breaks text. The `latex_names` are written as they are, and are never broken."""

    latex_names: frozenset[str] = frozenset()

    def escape(self, text: str, breakable: bool = False) -> str:
        """Return the text as LaTeX. If it is `breakable`, a line may end inside a long word."""
        return "".join(f"{{{run}}}" if is_name else escape_latex(run, breakable) for is_name, run in self._runs(text))

    def prose(self, text: str) -> str:
        """Return running text as LaTeX. A line may end inside a word only if the word is too long for any line."""
        parts = []
        for is_name, run in self._runs(text):
            if is_name:
                parts.append(f"{{{run}}}")
                continue
            pieces = re.split(r"(\S{24,})", run)  # The long words are at the odd indices.
            escaped = "".join(escape_latex(piece, breakable=index % 2 == 1) for index, piece in enumerate(pieces))
            # A mark that begins a note stays on the line of its first word.
            parts.append(re.sub(r"(?<=\. )(\$\^\\\w+\$) ", r"\1~", with_minus_signs(escaped)))
        return "".join(parts)

    def width(self, text: str) -> float:
        """Estimate the width of the text as pdfLaTeX sets it."""
        if not self.latex_names:
            return _text_width(text)
        return sum(_text_width(_stand_in(run) if is_name else run) for is_name, run in self._runs(text))

    def unbreakable_width(self, text: str) -> float:
        """Estimate the width of the text's widest part in which no line may end, even if it is `breakable`."""
        return max((self.width(word[: _MAX_UNBROKEN_CHARACTERS + 1]) for word in text.split()), default=0)

    def line_count(self, text: str, max_width: float) -> int:
        """Estimate the number of lines that the text takes when TeX wraps it."""
        width = self.width(text)
        return 1 if width <= max_width else math.ceil(_RAGGED * width / max_width)

    def wrap(self, text: str, max_width: float) -> list[str]:
        """Break text into lines at spaces, or after a hyphen, colon or comma. A wider word widens all the lines.

        A last character, as in "Holm p", never stands alone.
        """
        words = [""]
        for is_name, run in self._runs(text):
            first, *others = [run] if is_name else re.split(r"(?<= )(?=\S.)|(?<=\w[-:,])(?=\w\w)", run)
            words += [""] if words[-1].endswith(" ") else []
            words[-1:] = [words[-1] + first, *others]
        max_width = max(max_width, *(self.width(word.strip()) for word in words))
        lines = words[:1]
        for word in words[1:]:
            if self.width((lines[-1] + word).strip()) <= max_width:
                lines[-1] += word
            else:
                lines.append(word)
        return [line.strip() for line in lines]

    def _runs(self, text: str) -> list[tuple[bool, str]]:
        """Split the text into runs, and say of each whether it is one of the names."""
        if not self._names:
            return [(False, text)]
        return [(index % 2 == 1, run) for index, run in enumerate(self._names.split(text)) if run]

    @cached_property
    def _names(self) -> re.Pattern[str] | None:
        names = sorted(self.latex_names, key=len, reverse=True)
        return re.compile(f"({'|'.join(map(re.escape, names))})") if names else None


def with_minus_signs(latex: str) -> str:
    """Set the hyphen before each negative number as a minus sign."""
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", latex)


def without_markup(latex: str) -> str:
    r"""Return about what LaTeX prints: "BERTbase" for `\textsc{BERT}$_{base}$`. A command alone prints its name."""
    text = re.sub(r"\\[a-zA-Z]+\s*(?=\{[^}])|(?<!\\)[{}$_^]", "", latex)
    return re.sub(r"\\(.)", r"\1", re.sub(r"~|\\[ ,;]", " ", text))


@lru_cache
def as_mathtext(latex: str) -> str:
    """Return a name for a figure. Whatever mathematics matplotlib can set is kept, and other markup is dropped."""
    from matplotlib.mathtext import MathTextParser

    for command, sign in (("textsubscript", "_"), ("textsuperscript", "^")):
        latex = re.sub(rf"\\{command}\{{([^{{}}$]*)\}}", rf"${sign}{{\\mathrm{{\1}}}}$", latex)
    pieces = re.split(r"((?<!\\)\$[^$]+\$)", latex)  # The mathematics is at the odd indices.
    if len(pieces) == 1:
        return without_markup(latex)
    pieces[::2] = [without_markup(piece).replace("$", r"\$") for piece in pieces[::2]]
    try:
        MathTextParser("path").parse("".join(pieces))
    except ValueError:
        return without_markup(latex)
    return "".join(pieces)


def _stand_in(latex: str) -> str:
    """Return text that is no narrower than the LaTeX, whose letters may be bold or small capitals."""
    printed = without_markup(latex)
    return printed + "0" * (len(printed) // 4)


@lru_cache(maxsize=2**14)
def escape_latex(text: str, breakable: bool = False) -> str:
    """Return any text on one line, as LaTeX that compiles without packages, given `UNICODE_MACRO`.

    If the text is `breakable`, a line may end inside a long name.
    """
    parts = []
    for is_foreign, run in _split_foreign(text):
        if is_foreign:
            parts.append(rf"\tbenchunicode{{{run}}}{{{_escape_native(anyascii(run), breakable)}}}")
        else:
            parts.append(_escape_native(run, breakable))
    return "".join(parts)


@lru_cache(maxsize=2**14)
def _text_width(text: str) -> float:
    printed = "".join(anyascii(run) if is_foreign else run for is_foreign, run in _split_foreign(text))
    return sum(_WIDTHS.get(character, _DEFAULT_WIDTH) for character in printed)


def _split_foreign(text: str) -> list[tuple[bool, str]]:
    """Split the text into runs of characters, and say of each whether it is foreign: one that pdfLaTeX can't set.

    A Greek letter alone, as in a method's name, is set as mathematics. A Greek word is foreign.
    """
    line = one_line(f"|{text}|")[1:-1]  # The bars keep a space at either end from being stripped.
    groups = groupby(unicodedata.normalize("NFC", line), _is_native)
    runs = [(is_native, "".join(characters)) for is_native, characters in groups]
    return [(not is_native and run not in _GREEK, run) for is_native, run in runs]


def _is_native(character: str) -> bool:
    return character.isascii() or character in _NATIVE or character in _ESCAPES


def _escape_native(text: str, breakable: bool) -> str:
    pieces = []
    unbroken = 0
    for character in text:
        pieces.append(_greek_command(character) if character in _GREEK else _ESCAPES.get(character, character))
        unbroken = 0 if character == " " else unbroken + 1
        if breakable and unbroken and (character in ",:=/_" or unbroken > _MAX_UNBROKEN_CHARACTERS):
            pieces.append(r"\penalty9000{}" if character.isalnum() else r"\allowbreak{}")
    return re.sub("-(?=-)", "-{}", "".join(pieces))  # TeX would set two hyphens as a dash.


def _greek_command(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].replace("LAMDA", "LAMBDA")
    return f"$\\{_GREEK[letter](name)}$"
