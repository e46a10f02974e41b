"""Measure `tbench attribute`: its verdicts against impostors, its confidence, and the changes of hand that it finds.

The settings were chosen on the development problems of the authors suite. This measures on other authors, or with
--dev on those. Every candidate and impostor has two known works, of at most 30,000 bytes.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from msgspec.structs import replace

from tbench.attribution.candidates import choose_impostors
from tbench.attribution.impostors import MIN_IMPOSTORS
from tbench.attribution.questioned import Windowing, evenly_spaced
from tbench.attribution.verdicts import Attribution, AttributionOptions, attribute
from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.model import PRETEXT_OF_FILES, Problem, Setting, Work, names_by_class
from tbench.model_selection.prepare import normalised_problem
from tbench.plugins import registry
from tbench.terminal import no_notices, plain_table

WORK_BYTES, LONG_WORK_BYTES, WINDOW_BYTES = 30_000, 10_000, 3000
CANDIDATES, IMPOSTORS, STRANGERS = 5, 17, 8
DRAWS, VERIFICATION_DRAWS = 5, 15
PIECES = {30_000: 1, 3000: 3, 1000: 3}
"""How many texts of each length are cut from a questioned work."""
BANDS = ((0, 0.6), (0.6, 0.85), (0.85, 0.95), (0.95, 1.01))

Questioned = tuple[int, Work]
"""A length, and a piece of a work that was cut to it."""


def read(name: str) -> Problem:
    """Return a built-in problem, with the middle of each work, to be cut as a user's files are."""
    problem = normalised_problem(catalogue.find(name), DownloadCache(), Setting(keep_case=True))
    works = [
        replace(work, split=None, text=piece(work.text, (len(work.text.encode()) - WORK_BYTES) // 2, WORK_BYTES))
        for work in problem.scored_works
    ]
    return Problem(problem.info, tuple(works), PRETEXT_OF_FILES)


def piece(text: str, start: int, size: int) -> str:
    return text.encode()[max(start, 0) :][:size].decode(errors="ignore")


def pieces(works: Sequence[Work], numbers: dict[int, int]) -> Iterator[Questioned]:
    for work in works:
        for size, number in numbers.items():
            for place in evenly_spaced(max(len(work.text.encode()) // size, 1), number):
                yield size, replace(work, text=piece(work.text, place * size, size))


def draw(problem: Problem, rng: random.Random) -> list[list[Work]]:
    """Return three works of each author who has so many, with the authors in random order."""
    works = {work.name: work for work in problem.works}
    by_author = [names for names in names_by_class(problem.works).values() if len(names) >= 3]
    return [[works[name] for name in rng.sample(names, 3)] for names in rng.sample(by_author, len(by_author))]


def known(problem: Problem, authors: Sequence[Sequence[Work]]) -> Problem:
    return replace(problem, works=tuple(work for own in authors for work in own[:2]))


def answers(texts: Sequence[str], problem: Problem, options: AttributionOptions) -> list[Attribution]:
    return attribute({str(number): text for number, text in enumerate(texts)}, problem, options).attributions


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({fmean(outcomes):.0%})" if outcomes else ""


def with_many_authors(dev: bool) -> list[Problem]:
    if dev:
        return [read(name) for name in ("novels-en", "novels-fr", "novels-de", "drama-ru")]
    books = read("gutenberg45")
    by_others = choose_impostors(books, read("novels-en").works, [])  # Those authors helped to choose the settings.
    return [replace(books, works=tuple(by_others)), read("prose-ja")]


def against_impostors(options: AttributionOptions, dev: bool, n_candidates: int, draws: int) -> str:
    """Count the verdicts on a third work of each candidate, and on works by authors who are in neither group."""
    rows = []
    for problem in with_many_authors(dev):
        rng = random.Random(f"{problem.info.name} {n_candidates}")
        own: dict[int, list[tuple[str | None, str]]] = defaultdict(list)
        others: dict[int, list[tuple[str | None, str]]] = defaultdict(list)
        for _ in range(draws):
            authors = draw(problem, rng)
            n_own = min(n_candidates, len(authors) - MIN_IMPOSTORS - 1)
            candidates, rest = authors[:n_own], authors[n_own:]
            impostors = rest[: min(IMPOSTORS, len(rest) - 1)]
            strangers = [works[0] for works in rest[len(impostors) :]][:STRANGERS]
            questioned = list(pieces([works[2] for works in candidates] + strangers, PIECES))
            chosen = replace(options, impostors=known(problem, impostors))
            found = answers([work.text for _, work in questioned], known(problem, candidates), chosen)
            for (size, work), answer in zip(questioned, found, strict=True):
                is_own = any(work.label == works[0].label for works in candidates)
                (own if is_own else others)[size].append((answer.verdict, work.label))
        for size in PIECES:
            named = share([verdict is not None for verdict, _ in others[size]])
            right = share([verdict == label for verdict, label in own[size]])
            wrong = share([verdict not in (None, label) for verdict, label in own[size]])
            rows.append([problem.info.name, f"{size:,}", named, right, wrong])
    header = ["Texts", "Bytes", "Strangers named", "Candidates named rightly", "Named wrongly"]
    return f"Candidates: {n_candidates}. Draws of each problem: {draws}.\n{plain_table(header, rows)}"


def impostors(options: AttributionOptions, dev: bool) -> str:
    return against_impostors(options, dev, CANDIDATES, DRAWS)


def verification(options: AttributionOptions, dev: bool) -> str:
    return against_impostors(options, dev, 1, VERIFICATION_DRAWS)


def closed(options: AttributionOptions, dev: bool) -> str:
    """Measure the confidence and the changes of hand, with one draw of the candidates in each problem of long works."""
    options = replace(options, closed=True, windowing=Windowing(WINDOW_BYTES))
    by_size, found, unchanged, names = defaultdict(list), [], [], []
    for entry in catalogue.select(["authors"], []):
        if entry.is_dev_problem != dev:
            continue
        problem, rng = read(entry.name), random.Random(entry.name)
        if fmean(len(work.text.encode()) for work in problem.works) < LONG_WORK_BYTES:
            continue
        names.append(entry.name)
        candidates = draw(problem, rng)[:CANDIDATES]
        works = [own[2] for own in candidates]
        questioned = list(pieces(works, {WORK_BYTES: 1, 3000: 8, 1000: 8}))
        halves = [
            [piece(work.text, 0, rng.randint(3 * WINDOW_BYTES, 5 * WINDOW_BYTES)) for work in pair]
            for pair in zip(works, works[1:] + works[:1], strict=True)
        ]
        texts = [*(work.text for _, work in questioned), *map("\n".join, halves)]
        attributions = answers(texts, known(problem, candidates), options)
        for (size, work), answer in zip(questioned, attributions, strict=False):
            if answer.ranking:
                by_size[size].append((answer, answer.ranking[0].candidate == work.label))
            if size == WORK_BYTES:
                unchanged.append(len(answer.segments or []) == 1)
        for (first, _), answer in zip(halves, attributions[len(questioned) :], strict=True):
            changes = [segment.start for segment in (answer.segments or [])[1:]]
            found.append(len(changes) == 1 and abs(changes[0] - len(first.encode())) <= WINDOW_BYTES)

    def row(title: str, outcomes: Sequence[tuple[Attribution, bool]]) -> list[str]:
        confidence = fmean(answer.confidence or 0 for answer, _ in outcomes)
        accuracy = fmean(answer.accuracy_at_length or 0 for answer, _ in outcomes)
        return [title, f"{confidence:.0%}", share([is_right for _, is_right in outcomes]), f"{accuracy:.0%}"]

    every = [outcome for outcomes in by_size.values() for outcome in outcomes]
    groups = {f"{size:,} bytes": outcomes for size, outcomes in by_size.items()}
    for low, high in BANDS:
        groups[f"Confidence from {low:.0%}"] = [each for each in every if low <= (each[0].confidence or 0) < high]
    groups["Too close to call"] = [each for each in every if each[0].too_close]
    rows = [row(title, outcomes) for title, outcomes in groups.items() if outcomes]
    return (
        f"One draw each of {', '.join(names)}.\n"
        f"{plain_table(['Answers', 'Mean confidence', 'First is right', 'Accuracy stated'], rows)}\n"
        f"Splices with the one change found to within a window: {share(found)}.\n"
        f"Unspliced texts with no change found: {share(unchanged)}."
    )


if __name__ == "__main__":
    experiments = {experiment.__name__: experiment for experiment in (impostors, verification, closed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-c", "--classifier", default="ensemble")
    parser.add_argument("--only", choices=experiments)
    parser.add_argument("--dev", action="store_true", help="Use the authors on whom settings may be chosen.")
    given = parser.parse_args()
    with no_notices():
        for name in [given.only] if given.only else experiments:
            print(experiments[name](AttributionOptions(registry.resolve(given.classifier)), given.dev), end="\n\n")
