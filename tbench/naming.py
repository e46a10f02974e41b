"""The marks that tbench prints after names, how it reads such a name back, and which spellings are one name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

UNTUNED = " (untuned)"
"""A mark that is never printed. It asks for a classifier's untuned results, and not for its tuned ones as well."""

_CLASSIFIER_MARKS = re.compile(r"(.*?[^=])((?:[†‡]| \(dummy\)| \(imported\))*)", re.DOTALL)
_TUNING_MARK = re.compile(r" \((?:untuned|tuned over (\w+(?: and \w+)*))\)\Z")
# East Asian keyboards can type each ASCII character in a full-width form.
_FROM_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_WHOLE_NUMBER = re.compile(r"\+?(?P<digits>-?\d+)(\.0*)?")
_PROBLEM_MARKS = re.compile(r"(?: \(null\))?§?\Z")


class ClassifierName(NamedTuple):
    """A classifier's name as a user gave it, which may be as tbench printed it.

    Attributes:
        name: The name without the marks of a dummy, or of a shipped or imported result.
        plain: The name without the mark of its tuning either.
        tuned_over: The tuned parameters, or None if the name doesn't say whether any is tuned.
    """

    name: str
    plain: str
    tuned_over: tuple[str, ...] | None
    is_imported: bool


def tuning_mark(tuning: Iterable[tuple[str, object]]) -> str:
    """Return what follows a classifier's name if these parameters are tuned, as in "svm (tuned over c)"."""
    keys = " and ".join(key for key, _ in tuning)
    return f" (tuned over {keys})" if keys else ""


def parse_classifier_name(given: str) -> ClassifierName:
    """Split the marks from a classifier's name."""
    name, marks = match.groups() if (match := _CLASSIFIER_MARKS.fullmatch(given)) else (given, "")
    is_imported = "‡" in marks or "imported" in marks
    if tuning := _TUNING_MARK.search(name):
        keys = tuple(tuning[1].split(" and ")) if tuning[1] else ()
        return ClassifierName(name, name[: tuning.start()], keys, is_imported)
    return ClassifierName(name, name, () if "†" in marks else None, is_imported)  # No shipped result is tuned.


def is_dev_name(name: str) -> bool:
    """Return whether a problem's name, in a table of scores that a report wrote, has the mark of `--dev`."""
    return bool(re.search(r" \[(.*, )?dev(, .*)?\]\Z", name))


def without_problem_marks(given: str) -> str:
    """Return a problem's name without the marks of a null problem and of a caution. Its setting's marks stay."""
    return _PROBLEM_MARKS.sub("", given)


def distinguishing_facts(names: Sequence[str], facts: Sequence[Sequence[str]]) -> list[list[str]]:
    """For each name, return those of its facts that are needed to tell it from the others of that name.

    Each name has the same kinds of facts, which are tried in order. Names that no fact tells apart are numbered.
    """
    needed: list[list[str]] = [[] for _ in names]

    def ambiguous_groups() -> list[list[int]]:
        groups: dict[tuple[str, ...], list[int]] = {}
        for index, name in enumerate(names):
            groups.setdefault((name, *needed[index]), []).append(index)
        return [group for group in groups.values() if len(group) > 1]

    for column in zip(*facts, strict=True):
        for group in ambiguous_groups():
            if len({column[index] for index in group}) > 1:
                for index in group:
                    if column[index]:
                        needed[index].append(column[index])
    for group in ambiguous_groups():
        for number, index in enumerate(group, 1):
            needed[index].append(str(number))
    return needed


def in_nfc(name: str) -> str:
    """Return a name in Unicode's composed form, in which an accented letter has one spelling."""
    return unicodedata.normalize("NFC", name)


def plain_spelling(name: str) -> str:
    """Return what the spellings of a class or domain share, without capitals, extra spaces, a last stop or `.0`.

    Every other sign and digit counts, so `C` and `C++`, `1` and `01`, and `1.1` and `1.10` stay apart.
    """
    spelling = " ".join(in_nfc(name).translate(_FROM_FULL_WIDTH).lower().split())
    if number := _WHOLE_NUMBER.fullmatch(spelling):
        return number["digits"]
    return re.sub(r"(?<=\w) ?[.,;]$", "", spelling)
