"""`svm`, centred."""

from dataclasses import dataclass, field

from .centred import Centred
from .svm import CharacterSvm


@dataclass(kw_only=True)
class CentredSvm(Centred):
    """The character SVM, centred on held-out works so that no class gains by having more text.

    folds: into how many parts the training works are dealt, to be held out in turn.
    The other parameters are those of `svm`.
    """

    classifier: CharacterSvm = field(init=False, repr=False)
    per_character: bool = field(default=False, init=False, repr=False)
    shortest: int = CharacterSvm.shortest
    longest: int = CharacterSvm.longest
    min_cases: int = CharacterSvm.min_cases
    c: float = CharacterSvm.c

    version = 1

    def __post_init__(self) -> None:
        self.classifier = CharacterSvm(self.shortest, self.longest, self.min_cases, self.c, self.random_state or 0)
        super().__post_init__()
