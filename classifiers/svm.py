"""A linear support vector machine on tf-idf, after Joachims (1998), with character n-grams for its terms."""

from dataclasses import dataclass
from typing import ClassVar

from .shared.linear import TfidfSvm


@dataclass
class CharacterSvm(TfidfSvm):
    """Character n-gram tf-idf with a linear SVM and balanced class weights.

    Parameters
    ----------
    shortest : int or None, default=None
        The length of the shortest n-grams. None means 2 characters, or 1 word or tag.
    longest : int or None, default=None
        The length of the longest n-grams, at most 12. None means 5 characters, or
        `shortest` words or tags.
    min_cases : int, default=2
        An n-gram is used if at least this many training cases hold it.
    c : float, default=1.0
        The SVM's penalty for errors. A smaller value regularises more.
    random_state : int, default=0
        Seeds the SVM's solver. A run sets it from --seed.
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
    >>> from tbench.classifiers.svm import CharacterSvm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> CharacterSvm(longest=4).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    min_cases: int = 2

    version = 2
    default_lengths: ClassVar = {"characters": (2, 5)}
