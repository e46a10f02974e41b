"""Test whether a difference is smaller than a margin, by Schuirmann's (1987) two one-sided tests."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy import special

from tbench.stats.intervals import Interval


class Lead(Struct, frozen=True):
    """One score less another, with its standard error and the degrees of freedom of that.

    Within a problem, `cases` is the effective number of test cases. Two classifiers that differ by d must disagree on
    a share d of the cases, so the variance is then at least about d / cases, however seldom they were seen to disagree.
    """

    value: float
    standard_error: float
    dof: float
    cases: float | None = None

    def one_sided_p_values(self, margin: float) -> tuple[float, float]:
        """Return the p-values against the hypotheses that the lead is at most -margin, and at least +margin."""
        return self._p_below(-self.value, margin), self._p_below(self.value, margin)

    def interval(self, alpha: float) -> Interval:
        """Return the interval at the level 1 - 2 alpha, which lies within a margin if both tests reject at alpha."""
        return -self._upper_limit(-self.value, alpha), self._upper_limit(self.value, alpha)

    def _p_below(self, value: float, margin: float) -> float:
        p = float(special.stdtr(self.dof, (value - margin) / self.standard_error))
        if self.cases is None:
            return p
        return max(p, float(special.ndtr((value - margin) * self.cases / math.sqrt(margin * self.cases + 1))))

    def _upper_limit(self, value: float, alpha: float) -> float:
        """Return the margin at which `_p_below` is alpha."""
        limit = value - float(special.stdtrit(self.dof, alpha)) * self.standard_error
        if self.cases is None:
            return limit
        z = -float(special.ndtri(alpha))
        beyond = z**2 / 2 + z * math.sqrt(max(z**2 / 4 + value * self.cases + 1, 0))
        return max(limit, value + beyond / self.cases) if value * self.cases + beyond > 0 else limit


def holm_for_two_sides(p_values: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    """Adjust the two one-sided p-values of each pair of classifiers by Holm's step-down method.

    At most one of a pair's two hypotheses can be true. So each step counts the pairs that still have a hypothesis
    standing, and a single pair needs no correction.
    """
    raw = np.array(p_values).reshape(-1, 2)
    order = np.argsort(raw, axis=None)
    ascending = raw.ravel()[order]
    standing = len(raw) - np.searchsorted(np.sort(raw.max(axis=1)), ascending)
    adjusted = np.empty(raw.size)
    adjusted[order] = np.minimum(np.maximum.accumulate(ascending * standing), 1)
    return [(lower, upper) for lower, upper in adjusted.reshape(-1, 2).tolist()]
