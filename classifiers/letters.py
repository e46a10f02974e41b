"""Single-letter frequencies: the rival method that Khmelev and Tweedie (2001) report from Khmelev (2000)."""

from dataclasses import dataclass, field

from .markov import Markov


@dataclass
class Letters(Markov):
    """Frequencies of single letters and the space: the chain of order 0.

    Parameters
    ----------
    smoothing : float or None, default=None
        What is added to every count. None adds nothing, except 0.5 in an ideographic
        script.
    alphabet : str, default='auto'
        `latin` for a to z, `own` for the letters of the training texts, or the
        letters themselves. `auto` is `latin` if most training letters are, and
        otherwise `own`.
    drop_capitals : bool, default=True
        Whether to drop the words that begin with a capital.
    average : bool, default=False
        Whether to average the texts' transition probabilities, instead of summing
        their counts. It can't go with smoothing.
    keep_accents : bool, default=False
        Whether to tell ü from u. The alphabet `auto` then means `own`.

    Examples
    --------
    >>> from tbench.classifiers.letters import Letters
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> Letters(smoothing=0.5).fit(texts, labels).predict(["the hat"])
    ['en']
    """

    order: int = field(default=0, init=False)
    tokens: str = field(default="characters", init=False)
    words: None = field(default=None, init=False)
    word_list: None = field(default=None, init=False)
    tagger: None = field(default=None, init=False)

    version = 2
