"""A linear support vector machine on the tf-idf of words and pairs of words, after Joachims (1998)."""

from dataclasses import dataclass

from .shared.linear import TfidfSvm
from .shared.ngrams import Sequences
from .shared.scorer import Integers
from .shared.words import Vocabulary, words


@dataclass
class WordSvm(TfidfSvm):
    """Word 1- and 2-gram tf-idf with a linear SVM and balanced class weights.

    shortest, longest: the lengths of the n-grams, in words.
    min_cases: an n-gram is used if at least this many training cases hold it.
    c: the SVM's penalty for errors.
    """

    shortest: int = 1
    longest: int = 2
    min_cases: int = 1

    version = 1

    def _learn(self, texts: list[str], targets: Integers) -> None:
        self.vocabulary_ = Vocabulary(word for text in texts for word in words(text))
        super()._learn(texts, targets)

    def _encode(self, texts: list[str]) -> Sequences:
        return self.vocabulary_.encode(map(words, texts))
