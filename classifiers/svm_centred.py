"""The `svm` classifier, with its scores centred as centred.py describes."""

from dataclasses import dataclass, field

from .centred import Centred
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
    shortest : int, default=2
        The length of the shortest n-grams, in characters.
    longest : int, default=5
        The length of the longest n-grams, at most 12.
    min_cases : int, default=2
        An n-gram is used if at least this many training cases hold it.
    c : float, default=1.0
        The SVM's penalty for errors. A smaller value regularises more.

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
    shortest: int = CharacterSvm.shortest
    longest: int = CharacterSvm.longest
    min_cases: int = CharacterSvm.min_cases
    c: float = CharacterSvm.c

    version = 2

    def __post_init__(self) -> None:
        self.classifier = CharacterSvm(self.shortest, self.longest, self.min_cases, self.c, self.random_state or 0)
        super().__post_init__()
