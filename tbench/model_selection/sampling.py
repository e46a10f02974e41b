"""Draw the works that `--test-works` tests: a stratified sample, which grows without losing any of its works."""

from collections.abc import Iterable

from tbench.hashing import digest
from tbench.model import Work, names_by_class


def draw_test_works(works: Iterable[Work], most: int, seed: int) -> set[str]:
    """Return the names of at most this many works. Each class has its share of them, rounded up or down.

    The works are drawn one at a time, so a smaller draw lies inside a larger. The rule is Tijdeman's (1980, "The
    chairman assignment problem"): of the classes that are behind their share, take the one that would soonest be too
    far behind. A work with several classes counts in its last.
    """
    by_class = names_by_class({work.name: work for work in works}.values())
    total = sum(map(len, by_class.values()))
    if most >= total:
        return {name for names in by_class.values() for name in names}
    drawn = dict.fromkeys(sorted(by_class, key=lambda label: digest(seed, "test class", label)), 0)
    margin = max(2 * len(by_class) - 2, 1)  # No class is ever further from its share than 1 - 1 / margin.
    for size in range(1, most + 1):
        behind = (label for label, n in drawn.items() if (size * len(by_class[label]) - n * total) * margin >= total)
        drawn[min(behind, key=lambda label: ((drawn[label] + 1) * margin - 1) / len(by_class[label]))] += 1
    shuffled = {label: sorted(names, key=lambda name: digest(seed, "test", name)) for label, names in by_class.items()}
    return {name for label, n in drawn.items() for name in shuffled[label][:n]}
