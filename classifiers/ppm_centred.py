"""`ppm`, centred."""

from dataclasses import dataclass, field

from .centred import Centred
from .ppm import Ppm


@dataclass(kw_only=True)
class CentredPpm(Centred):
    """The character language model, centred on held-out works so that no class gains by having more text.

    folds: into how many parts the training works are dealt, to be held out in turn.
    The other parameters are those of `ppm`.
    """

    classifier: Ppm = field(init=False, repr=False)
    per_character: bool = field(default=True, init=False, repr=False)
    order: int = Ppm.order
    discount: float = Ppm.discount

    version = 1

    def __post_init__(self) -> None:
        self.classifier = Ppm(self.order, self.discount)
        super().__post_init__()
