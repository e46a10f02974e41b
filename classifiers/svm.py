"""A linear support vector machine on tf-idf, after Joachims (1998), with character n-grams for its terms."""

from dataclasses import dataclass

from .shared.linear import TfidfSvm
from .shared.ngrams import Sequences, characters


@dataclass
class CharacterSvm(TfidfSvm):
    """Character n-gram tf-idf with a linear SVM and balanced class weights.

    shortest, longest: the lengths of the n-grams.
    min_cases: an n-gram is used if at least this many training cases hold it.
    c: the SVM's penalty for errors.
    """

    shortest: int = 2
    longest: int = 5
    min_cases: int = 2

    version = 1

    def _encode(self, texts: list[str]) -> Sequences:
        return characters(texts)
