"""A stand-in for spaCy, so that the tests of tags need no download. A word's tag follows from its first letter."""

import sys
from types import SimpleNamespace

from tbench.classifiers.shared import tags

_BY_LETTER = ["DET", "NOUN", "VERB", "ADP", "ADJ"]


def tags_of(text):
    return [_BY_LETTER[ord(word[0]) % len(_BY_LETTER)] for word in text.split()]


def install(monkeypatch):
    """Put the stand-in in spaCy's place, and return the list of the texts that it has been asked to tag."""
    tagged = []

    def pipe(pieces, **_):
        for text, context in pieces:
            tagged.append(text)
            yield [SimpleNamespace(pos_=tag, is_space=False) for tag in tags_of(text)], context

    spacy = SimpleNamespace(
        __version__="3.0",
        util=SimpleNamespace(is_package=lambda name: name == tags.DEFAULT_TAGGER),
        load=lambda name, **_: SimpleNamespace(meta={"version": "1.0"}, pipe=pipe),
    )
    monkeypatch.setitem(sys.modules, "spacy", spacy)
    monkeypatch.setattr(tags, "_load", tags.lru_cache(tags._load.__wrapped__))
    return tagged
