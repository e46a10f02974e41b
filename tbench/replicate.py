"""A published figure beside ours.

The experiments that rank many authors.

The experiments that look inside the chain: its counts, and its margins per transition.

Khmelev and Tweedie's published figures beside ours.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from tbench.data import catalogue
from tbench.data.catalogue import built_in_suites
from tbench.data.download import DownloadCache
from tbench.data.specs.steps import read_facts
from tbench.data.specs.yaml_reader import Strict, read_yaml
from tbench.errors import TbenchError, UnavailableError
from tbench.model import ReadOptions, Setting, Work
from tbench.model_selection.design import make_design
from tbench.model_selection.prepare import normalised_problem
from tbench.options import RunOptions
from tbench.plugins import contract, registry
from tbench.plugins.loading import Plugin
from tbench.reporting.blocks import Block, Heading, Table, paragraph
from tbench.results.record import Result
from tbench.runner.execution import RunRequest, run_request

_HEADER = ("Figure", "Published", "Ours", "Agreement")


def beside(name: str, caption: str, rows: Sequence[tuple[str, str, str | None]], note: str = "") -> Table:
    lines = [
        [figure, theirs, ours or "", "not run" if ours is None else "same" if ours == theirs else "differs"]
        for figure, theirs, ours in rows
    ]
    return Table(name, caption, _HEADER, [lines], notes=[note] if note else [])


_COUNTS = (*(f"Rank {rank}" for rank in range(5)), "Above rank 4")
_DERIVED = {"mean": "Mean rank", "first_three": "Among the first three", "error_a_comparison": "Error a comparison"}


def rank_tables(method: str, figures: dict[str, Any], folder: Path, options: RunOptions, seed: int) -> Iterator[Block]:
    protocols = ("leave-one-out", "one-held-out")
    results: list[Result] = []
    run = None
    for protocol in protocols:
        if run is None or run.result:  # After a failed download, the second experiment is not tried.
            entries, settings = [catalogue.find(figures["problem"])], [Setting(protocol)]
            request = RunRequest([(registry.resolve(method), None)], entries, settings=settings, seeds=[seed])
            [run] = run_request(request, options)
        theirs = figures[protocol.replace("-", "_")]
        published = {
            **dict(zip(_COUNTS, theirs["counts"], strict=True)),
            **{_DERIVED[key]: theirs[key] for key in _DERIVED if key in theirs},
        }
        ours = {}
        if result := run.result:
            ours = _our_figures(result)
            results.append(result)
        rows = [(name, figure, ours.get(name)) for name, figure in published.items()]
        yield beside(protocol, f"Books by the rank of their true author, under {protocol}.", rows)
    if run and not run.result:
        raise UnavailableError(str(run.reason))
    yield paragraph(figures["note"], f"Our draw has the seed {seed}.")
    all_ranks, held_out_ranks = (_ranks_by_class(result) for result in results)
    lines = [
        [
            author := row["author"],
            row["texts"],
            str(len(all_ranks[author])),
            row["held_out_rank"],
            f"{held_out_ranks[author][0]:g}",
            f"{float(row['mean_rank']):.2f}",
            f"{np.mean(all_ranks[author]):.2f}",
        ]
        for row in read_facts(folder / figures["authors"])
    ]
    header = [
        "Author",
        "Their texts",
        "Our texts",
        "Their held-out rank",
        "Our held-out rank",
        "Their mean",
        "Our mean",
    ]
    yield Table(
        "authors", "By author: the rank of one held-out book, and the mean under leave-one-out.", header, [lines]
    )


def _our_figures(result: Result) -> dict[str, str]:
    histogram, ranks = result.rank_histogram(), result.cases.rank
    assert histogram and ranks is not None
    # The paper takes a right answer to be as many independent comparisons won as there are authors.
    error = 1 - (histogram[0] / len(ranks)) ** (1 / len(result.classes))
    return dict(zip(_COUNTS, map(str, [*histogram[:5], sum(histogram[5:])]), strict=True)) | {
        _DERIVED["mean"]: f"{sum(ranks) / len(ranks):.3f}",
        _DERIVED["first_three"]: f"{sum(histogram[:3]) / len(ranks):.2%}",
        _DERIVED["error_a_comparison"]: f"{error:.3%}",
    }


def _ranks_by_class(result: Result) -> dict[str, list[float]]:
    ranks = result.cases.rank
    assert ranks is not None
    by_class: dict[str, list[float]] = {}
    for label, rank in zip(result.cases.label, ranks, strict=True):
        by_class.setdefault(label, []).append(rank)
    return by_class


def worked_example(method: str, figures: dict[str, Any]) -> Iterator[Block]:
    letters, sequence = figures["alphabet"], figures["sequence"]
    chain = Plugin(registry.resolve(f"{method}:alphabet={letters},drop_capitals=false")).make(0)
    counts = chain.fit([sequence], [""]).transition_counts([sequence])[0, 1:, 1:]  # The first symbol is the space.
    rows = [
        (f"From {letter.upper()}", theirs, " ".join(map(str, ours)))
        for letter, theirs, ours in zip(letters, figures["counts"], counts, strict=True)
    ]
    yield beside("dna", f"Transitions to {', '.join(letters.upper())}.", rows)


def _judge(method: str, known: Sequence[Work], asked: Sequence[Work] | None) -> list[tuple[Work, str, float]]:
    """Each work's verdict, and its margin: the lead in score per transition. None asks for leave-one-out."""
    if asked is None:
        return [_judge(method, [each for each in known if each is not work], [work])[0] for work in known]
    chain, texts = Plugin(registry.resolve(method)).make(0), [work.text for work in asked]
    chain.fit([work.text for work in known], [work.label for work in known])
    answer = contract.predict(chain, texts, chain.classes_)
    assert answer.scores is not None
    ordered = np.sort(answer.scores, axis=1)
    margins = (ordered[:, -1] - ordered[:, -2]) / np.maximum(chain.transition_counts(texts).sum(axis=(1, 2)), 1)
    return list(zip(asked, map(str, answer.predicted), margins.tolist(), strict=True))


def verdicts(method: str, figures: dict[str, Any]) -> Iterator[Block]:
    problem = normalised_problem(catalogue.find(figures["problem"]), DownloadCache())
    known = problem.scored_works
    held_out = _judge(method, known, None)
    questioned = _judge(method, known, [work for work in problem.works if work.label in figures["questioned"]])
    rows: list[tuple[str, str, str | None]] = []
    for group, theirs in figures["questioned"].items():
        tally = Counter(verdict for work, verdict, _ in questioned if work.label == group).most_common()
        rows.append((f"Verdicts on the {group} papers", theirs, ", ".join(f"{n} to {name}" for name, n in tally)))
    for work, verdict, margin in questioned:
        for figure, theirs in figures["works"].get(work.name, {}).items():
            rows.append(
                (f"{figure.capitalize()} of {work.name}", theirs, verdict if figure == "verdict" else f"{margin:.4f}")
            )
    for label, theirs in figures["errors"].items():
        wrong = [verdict != label for work, verdict, _ in held_out if work.label == label]
        rows.append((f"Leave-one-out errors, {label}", theirs, f"{sum(wrong)} of {len(wrong)}"))
    mean_margin = np.mean([margin for _, _, margin in held_out])
    rows.append(("Mean margin of the undisputed papers", figures["mean_margin"], f"{mean_margin:.4f}"))
    missed = ", ".join(work.name for work, verdict, _ in held_out if verdict != work.label)
    caption = "A margin is the lead in score per transition."
    yield beside("verdicts", caption, rows, f"{figures['note']} We miss: {missed or 'none'}.")
    lines = [[work.name, work.label, verdict, f"{margin:.4f}"] for work, verdict, margin in questioned]
    yield Table(
        "questioned", "Our verdict on each questioned paper.", ["Work", "Group", "Verdict", "Margin"], [lines], 3
    )


def samples(method: str, figures: dict[str, str], reading: ReadOptions) -> Iterator[Block]:
    names = {
        "cross_validation": "Right in cross-validation",
        "test": "Right in test",
        "mean_margin": "Mean margin, where right",
        "margin_deviation": "Its standard deviation",
        "missed_margins": "Margins of the misses",
    }
    ours: list[str | None] = [None] * len(names)
    if reading.texts:
        problem = normalised_problem(replace(catalogue.find(figures["problem"]), reading=reading), DownloadCache())
        known, tested = ([work for work in problem.works if work.split == side] for side in ("train", "test"))
        for experiment in (problem, replace(problem, works=tuple(known), protocol="leave-one-out")):
            make_design(experiment, Setting())  # It refuses a folder that leaks, or that has too few samples.
        rounds = _judge(method, known, None), _judge(method, known, tested)
        right = [[margin for work, verdict, margin in each if verdict == work.label] for each in rounds]
        missed = [f"{margin:.5f}" for each in rounds for work, verdict, margin in each if verdict != work.label]
        margins = right[0] + right[1]
        spread = [f"{np.mean(margins):.4f}", f"{np.std(margins, ddof=1):.4f}"] if len(margins) > 1 else ["none"] * 2
        ours = [
            *(f"{len(r)} of {len(each)}" for r, each in zip(right, rounds, strict=True)),
            *spread,
            ", ".join(missed) or "none",
        ]
    rows = [(name, figures[key], figure) for (key, name), figure in zip(names.items(), ours, strict=True)]
    note = "" if reading.texts else "Not run: the texts are in copyright. With your own copy, add --texts FOLDER."
    yield beside("samples", "The known samples by leave-one-out, and then the test samples.", rows, note)


_FIGURES = "_published.yaml"


class Published(Strict):
    classifier: str
    worked_example: dict[str, Any]
    verdicts: dict[str, Any]
    ranks: dict[str, Any]
    samples: dict[str, str]


def replicate(options: RunOptions, seed: int, texts: Path | None, encoding: str | None) -> list[Block]:
    if encoding and not texts:
        raise TbenchError("--encoding is for the files of --texts. Leave it out.")
    folder = next(path for suite in built_in_suites().values() if ((path := Path(suite.folder)) / _FIGURES).exists())
    published, _ = read_yaml(folder / _FIGURES, Published)
    method = published.classifier
    blocks: list[Block] = [Heading("Khmelev and Tweedie (2001), replicated", level=1)]
    for title, experiment in (
        ("The DNA example", worked_example(method, published.worked_example)),
        (published.verdicts["problem"], verdicts(method, published.verdicts)),
        (published.ranks["problem"], rank_tables(method, published.ranks, folder, options, seed)),
        (
            published.samples["problem"],
            samples(method, published.samples, ReadOptions(encoding, str(texts) if texts else None)),
        ),
    ):
        blocks.append(Heading(title))
        try:
            blocks += experiment
        except UnavailableError as error:
            blocks.append(paragraph(f"Not run: {error}"))
    return blocks
