"""Measure `tbench attribute`: how often it abstains on texts by other authors, and whether its accuracy is true."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from msgspec.structs import replace

from tbench.attribution.verdicts import Attribution, AttributionOptions, attribute
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model import Problem, Setting, Work, names_by_class
from tbench.model_selection.prepare import normalised_problem
from tbench.plugins import registry
from tbench.terminal import no_notices, plain_table

EXCERPT_CHARACTERS, SHORT_CHARACTERS, SHORTEST_CHARACTERS = 30_000, 3000, 1200
CANDIDATES, KNOWN_BOOKS, OTHER_AUTHORS, DRAWS = 5, 5, 10, 10
KNOWN_OF_AN_AUTHOR, LONG_WORK_BYTES = 2, 10_000

Questioned = tuple[str, Work]
"""The row of the table that a questioned work counts in, and the work."""
Attributed = tuple[str, Work, Attribution]


def read(name: str) -> Problem:
    """Return a built-in problem with its works normalised."""
    problem = normalised_problem(catalogue.find(name), DownloadCache(), Setting(keep_case=False))
    return replace(problem, pretext=replace(problem.pretext, wrap=True))


def attribute_all(
    problem: Problem, known: Sequence[Work], questioned: Sequence[Questioned], options: AttributionOptions
) -> list[Attributed]:
    """Attribute the questioned works, training on these known works in place of the problem's own."""
    texts = {str(number): work.text for number, (_, work) in enumerate(questioned)}
    attributions = attribute(texts, replace(problem, works=tuple(known), folds=None), options).attributions
    return [(row, work, attribution) for (row, work), attribution in zip(questioned, attributions, strict=True)]


def at_each_length(title: str, own: Sequence[Work], by_others: Sequence[Work]) -> Iterator[Questioned]:
    """Yield the works of candidates and of other authors, whole and cut to each of two lengths."""
    for length in (None, SHORT_CHARACTERS, SHORTEST_CHARACTERS):
        for whose, works in (("a stranger", by_others), ("a candidate", own)):
            row = f"{title}, {f'{length:,} characters' if length else 'long'}, by {whose}"
            yield from ((row, replace(work, text=work.text[:length])) for work in works)


def federalist(options: AttributionOptions) -> Iterator[Attributed]:
    """Attribute Jay's papers, the disputed ones, and the undisputed ones a fifth at a time."""
    problem = read("federalist")
    options = replace(options, setting=replace(options.setting, folds=2))  # Verdicts rest on all the known works.
    known = problem.scored_works
    questioned = [("Federalist, Jay", work) for work in problem.works if work.label == "jay"]
    questioned += [
        ("Federalist, disputed", replace(w, label="madison")) for w in problem.works if w.label == "disputed"
    ]
    yield from attribute_all(problem, known, questioned, options)
    for fold in (known[start::5] for start in range(5)):
        others = [work for work in known if work not in fold]
        yield from attribute_all(problem, others, [("Federalist, undisputed", work) for work in fold], options)


def gutenberg(options: AttributionOptions) -> Iterator[Attributed]:
    """Attribute excerpts of books. Each draw picks the candidates, a questioned book by each, and other authors."""
    problem = read("gutenberg45")
    books = {w.name: replace(w, text=w.text[len(w.text) // 3 :][:EXCERPT_CHARACTERS]) for w in problem.works}
    by_author = names_by_class(problem.works)
    rng = random.Random(0)
    for _ in range(DRAWS):
        candidates = rng.sample([author for author in by_author if len(by_author[author]) > KNOWN_BOOKS], CANDIDATES)
        drawn = [[books[name] for name in rng.sample(by_author[author], KNOWN_BOOKS + 1)] for author in candidates]
        other_authors = rng.sample([author for author in by_author if author not in candidates], OTHER_AUTHORS)
        by_others = [books[rng.choice(by_author[author])] for author in other_authors]
        questioned = list(at_each_length("Gutenberg", [each[0] for each in drawn], by_others))
        yield from attribute_all(problem, [book for each in drawn for book in each[1:]], questioned, options)


def authors(options: AttributionOptions) -> Iterator[Attributed]:
    """In each problem of long works, make some authors candidates, and attribute their third works and the others'."""
    for entry in catalogue.select(["authors"], []):
        problem, rng = read(entry.name), random.Random(entry.name)
        if fmean(len(work.text.encode()) for work in problem.works) < LONG_WORK_BYTES:
            continue
        works = {work.name: work for work in problem.works}
        by_author = [[works[name] for name in rng.sample(names, 3)] for names in names_by_class(problem.works).values()]
        rng.shuffle(by_author)
        candidates = min(CANDIDATES, len(by_author) - 1)
        own, by_others = (
            [drawn[-1] for drawn in by_author[:candidates]],
            [w for drawn in by_author[candidates:] for w in drawn],
        )
        questioned = list(at_each_length("authors", own, rng.sample(by_others, min(len(by_others), OTHER_AUTHORS))))
        yield from attribute_all(
            problem, [w for drawn in by_author[:candidates] for w in drawn[:KNOWN_OF_AN_AUTHOR]], questioned, options
        )


def summary(attributed: Sequence[tuple[Work, Attribution]]) -> list[str]:
    """Return the cells of a row.

    The last two are for candidates' texts: how often the true author ranks first, and how often tbench says so.
    """
    abstained = sum(attribution.verdict is None for _, attribution in attributed)
    right = sum(attribution.verdict == work.label for work, attribution in attributed)
    counts = [str(count) for count in (len(attributed), abstained, right, len(attributed) - abstained - right)]
    rankings = [(work.label, [each.candidate for each in attribution.ranking]) for work, attribution in attributed]
    if not all(label in names for label, names in rankings):
        return [*counts, "", ""]
    first = fmean(label == names[0] for label, names in rankings)
    return [
        *counts,
        f"{first:.0%}",
        f"{fmean(attribution.accuracy_at_length or 0 for _, attribution in attributed):.0%}",
    ]


if __name__ == "__main__":
    experiments = {experiment.__name__: experiment for experiment in (federalist, gutenberg, authors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-c", "--classifier", default="ensemble")
    parser.add_argument("--only", choices=experiments)
    given = parser.parse_args()
    chosen = AttributionOptions(registry.resolve(given.classifier), Setting(case_size=999))
    by_row = defaultdict(list)
    with no_notices():
        for name in [given.only] if given.only else experiments:
            for row, work, attribution in experiments[name](chosen):
                by_row[row].append((work, attribution))
    header = ["Questioned texts", "Number", "Abstained", "Right", "Wrong", "Ranked first", "Stated"]
    print(plain_table(header, [[row, *summary(attributed)] for row, attributed in by_row.items()]))
