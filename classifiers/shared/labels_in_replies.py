"""Find which classes a language model's reply names, regardless of case, punctuation and markup."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import partial

_THINKING = re.compile(r"^.*</think>|<think>.*", re.DOTALL)  # A server may leave out either tag.
_ELEMENT = re.compile(r"<(\w+)[^<>]*>([^<>]*)</\1>")
_NEGATION = re.compile(r" (not|non|\w+n t)( an?| the)? $")
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")


def named_classes(reply: str, classes: Sequence[str]) -> list[str]:
    """Return the classes that a reply names. A model's thinking is no part of its reply.

    A name inside a longer one doesn't count, as `irony` in `non_irony`. Nor does a lone name after "not".
    """
    reply, n_elements = without_thinking(reply), 1
    while n_elements:
        reply, n_elements = _ELEMENT.subn(r" \2 ", reply)
    spell = _loosest_spelling(classes)
    rest, names = spell(reply), {spell(label): label for label in classes}
    if rest in names:
        return [names[rest]]
    found, is_denied = [], False
    for name, label in sorted(names.items(), key=lambda pair: -len(pair[0])):
        # In a sentence, the word "a" is not the class A.
        if name not in rest or (len(label) == 1 and _tokens(label) not in _tokens(reply)):
            continue
        found.append(label)
        is_denied = bool(_NEGATION.search(rest.partition(name)[0] + " "))
        rest = re.sub(f"(?<= ){re.escape(name.strip())}(?= )", "\0", rest)
    return [] if len(found) == 1 and is_denied else found


def without_thinking(reply: str) -> str:
    """Return what a reasoning model says after its thinking, which is nothing if it was cut off before."""
    return _THINKING.sub("", reply)


def _loosest_spelling(classes: Sequence[str]) -> Callable[[str], str]:
    """Return a function that drops case and punctuation, except where classes differ only so, as 1 and -1 do."""
    for spell in (partial(_folded, keep_punctuation=False), partial(_folded, keep_punctuation=True)):
        if len({spell(label).strip() for label in classes} - {""}) == len(classes):
            return spell
    return _tokens


def _folded(text: str, keep_punctuation: bool) -> str:
    return _tokens(text.casefold(), keep_punctuation)


def _tokens(text: str, keep_punctuation: bool = True) -> str:
    """Return the text's words and signs with a space on each side of each, so that `in` finds only whole ones."""

    def spaced(character: str) -> str:
        kind = unicodedata.category(character)[0]
        if kind in "LMN" and not unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
            return character
        return " " if kind == "P" and not keep_punctuation else f" {character} "

    return f" {' '.join(''.join(map(spaced, unicodedata.normalize('NFKC', text))).split())} "
