"""Openings and endings that one class, or one side of the split, has to itself: headings, datelines, signatures.

Publishers' words and names that give a work's class away, and classes that rest on one work.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from tbench.audit.corpus import (
    WORD,
    Corpus,
    Division,
    Finding,
    Integers,
    by_class,
    classes_on_each_side,
    training_against_test,
)
from tbench.errors import first_few

EDGE_WORDS = 4
FEWEST_WORKS = 3
OWN_SHARE, OTHER_SHARE = 0.6, 0.1
# The first words of a sentence are its content: most questions about a place begin with "where".
OWN_SHARE_OF_SENTENCES = 0.98
CHANCE = 1e-5

Phrase = tuple[int, ...]


def edges(corpus: Corpus) -> Iterator[Finding]:
    spellings = list(corpus.numbers)
    numerals = np.array([spelling.isdecimal() for spelling in spellings], bool)
    alike = np.where(numerals, numerals.argmax(), np.arange(len(spellings))) if spellings else np.array([], int)
    running_text = alike[np.concatenate(corpus.words)]
    least_share = OWN_SHARE_OF_SENTENCES if corpus.is_of_sentences else OWN_SHARE
    divisions = [by_class(corpus), training_against_test(corpus), *classes_on_each_side(corpus)]
    for edge, step in (("opening", 1), ("ending", -1)):
        reported: set[int] = set()
        phrases = _holders([alike[words[::step][:EDGE_WORDS]].tolist() for words in corpus.words])
        if corpus.is_unspaced:  # Fewer characters would be a single word.
            phrases = {phrase: places for phrase, places in phrases.items() if len(phrase) == EDGE_WORDS}
        for division in divisions:
            for phrase, places, group in _telling(division, phrases, least_share):
                own = places[division.groups[places] == group].tolist()
                if reported.issuperset(own) or _chance(phrase[::step], running_text, len(own)) > CHANCE:
                    continue
                reported.update(own)
                example = corpus.words[own[0]][::step][: len(phrase)][::step]
                shown, names = " ".join(spellings[word] for word in example), corpus.names(own)
                where = division.describe(group, places)
                yield Finding("marker", names, f'An {edge} such as "{shown}": {where}: {first_few(names)}.')


def _holders(edges: list[list[int]]) -> dict[Phrase, Integers]:
    """The works that have each phrase at their edge. Those that most works have come first, then the longest."""
    holders: dict[Phrase, list[int]] = defaultdict(list)
    for place, words in enumerate(edges):
        for length in range(1, len(words) + 1):
            holders[tuple(words[:length])].append(place)
    shared = [phrase for phrase, places in holders.items() if len(places) >= FEWEST_WORKS]
    shared.sort(key=lambda phrase: (-len(holders[phrase]), -len(phrase)))
    return {phrase: np.array(holders[phrase]) for phrase in shared}


def _telling(
    division: Division, phrases: dict[Phrase, Integers], least_share: float
) -> Iterator[tuple[Phrase, Integers, int]]:
    needed = np.maximum(least_share * division.works, FEWEST_WORKS)
    for phrase, places in phrases.items() if len(division.names) > 1 else ():
        for group in np.flatnonzero(division.holders(places) >= needed).tolist():
            if division.shares(group, places)[1] <= OTHER_SHARE:
                yield phrase, places, group


def _chance(phrase: Phrase, running_text: Integers, works: int) -> float:
    """Three works may all begin with "the". This is the chance of that, going by how common the words are."""
    starts = np.flatnonzero(running_text[: len(running_text) - len(phrase) + 1] == phrase[0])
    for offset, word in enumerate(phrase):
        starts = starts[running_text[starts + offset] == word]
    return (len(starts) / len(running_text)) ** (works - 1)


_BOILERPLATE = (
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


def publishers_boilerplate(corpus: Corpus) -> Iterator[Finding]:
    holders: dict[str, list[int]] = {}
    for place, work in enumerate(corpus.works):
        text = work.text.lower()
        if phrase := next((phrase for phrase in _BOILERPLATE if phrase in text), None):
            holders.setdefault(phrase.strip(), []).append(place)
    for phrase, places in holders.items():
        names = corpus.names(places)
        yield Finding("boilerplate", names, f'A publisher\'s words, "{phrase}", are in {first_few(names)}.')


def class_names(corpus: Corpus) -> Iterator[Finding]:
    """A name counts if most of its class's works hold it, or if it is written as a name and no other class has it."""
    names = {label: name for label in sorted(corpus.class_sizes) if (name := _name_in(label)) in corpus.numbers}
    wanted = np.zeros(len(corpus.numbers), bool)
    wanted[[corpus.numbers[name] for name in names.values()]] = True
    holders: dict[int, list[int]] = {}
    for place, words in enumerate(corpus.words):
        for number in set(words[wanted[words]].tolist()):
            holders.setdefault(number, []).append(place)
    classes = by_class(corpus)
    for label, name in names.items():
        group, places = classes.names.index(label), np.array(holders[corpus.numbers[name]])
        own_share, other_share = classes.shares(group, places)
        is_typical = own_share >= 0.5 and own_share >= 2.5 * other_share
        if is_typical or (not other_share and any(_is_a_name(name, corpus.works[place].text) for place in places)):
            works = classes.names_within(group, places)
            message = f'The name "{name}": {classes.describe(group, places)}: {first_few(works)}.'
            yield Finding("class-name", works, message)


def _is_a_name(word: str, text: str) -> bool:
    return not {word.capitalize(), word.upper()}.isdisjoint(WORD.findall(text))


def _name_in(label: str) -> str:
    """The surname in "Austen, Jane" or "jane_austen". Letters and numbers are too common to count."""
    words = [word for word in WORD.findall(label.partition(",")[0].casefold()) if len(word) > 2 and not word.isdigit()]
    return words[-1] if words else ""


def lone_works(corpus: Corpus) -> Iterator[Finding]:
    training = [work for work in corpus.works if not corpus.is_split or work.split == "train"]
    sizes = Counter(work.label for work in training)
    for work in training:
        if sizes[work.label] == 1:
            message = (
                f"The class {work.label} rests on one training work, {work.name}, so its subject passes for style."
            )
            yield Finding("single-work", [work.name], message)
