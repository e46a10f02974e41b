"""Tag texts with their parts of speech, by a spaCy pipeline. Tagging is slow, so a process tags each text only once."""

import hashlib
import importlib
import os
import threading
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from .explaining import Span, token_spans

DEFAULT_TAGGER = "en_core_web_sm"
TAGS = (
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM"),
    *("PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X"),
)
"""The parts of speech of Universal Dependencies. X is for a token that has none of the others."""

_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}
_UNUSED_COMPONENTS = ["ner", "lemmatizer"]  # The parser stays, since the rules that assign the tags consult it.
_PIECE_CHARACTERS = 10_000  # spaCy's memory grows with a text's length, and it refuses a long book.
_PIECES_AT_ONCE = 16
_LOCK = threading.Lock()  # Folds may run in threads, and all but one should wait for the tags.


class Tagger:
    """A spaCy pipeline, with the tags of every text that it has seen."""

    def __init__(self, name: str) -> None:
        try:
            # An import statement would put spaCy's version in the key of results that owe nothing to it.
            spacy = importlib.import_module("spacy")
        except ModuleNotFoundError as error:
            raise ImportError(
                f"tokens=pos needs {error.name}. Install the extra from tbench's checkout: "
                f'pip install ".[pos]". Then install a pipeline: python -m spacy download {DEFAULT_TAGGER}'
            ) from None
        if not (Path(name).is_dir() or spacy.util.is_package(name)):
            if not name.isidentifier():
                raise OSError(f"tagger must be a spaCy pipeline's name or folder, and there is no folder {name!r}")
            raise OSError(f"the spaCy pipeline {name} is not installed. Run: python -m spacy download {name}")
        self._name = name
        self._pipeline: Any = spacy.load(name, exclude=_UNUSED_COMPONENTS)
        self._tags_by_digest: dict[bytes, bytes] = {}
        self.version = f"{self._pipeline.meta['version']} on spaCy {spacy.__version__}"

    def tag(self, texts: Sequence[str]) -> list[bytes]:
        """Return the tags of each text's tokens, as indices into `TAGS`. White space has no tag."""
        encoded = (text.encode(errors="replace") for text in texts)
        digests = [hashlib.blake2b(text, digest_size=16).digest() for text in encoded]
        with _LOCK:
            new = {key: text for key, text in zip(digests, texts, strict=True) if key not in self._tags_by_digest}
            found = {key: bytearray() for key in new}
            pieces = ((piece, key) for key, text in new.items() for piece in _pieces(text))
            for document, key in self._pipeline.pipe(pieces, as_tuples=True, batch_size=_PIECES_AT_ONCE):
                found[key].extend(_NUMBERS.get(token.pos_, _NUMBERS["X"]) for token in document if not token.is_space)
            self._tags_by_digest |= {key: bytes(tags) for key, tags in found.items()}
        return [self._tags_by_digest[key] for key in digests]

    def spans(self, text: str) -> list[Span]:
        """Return the start and end of each token that `tag` gives a tag."""
        tokens = (token.text for piece in _pieces(text) for token in self._pipeline.make_doc(piece))
        return token_spans(text.encode(errors="replace").decode(), tokens)

    def check_training_texts(self, texts: Sequence[str]) -> None:
        """Raise an error if the pipeline finds no part of speech, and warn if the texts have lost their capitals."""
        if set().union(*self.tag(texts)) <= {_NUMBERS["X"]}:
            raise ValueError(f"the pipeline {self._name} finds no part of speech in the training texts")
        if all(text == text.lower() for text in texts) and any(text.islower() for text in texts):
            warnings.warn(
                "The texts have no capitals, and a tagger makes more mistakes without them. "
                "If tbench folded them to lower case, give --keep-case.",
                stacklevel=1,
            )


def load_tagger(name: str | None) -> Tagger:
    """Return the pipeline of this name or in this folder, or the default one. It is loaded again only if it changes."""
    folders = tagger_folders(name)
    changed = max((path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*")), default=0)
    with _LOCK:
        return _load(str(folders[0].absolute()) if folders else os.fspath(name or DEFAULT_TAGGER), changed)


def tagger_folders(name: str | None) -> list[Path]:
    """Return the pipeline's folder, or nothing if it is named as an installed package."""
    return [folder] if name and (folder := Path(name).expanduser()).is_dir() else []


@lru_cache(maxsize=4)
def _load(name: str, changed: int) -> Tagger:
    return Tagger(name)


def _pieces(text: str) -> Iterator[str]:
    """Cut a long text after a full stop, or else at a blank. Line breaks mislead a tagger, so they become blanks."""
    text, start = " ".join(text.encode(errors="replace").decode().split()), 0
    while len(text) - start > _PIECE_CHARACTERS:
        limit = start + _PIECE_CHARACTERS
        end = text.rfind(". ", start, limit) + 1 or text.rfind(" ", start, limit) + 1 or limit
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()
