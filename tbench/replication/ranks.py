"""The experiments that rank many authors."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tbench import catalogue
from tbench.errors import UnavailableError
from tbench.model import ProtocolName, Setting
from tbench.plugins import registry
from tbench.rendering.blocks import Block, Table, paragraph
from tbench.replication.tables import beside
from tbench.results.metrics import rank_histogram, true_class_ranks
from tbench.results.record import Result
from tbench.running import runner
from tbench.running.options import Options
from tbench.specs.steps.pieces import read_facts

_COUNTS = (*(f"Rank {rank}" for rank in range(5)), "Above rank 4")
_DERIVED = {"mean": "Mean rank", "first_three": "Among the first three", "error_a_comparison": "Error a comparison"}


def rank_tables(method: str, figures: dict[str, Any], folder: Path, options: Options, seed: int) -> Iterator[Block]:
    protocols: tuple[ProtocolName, ...] = ("leave-one-out", "one-held-out")
    results: list[Result] = []
    run = None
    for protocol in protocols:
        if run is None or run.result:  # After a failed download, the second experiment is not tried.
            entries, settings = [catalogue.find(figures["problem"])], [Setting(protocol)]
            request = runner.Request([(registry.resolve(method), None)], entries, settings=settings, seeds=[seed])
            [run] = runner.run(request, options)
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
    histogram, ranks = rank_histogram(result), true_class_ranks(result)
    assert histogram and ranks is not None
    # The paper takes a right answer to be as many independent comparisons won as there are authors.
    error = 1 - (histogram[0] / len(ranks)) ** (1 / len(result.classes))
    return dict(zip(_COUNTS, map(str, [*histogram[:5], sum(histogram[5:])]), strict=True)) | {
        _DERIVED["mean"]: f"{ranks.mean():.3f}",
        _DERIVED["first_three"]: f"{sum(histogram[:3]) / len(ranks):.2%}",
        _DERIVED["error_a_comparison"]: f"{error:.3%}",
    }


def _ranks_by_class(result: Result) -> dict[str, list[float]]:
    ranks = true_class_ranks(result)
    assert ranks is not None
    by_class: dict[str, list[float]] = {}
    for label, rank in zip(result.cases.label, ranks.tolist(), strict=True):
        by_class.setdefault(label, []).append(rank)
    return by_class
