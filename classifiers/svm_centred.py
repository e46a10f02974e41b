"""The `svm` classifier, with its scores centred as centred.py describes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .centred import Centred
from .shared.explaining import Occurrence, class_numbers
from .svm import CharacterSvm


@dataclass(kw_only=True)
class CentredSvm(Centred):
    """The character SVM, centred on held-out works so that no class gains by having more text.

    Each class's mean score on held-out training works is subtracted from the scores
    of `svm`. That costs one fit for each fold, and one more.

    Parameters
    ----------
    folds : int, default=5
        The number of inner folds, in which the training works are held out in turn.
    random_state : int or None, default=None
        Seeds the inner folds and the SVM's solver. None means 0. A run sets it from
        --seed.
    shortest : int or None, default=None
        The length of the shortest n-grams. None means 2 characters, or 1 word or tag.
    longest : int or None, default=None
        The length of the longest n-grams, at most 12. None means 5 characters, or
        `shortest` words or tags.
    min_cases : int, default=2
        An n-gram is used if at least this many training cases hold it.
    c : float, default=1.0
        The SVM's penalty for errors. A smaller value regularises more.
    tokens : str, default='characters'
        What is counted: `characters`, `words` or `pos`, the parts of speech.
    words : int or None, default=None
        How many of the commonest features are used, whatever their kind. None
        means all.
    word_list : str or None, default=None
        A file of the features to use.
    tagger : str or None, default=None
        The name or folder of the spaCy pipeline for `pos`. None means
        en_core_web_sm.

    Examples
    --------
    >>> from tbench.classifiers.svm_centred import CentredSvm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> CentredSvm(folds=2).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    classifier: CharacterSvm = field(init=False, repr=False)
    per_character: bool = field(default=False, init=False, repr=False)
    shortest: int | None = CharacterSvm.shortest
    longest: int | None = CharacterSvm.longest
    min_cases: int = CharacterSvm.min_cases
    c: float = CharacterSvm.c
    tokens: str = CharacterSvm.tokens
    words: int | None = None
    word_list: str | None = None
    tagger: str | None = None

    version = 2

    def __post_init__(self) -> None:
        parameters = {name: getattr(self, name) for name in CharacterSvm().get_params()}
        parameters["random_state"] = self.random_state or 0
        self.classifier = CharacterSvm(**parameters)
        super().__post_init__()

    @property
    def implied_defaults(self) -> dict[str, Any]:
        """What the SVM's defaults of None stand for."""
        return self.classifier.implied_defaults

    @property
    def resolved_parameters(self) -> dict[str, Any]:
        """The values that the SVM really uses, where the parameters leave them open."""
        return self.classifier.resolved_parameters

    def explain(self, texts: Sequence[str], a: str, b: str) -> dict[str, float]:
        """Return the SVM's contributions. Centring changes only the intercept."""
        class_numbers(self, a, b)
        return dict(self.model_.explain(texts, a, b))

    def locate(self, text: str, features: Collection[str]) -> Iterator[Occurrence]:
        """Yield each occurrence in the text of the features that `explain` has named."""
        return self.classifier.locate(text, features)
