"""Find whether the works' domains nearly determine their classes, so that a score may be the domain's."""

from collections import Counter
from collections.abc import Iterator

from tbench.audit.corpus import Corpus, Finding
from tbench.errors import first_few
from tbench.model_selection.domains import domains_of_rows

# This share of the way from chance to a perfect score is 83% with two classes.
_NEARLY = 2 / 3


def confounded_classes(corpus: Corpus) -> Iterator[Finding]:
    """Guess each work's class from the other works of its domain, and report it if that is mostly right.

    The guess is the class that has the largest share of its works there, so that a rare class counts like any other.
    """
    known = [(work, domain) for work, domain in zip(corpus.works, domains_of_rows(corpus.works), strict=True) if domain]
    sizes = Counter(work.label for work, _ in known)
    if len(sizes) < 2:
        return
    by_domain: dict[str, Counter[str]] = {}
    for work, domain in known:
        by_domain.setdefault(domain, Counter())[work.label] += 1
    guessed = {}
    for domain, counts in sorted(by_domain.items()):
        best, *others = sorted(counts, key=lambda label: -counts[label] / sizes[label])
        runner_up = counts[others[0]] / sizes[others[0]] if others else 0
        if (counts[best] - 1) / max(sizes[best] - 1, 1) > runner_up:
            guessed[domain] = best
    score = sum(by_domain[domain][label] / sizes[label] for domain, label in guessed.items()) / len(sizes)
    chance = 1 / len(sizes)
    if score - chance >= _NEARLY * (1 - chance):
        pairs = first_few([f"{domain} with {label}" for domain, label in guessed.items()])
        message = (
            f"The domain nearly determines the class ({pairs}). It alone gives a balanced accuracy of {score:.0%}, "
            f"where chance is {chance:.0%}, so a classifier's score may be the domain's."
        )
        works = dict.fromkeys(work.name for work, domain in known if guessed.get(domain) == work.label)
        yield Finding("domain", list(works), message)
