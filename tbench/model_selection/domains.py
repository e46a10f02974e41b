"""The domains of a problem's works, such as their genres, and the folds that hold a domain out or mix them all."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from tbench.errors import TbenchError, counted, first_few
from tbench.hashing import digest
from tbench.model import DOMAIN, Problem, Work
from tbench.model_selection.groups import WorkGroup, WorkGroups
from tbench.naming import plain_spelling


def domains_of_rows(works: Iterable[Work]) -> list[str]:
    """Return each row's domain, or "" if it has none. A domain that is spelt in several ways takes the first."""
    spellings: dict[str, str] = {}
    written = [work.meta.get(DOMAIN, "") for work in works]
    names = {
        name: spellings.setdefault(plain_spelling(name.casefold()), " ".join(name.split()))
        for name in dict.fromkeys(written)
    }
    return [names[name] for name in written]


def sole_domains(works: Sequence[Work]) -> dict[str, str]:
    """Return the domain of each work whose rows all have the same one, by the work's name."""
    if not any(DOMAIN in work.meta for work in works):
        return {}
    pairs = dict.fromkeys(zip((work.name for work in works), domains_of_rows(works), strict=True))
    n_domains = Counter(name for name, _ in pairs)
    return {name: domain for name, domain in pairs if domain and n_domains[name] == 1}


def domain_by_work(problem: Problem) -> dict[str, str]:
    """Return each work's domain, by the work's name. Raise an error if a work has none, or two."""
    name, domains = problem.info.name, domains_of_rows(problem.works)
    if not any(domains):
        raise TbenchError(
            f"{name}: its works have no domains, such as genres or topics, so none can be held out. "
            "Name a table's column of them with --columns domain=COLUMN, or give a spec's works the field `domain`."
        )
    if lacking := list(dict.fromkeys(w.name for w, domain in zip(problem.works, domains, strict=True) if not domain)):
        raise TbenchError(f"{name}: every work and row needs a domain, and these have none: {first_few(lacking)}.")
    by_work: dict[str, str] = {}
    for work, domain in zip(problem.works, domains, strict=True):
        if (first := by_work.setdefault(work.name, domain)) != domain:
            raise TbenchError(
                f"{name}: the work '{work.name}' is in two domains, {first} and {domain}. "
                "A work is kept whole, so it can have only one."
            )
    return by_work


def works_to_transfer(problem: Problem, groups: WorkGroups) -> tuple[Problem, list[str]]:
    """Return the problem with the works that can be tested in an unseen domain, and notices of those left out.

    Copies that lie in several domains stay in the first one only. A class with one domain is left out of training
    too, so that every fold of both protocols chooses among the same classes.
    """
    name, domains = problem.info.name, domain_by_work(problem)
    if len(names := set(domains.values())) < 2:
        raise TbenchError(f"{name}: has only one domain, {names.pop()}, so there is no other to train on.")
    strays = dict.fromkeys(each for copies in groups.copies for each in copies if domains[each] != domains[copies[0]])
    works = [work for work in problem.works if work.name not in strays]
    n_domains = Counter(label for label, _ in {(work.label, domains[work.name]) for work in works})
    confined = sorted({work.label for work in problem.works if n_domains[work.label] < 2})
    if sum(number > 1 for number in n_domains.values()) < 2:
        reason = "too few classes are in more than one domain"
        if max(n_domains.values()) == 1:
            reason = "its domains simply are its classes, or sets of them"
        raise TbenchError(
            f"{name}: {reason}{', once copies are left out' if strays else ''}. A held-out domain would leave nothing "
            f"to train on for {first_few(confined)}. At least two classes need works in two domains."
        )
    notices, info = [], problem.info
    if strays:
        repeats = f"{counted(len(strays), 'work')} whose text is also in another domain"
        notices.append(f"leaving out {repeats}: {first_few(list(strays), 3)}.")
        info = info.prepared(f"We left out {repeats}.")
    if confined:
        classes = f"the classes with works in only one domain, whose fold can't train on them: {', '.join(confined)}"
        notices.append(f"leaving out {classes}.")
        info = info.prepared(f"We left out {classes}.")
    return replace(problem, info=info, works=tuple(work for work in works if n_domains[work.label] > 1)), notices


def folds_by_domain(domains: Mapping[str, str]) -> list[set[str]]:
    """Return the names of each domain's works, with the domains in sorted order."""
    folds: dict[str, set[str]] = {domain: set() for domain in sorted(set(domains.values()))}
    for name, domain in domains.items():
        folds[domain].add(name)
    return list(folds.values())


def mixed_folds(problem: Problem, groups: Sequence[WorkGroup], seed: int) -> list[set[str]]:
    """Return folds that have as many works of each class as the domains do, with each domain spread over them all.

    The `groups` come in random order. Those with the same classes and domain are shared out together, in proportion
    to the room that each fold has left for them. Large groups go first, so that single works can fill the gaps.
    """
    domains = domain_by_work(problem)
    labels: dict[str, set[str]] = {}
    for work in problem.works:
        labels.setdefault(work.name, set()).add(work.label)
    held_out = folds_by_domain(domains)
    room = [Counter(label for name in fold for label in labels[name]) for fold in held_out]
    alike: dict[tuple[tuple[str, ...], str], list[WorkGroup]] = {}
    for group in groups:
        classes = tuple(sorted(label for name in group.works for label in labels[name]))
        alike.setdefault((classes, domains[group.works[0]]), []).append(group)

    folds: list[set[str]] = [set() for _ in held_out]
    dealt: Counter[tuple[int, str]] = Counter()
    for classes, domain in sorted(alike, key=lambda key: (-len(key[0]), digest(seed, key))):
        needs = Counter(classes)
        places = [max(min(left[label] // n for label, n in needs.items()), 0) for left in room]
        # This is Sainte-Laguë's apportionment. A tie goes to the fold that has least of the domain so far.
        queue = [
            (-float(n), dealt[fold, domain] / len(held_out[fold]), digest(seed, classes, domain, fold), fold, 0)
            for fold, n in enumerate(places)
        ]
        heapq.heapify(queue)
        for group in alike[classes, domain]:
            _, _, lot, fold, n_given = heapq.heappop(queue)
            folds[fold].update(group.works)
            room[fold].subtract(needs)
            dealt[fold, domain] += len(group.works)
            share = dealt[fold, domain] / len(held_out[fold])
            heapq.heappush(queue, (-places[fold] / (2 * n_given + 3), share, lot, fold, n_given + 1))
    return [fold for fold in folds if fold]
