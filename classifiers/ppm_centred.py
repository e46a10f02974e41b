"""The `ppm` classifier, with its scores centred as centred.py describes."""

from dataclasses import dataclass, field

from .centred import Centred
from .ppm import Ppm


@dataclass(kw_only=True)
class CentredPpm(Centred):
    """The character language model, centred on held-out works so that no class gains by having more text.

    Each class's mean score per character on held-out training works is subtracted
    from the scores of `ppm`. That costs one fit for each fold, and one more.

    Parameters
    ----------
    folds : int, default=5
        The number of inner folds, in which the training works are held out in turn.
    random_state : int or None, default=None
        Seeds the inner folds. None means 0. A run sets it from --seed.
    order : int, default=4
        How many characters of context are used, from 0 to 12.
    discount : float, default=0.9
        What is taken from each count and left for the shorter context, at most 1.
        PPM-D takes 0.5.

    Examples
    --------
    >>> from tbench.classifiers.ppm_centred import CentredPpm
    >>> texts = ["the cat", "the old hat", "un chat", "un vieux rat"]
    >>> labels = ["en", "en", "fr", "fr"]
    >>> CentredPpm(order=3).fit(texts, labels).predict(["the rat"])
    ['en']
    """

    classifier: Ppm = field(init=False, repr=False)
    per_character: bool = field(default=True, init=False, repr=False)
    order: int = Ppm.order
    discount: float = Ppm.discount

    version = 2

    def __post_init__(self) -> None:
        self.classifier = Ppm(self.order, self.discount)
        super().__post_init__()
