"""The errors that a user can mend, which are shown without a traceback, and the wording of lists and counts."""

from collections.abc import Iterable, Sequence

from tbench.privacy import hide_known


class TbenchError(Exception):
    """Raised for bad usage or input. The message names the file or argument, the cause and the cure."""

    exit_status = 2

    def __init__(self, message: str) -> None:
        super().__init__(hide_known(message))


class UnavailableError(TbenchError):
    """Raised when something that was asked for, such as a problem's texts, can't be had."""

    exit_status = 1


class NothingToHoldBackError(TbenchError):
    """Raised when a problem has no test split for `--dev` to hold back, or too few works to hold any out."""


def suggest(given: str, choices: Iterable[str]) -> str:
    """Return a sentence that offers the nearest valid choice, or lists the choices if none is near."""
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    if not by_folded:
        return "There are none to choose from."
    if nearest := difflib.get_close_matches(given.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"The choices are: {first_few(list(by_folded.values()), 40)}."


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Join one or more names as a sentence would: "a, b and c"."""
    *others, last = names
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def first_few(names: Sequence[str], most: int = 5) -> str:
    """Return the first few names, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(number: int, noun: str) -> str:
    """Return the number with its noun, such as "1 class" or "1,200 classes"."""
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"
