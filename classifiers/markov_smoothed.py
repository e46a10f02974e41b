"""The chain of Khmelev and Tweedie (2001), with additive smoothing."""

from dataclasses import dataclass

from .markov import Markov


@dataclass
class SmoothedMarkov(Markov):
    """The letter chain with 0.5 added to each count.

    In the published chain an unseen transition costs nothing, which favours the class
    with the least text. Smoothing gives it a cost.

    Parameters
    ----------
    order : int, default=1
        How many symbols a state holds, from 0 to 12.
    smoothing : float or None, default=0.5
        What is added to every count. None adds nothing, except 0.5 over words or in an
        ideographic script.
    alphabet : str, default='auto'
        `latin` for a to z, `own` for the letters of the training texts, or the
        letters themselves. `auto` is `latin` if most training letters are, and
        otherwise `own`.
    drop_capitals : bool, default=True
        Whether to drop the words that begin with a capital. Over words, this only
        keeps them from counting towards the commonest. Tags are never dropped.
    average : bool, default=False
        Whether to average the texts' transition probabilities, instead of summing
        their counts. It can't go with smoothing.
    keep_accents : bool, default=False
        Whether to tell ü from u. The alphabet `auto` then means `own`.
    tokens : str, default='characters'
        What the chain runs over: the letters (`characters`), `words` or `pos`, the
        parts of speech. `alphabet` and `keep_accents` are for letters only.
    words : int or None, default=None
        How many of the commonest words are states, besides one for all other words.
        None means 100.
    word_list : str or None, default=None
        A file of the words that are states, instead of the commonest.
    tagger : str or None, default=None
        The name or folder of the spaCy pipeline for `pos`. None means
        en_core_web_sm.

    Examples
    --------
    >>> from tbench.classifiers.markov_smoothed import SmoothedMarkov
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> SmoothedMarkov(order=2).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    smoothing: float | None = 0.5

    version = 2
