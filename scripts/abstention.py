"""Measure `tbench attribute`: how often it turns strangers away, and whether it is as accurate as it says."""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from msgspec.structs import replace

from tbench.attribution.verdicts import Attribution, Method, attribute
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model import Problem, Setting, Work, names_by_class
from tbench.model_selection.prepare import normalised_problem
from tbench.plugins import registry
from tbench.terminal import no_notices, plain_table

EXCERPT_CHARACTERS, SHORT_CHARACTERS, SHORTEST_CHARACTERS = 30_000, 3000, 1200
CANDIDATES, KNOWN_BOOKS, STRANGERS, DRAWS = 5, 5, 10, 10
KNOWN_OF_AN_AUTHOR, LONG_WORK_BYTES = 2, 10_000

Asked = tuple[str, Work]
"""The row of the table that a questioned work counts in, and the work."""
Answered = tuple[str, Work, Attribution]


def read(name: str) -> Problem:
    problem = normalised_problem(catalogue.find(name), DownloadCache(), keep_case=False)
    return replace(problem, pretext=replace(problem.pretext, wrap=True))


def judge(problem: Problem, known: Sequence[Work], asked: Sequence[Asked], method: Method) -> list[Answered]:
    texts = {str(number): work.text for number, (_, work) in enumerate(asked)}
    answers = attribute(texts, replace(problem, works=tuple(known), folds=None), method).attributions
    return [(row, work, answer) for (row, work), answer in zip(asked, answers, strict=True)]


def at_each_length(title: str, own: Sequence[Work], strange: Sequence[Work]) -> Iterator[Asked]:
    for length in (None, SHORT_CHARACTERS, SHORTEST_CHARACTERS):
        for whose, works in (("a stranger", strange), ("a candidate", own)):
            row = f"{title}, {f'{length:,} characters' if length else 'long'}, by {whose}"
            yield from ((row, replace(work, text=work.text[:length])) for work in works)


def federalist(method: Method) -> Iterator[Answered]:
    problem = read("federalist")
    method = replace(method, setting=replace(method.setting, folds=2))  # Verdicts rest on all the known works.
    known = problem.scored_works
    asked = [("Federalist, Jay", work) for work in problem.works if work.label == "jay"]
    asked += [("Federalist, disputed", replace(w, label="madison")) for w in problem.works if w.label == "disputed"]
    yield from judge(problem, known, asked, method)
    for fold in (known[start::5] for start in range(5)):
        others = [work for work in known if work not in fold]
        yield from judge(problem, others, [("Federalist, undisputed", work) for work in fold], method)


def gutenberg(method: Method) -> Iterator[Answered]:
    """Each book gives an excerpt. A draw picks candidates, a book of each to ask about, and strangers."""
    problem = read("gutenberg45")
    books = {w.name: replace(w, text=w.text[len(w.text) // 3 :][:EXCERPT_CHARACTERS]) for w in problem.works}
    shelves = names_by_class(problem.works)
    rng = random.Random(0)
    for _ in range(DRAWS):
        candidates = rng.sample([author for author in shelves if len(shelves[author]) > KNOWN_BOOKS], CANDIDATES)
        drawn = [[books[name] for name in rng.sample(shelves[author], KNOWN_BOOKS + 1)] for author in candidates]
        strangers = rng.sample([author for author in shelves if author not in candidates], STRANGERS)
        strange = [books[rng.choice(shelves[author])] for author in strangers]
        asked = list(at_each_length("Gutenberg", [each[0] for each in drawn], strange))
        yield from judge(problem, [book for each in drawn for book in each[1:]], asked, method)


def authors(method: Method) -> Iterator[Answered]:
    """In each problem of long works, some authors are candidates, with a third work to ask about. The rest are not."""
    for entry in catalogue.select(["authors"], []):
        problem, rng = read(entry.name), random.Random(entry.name)
        if fmean(len(work.text.encode()) for work in problem.works) < LONG_WORK_BYTES:
            continue
        works = {work.name: work for work in problem.works}
        piles = [[works[name] for name in rng.sample(names, 3)] for names in names_by_class(problem.works).values()]
        rng.shuffle(piles)
        candidates = min(CANDIDATES, len(piles) - 1)
        own, strange = [pile[-1] for pile in piles[:candidates]], [w for pile in piles[candidates:] for w in pile]
        asked = list(at_each_length("authors", own, rng.sample(strange, min(len(strange), STRANGERS))))
        yield from judge(problem, [w for pile in piles[:candidates] for w in pile[:KNOWN_OF_AN_AUTHOR]], asked, method)


def summary(answered: Sequence[tuple[Work, Attribution]]) -> list[str]:
    """For candidates' texts, the last two are how often the true author ranks first, and how often it is said to."""
    abstained = sum(answer.verdict is None for _, answer in answered)
    right = sum(answer.verdict == work.label for work, answer in answered)
    counts = [str(count) for count in (len(answered), abstained, right, len(answered) - abstained - right)]
    rankings = [(work.label, [each.candidate for each in answer.ranking]) for work, answer in answered]
    if not all(label in names for label, names in rankings):
        return [*counts, "", ""]
    first = fmean(label == names[0] for label, names in rankings)
    return [*counts, f"{first:.0%}", f"{fmean(answer.accuracy_at_length or 0 for _, answer in answered):.0%}"]


if __name__ == "__main__":
    trials = {trial.__name__: trial for trial in (federalist, gutenberg, authors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-c", "--classifier", default="ensemble")
    parser.add_argument("--only", choices=trials)
    given = parser.parse_args()
    chosen = Method(registry.resolve(given.classifier), Setting(case_size=999))
    by_row = defaultdict(list)
    with no_notices():
        for name in [given.only] if given.only else trials:
            for row, work, answer in trials[name](chosen):
                by_row[row].append((work, answer))
    header = ["Questioned texts", "Number", "Abstained", "Right", "Wrong", "Ranked first", "Stated"]
    print(plain_table(header, [[row, *summary(answered)] for row, answered in by_row.items()]))
