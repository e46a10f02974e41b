"""Find words that reveal the class of a work: a publisher's notice, the name of the class, a heading, a signature."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tbench.audit.corpus import WORD, Corpus, Finding, Grouping, Integers, by_class, by_class_within_splits, by_split
from tbench.errors import first_few

_PUBLISHERS_PHRASES = (
    "project gutenberg",
    "all rights reserved",
    "transcriber's note",
    "distributed proofread",
    "this ebook",
    "this etext",
    "this e-text",
    "creative commons",
    "digitized by",
    "downloaded from http",
    "copyright ©",
    "copyright (c)",
    "non-commercial use",
    "isbn ",
)

# A name is typical of its class if this share of the class's works hold it, and so many times the others' share.
_NAME_SHARE, _NAME_RATIO = 0.5, 2.5

# An opening or an ending has up to four words. It is reported if most works of a group have it, and few others.
_EDGE_WORDS = 4
_MIN_WORKS, _MIN_OWN_SHARE, _MAX_OTHER_SHARE = 3, 0.6, 0.1
# The first words of a sentence are its content: most questions about a place begin with "where".
_MIN_OWN_SHARE_OF_SENTENCES = 0.98
_MAX_CHANCE = 1e-5

_Phrase = tuple[int, ...]


def publishers_boilerplate(corpus: Corpus) -> Iterator[Finding]:
    """Report the works that hold a phrase from a licence or a publisher's notice. A work is reported once."""
    by_phrase: dict[str, list[int]] = {}
    for index, work in enumerate(corpus.works):
        text = work.text.lower()
        if phrase := next((phrase for phrase in _PUBLISHERS_PHRASES if phrase in text), None):
            by_phrase.setdefault(phrase.strip(), []).append(index)
    for phrase, works in by_phrase.items():
        names = corpus.names(works)
        yield Finding("boilerplate", names, f'A publisher\'s words, "{phrase}", are in {first_few(names)}.')


def class_names(corpus: Corpus) -> Iterator[Finding]:
    """Report a class's name if most of its works hold it, or if it has a capital there and no other class has it."""
    surnames = {label: name for label in sorted(corpus.class_sizes) if (name := _surname(label)) in corpus.vocabulary}
    is_surname = np.zeros(len(corpus.vocabulary), bool)
    is_surname[[corpus.vocabulary[name] for name in surnames.values()]] = True
    by_word: dict[int, list[int]] = {}
    for index, words in enumerate(corpus.words):
        for word in set(words[is_surname[words]].tolist()):
            by_word.setdefault(word, []).append(index)

    classes = by_class(corpus)
    for label, name in surnames.items():
        group, works = classes.names.index(label), np.array(by_word[corpus.vocabulary[name]])
        own_share, other_share = classes.shares(group, works)
        is_typical = own_share >= _NAME_SHARE and own_share >= _NAME_RATIO * other_share
        if is_typical or (not other_share and any(_is_capitalised(name, corpus.works[each].text) for each in works)):
            names = corpus.names(classes.within(group, works))
            message = f'The name "{name}": {classes.describe(group, works)}: {first_few(names)}.'
            yield Finding("class-name", names, message)


def openings_and_endings(corpus: Corpus) -> Iterator[Finding]:
    """Report first or last words that one class, or one side of the split, has to itself, such as a dateline."""
    merged = _with_numerals_merged(corpus)
    running_text = merged[np.concatenate(corpus.words)]
    groupings = [by_class(corpus), by_split(corpus), *by_class_within_splits(corpus)]
    # An ending is the opening of a work that is read backwards.
    for edge, step in (("opening", 1), ("ending", -1)):
        phrases = _shared_prefixes([merged[words[::step][:_EDGE_WORDS]].tolist() for words in corpus.words])
        if corpus.is_unspaced:  # Fewer characters would be a single word.
            phrases = {phrase: works for phrase, works in phrases.items() if len(phrase) == _EDGE_WORDS}
        reported: set[int] = set()
        for grouping in groupings:
            for phrase, works, group in _exclusive_phrases(grouping, phrases):
                own = grouping.within(group, works)
                if reported.issuperset(own) or _chance(phrase[::step], running_text, len(own)) > _MAX_CHANCE:
                    continue
                reported.update(own)
                example = corpus.spell(corpus.words[own[0]][::step][: len(phrase)][::step])
                names, where = corpus.names(own), grouping.describe(group, works)
                yield Finding("marker", names, f'An {edge} such as "{example}": {where}: {first_few(names)}.')


def _surname(label: str) -> str:
    """Return the surname in "Austen, Jane" or "jane_austen". Initials and numbers are too common to count."""
    words = [word for word in WORD.findall(label.partition(",")[0].casefold()) if len(word) > 2 and not word.isdigit()]
    return words[-1] if words else ""


def _is_capitalised(word: str, text: str) -> bool:
    return not {word.capitalize(), word.upper()}.isdisjoint(WORD.findall(text))


def _with_numerals_merged(corpus: Corpus) -> Integers:
    """Map each word's number to itself, but every numeral to the first, so that "Letter 1" matches "Letter 2"."""
    merged = np.arange(len(corpus.vocabulary))
    numerals = [number for word, number in corpus.vocabulary.items() if word.isdecimal()]
    merged[numerals] = numerals[:1]
    return merged


def _shared_prefixes(openings: list[list[int]]) -> dict[_Phrase, Integers]:
    """Map each phrase that several works begin with to those works. The commonest come first, then the longest."""
    by_phrase: dict[_Phrase, list[int]] = defaultdict(list)
    for index, words in enumerate(openings):
        for length in range(1, len(words) + 1):
            by_phrase[tuple(words[:length])].append(index)
    shared = [phrase for phrase, works in by_phrase.items() if len(works) >= _MIN_WORKS]
    shared.sort(key=lambda phrase: (-len(by_phrase[phrase]), -len(phrase)))
    return {phrase: np.array(by_phrase[phrase]) for phrase in shared}


def _exclusive_phrases(grouping: Grouping, phrases: dict[_Phrase, Integers]) -> Iterator[tuple[_Phrase, Integers, int]]:
    """Yield each phrase that most works of a group have and few others do, with its works and that group."""
    if len(grouping.names) < 2:
        return
    min_share = _MIN_OWN_SHARE_OF_SENTENCES if grouping.corpus.is_of_sentences else _MIN_OWN_SHARE
    needed = np.maximum(min_share * grouping.sizes, _MIN_WORKS)
    for phrase, works in phrases.items():
        for group in np.flatnonzero(grouping.counts(works) >= needed).tolist():
            if grouping.shares(group, works)[1] <= _MAX_OTHER_SHARE:
                yield phrase, works, group


def _chance(phrase: _Phrase, running_text: Integers, n_works: int) -> float:
    """Return the chance that so many works begin with a phrase, such as "the", going by its rate in running text."""
    starts = np.flatnonzero(running_text[: len(running_text) - len(phrase) + 1] == phrase[0])
    for offset, word in enumerate(phrase):
        starts = starts[running_text[starts + offset] == word]
    return (len(starts) / len(running_text)) ** (n_works - 1)
