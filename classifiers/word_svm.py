"""A linear support vector machine on the tf-idf of words and pairs of words, after Joachims (1998)."""

from dataclasses import dataclass, field

from .shared.linear import TfidfSvm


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
    words : int or None, default=None
        How many of the commonest n-grams are used. None means all.
    word_list : str or None, default=None
        A file of the n-grams to use.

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
    tokens: str = field(default="words", init=False)
    tagger: None = field(default=None, init=False)

    version = 3
