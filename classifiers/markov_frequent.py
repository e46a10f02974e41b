"""A way to remove the subject that Khmelev and Tweedie (2001) suggest: keep only the commonest words."""

from collections.abc import Sequence
from dataclasses import dataclass

from .markov_smoothed import SmoothedMarkov
from .shared.scorer import Integers, require_number
from .shared.transitions import Transitions
from .shared.words import commonest, words


@dataclass
class FrequentWordMarkov(SmoothedMarkov):
    """The smoothed letter chain over only the commonest training words.

    words: how many words are kept. The other parameters are those of `markov`.
    """

    words: int = 100

    version = 1

    # The words that are kept depend on the training works, so subtraction would differ from refitting.
    leave_one_out = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("words", self.words, 1, whole=True)

    def _learn(self, texts: list[str], targets: Integers) -> None:
        self.kept_ = set(commonest((list(map(str.lower, self._words(text))) for text in texts), self.words))
        super()._learn(texts, targets)

    def count(self, texts: Sequence[str]) -> Transitions:
        return super().count([" ".join(w for w in self._words(text) if w.lower() in self.kept_) for text in texts])

    def _words(self, text: str) -> list[str]:
        return [word for word in words(text) if not (word.isdigit() or (self.drop_capitals and word[0].isupper()))]
