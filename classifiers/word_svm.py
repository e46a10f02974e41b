"""A linear support vector machine on the tf-idf of words and pairs of words, after Joachims (1998)."""

from dataclasses import dataclass

from .shared.base import Integers
from .shared.linear import TfidfSvm
from .shared.ngrams import Sequences
from .shared.words import Vocabulary, split_words


@dataclass
class WordSvm(TfidfSvm):
    """Word 1- and 2-gram tf-idf with a linear SVM and balanced class weights.

    Parameters
    ----------
    shortest : int, default=1
        The length of the shortest n-grams, in words.
    longest : int, default=2
        The length of the longest n-grams, at most 12.
    min_cases : int, default=1
        An n-gram is used if at least this many training cases hold it.
    c : float, default=1.0
        The SVM's penalty for errors. A smaller value regularises more.
    random_state : int, default=0
        Seeds the SVM's solver. A run sets it from --seed.

    Examples
    --------
    >>> from tbench.classifiers.word_svm import WordSvm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> WordSvm(longest=1).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    shortest: int = 1
    longest: int = 2
    min_cases: int = 1

    version = 2

    def _fit(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(word for text in texts for word in split_words(text))
        super()._fit(texts, targets)

    def _encode(self, texts: list[str]) -> Sequences:
        return self.vocabulary_.encode(map(split_words, texts))
