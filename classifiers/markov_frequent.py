"""A way to remove the subject that Khmelev and Tweedie (2001) suggest: keep only the commonest words."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from .markov_smoothed import SmoothedMarkov
from .shared.base import Integers, check_number
from .shared.chains import Transitions
from .shared.explaining import Occurrence, token_spans
from .shared.words import most_common, split_words


@dataclass
class FrequentWordMarkov(SmoothedMarkov):
    """The smoothed letter chain over only the commonest training words.

    All other words are dropped, which removes most signs of a text's subject.

    Parameters
    ----------
    order : int, default=1
        How many symbols a state holds, from 0 to 12.
    smoothing : float or None, default=0.5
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
    words : int, default=100
        How many of the commonest training words are kept.
    keep_accents : bool, default=False
        Whether to tell ü from u. The alphabet `auto` then means `own`.

    Examples
    --------
    >>> from tbench.classifiers.markov_frequent import FrequentWordMarkov
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> FrequentWordMarkov(words=50).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    tokens: str = field(default="characters", init=False)
    words: int = 100
    word_list: None = field(default=None, init=False)
    tagger: None = field(default=None, init=False)

    version = 3

    # The words that are kept depend on the training works, so subtraction would differ from refitting.
    leave_one_out = None  # type: ignore[assignment]

    def _check_unused_parameters(self) -> None:
        """Allow `words` although the chain runs over letters."""
        check_number("words", self.words, 1, whole=True)

    @property
    def n_features_(self) -> int:
        """How many words were really kept."""
        return len(self.kept_)

    def _fit(self, texts: list[str], targets: Integers) -> None:
        lowered = ([word.lower() for word in self._words(text)] for text in texts)
        self.kept_ = set(most_common(lowered)[: self.words])
        super()._fit(texts, targets)

    def count(self, texts: Sequence[str]) -> Transitions:
        """Return Q(i, j) for each text, over only the words that are kept."""
        return super().count([" ".join(self._kept_words(text)) for text in texts])

    def locate(self, text: str, features: Collection[str]) -> Iterator[Occurrence]:
        """Yield each occurrence of these transitions in the words that are kept."""
        words, kept = split_words(text), set(self._kept_words(text))
        spans = [span for word, span in zip(words, token_spans(text, words), strict=True) if word in kept]
        places = [place for start, end in spans for place in range(start, end + 1)]
        for feature, start, end in super().locate(" ".join(text[start:end] for start, end in spans), features):
            yield feature, places[start], places[end]

    def _kept_words(self, text: str) -> list[str]:
        return [word for word in self._words(text) if word.lower() in self.kept_]

    def _words(self, text: str) -> list[str]:
        words = (word for word in split_words(text) if not word.isdigit())
        return [word for word in words if not (self.drop_capitals and word[0].isupper())]
