"""A linear support vector machine on tf-idf, after Joachims (1998), with character n-grams for its terms."""

from dataclasses import dataclass

from .shared.linear import TfidfSvm
from .shared.ngrams import Sequences, encode_characters


@dataclass
class CharacterSvm(TfidfSvm):
    """Character n-gram tf-idf with a linear SVM and balanced class weights.

    Parameters
    ----------
    shortest : int, default=2
        The length of the shortest n-grams, in characters.
    longest : int, default=5
        The length of the longest n-grams, at most 12.
    min_cases : int, default=2
        An n-gram is used if at least this many training cases hold it.
    c : float, default=1.0
        The SVM's penalty for errors. A smaller value regularises more.
    random_state : int, default=0
        Seeds the SVM's solver. A run sets it from --seed.

    Examples
    --------
    >>> from tbench.classifiers.svm import CharacterSvm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> CharacterSvm(longest=4).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    shortest: int = 2
    longest: int = 5
    min_cases: int = 2

    version = 2

    def _encode(self, texts: list[str]) -> Sequences:
        return encode_characters(texts)
