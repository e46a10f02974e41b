"""Repeat the experiments of Khmelev and Tweedie (2001), and set our figures beside the published ones.

The published figures, and the problem on which each experiment is repeated, are in a suite's `_published.yaml`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from tbench.data import catalogue
from tbench.data.download import DownloadCache
from tbench.data.specs.steps import read_facts
from tbench.data.specs.yaml_reader import Strict, read_yaml
from tbench.errors import TbenchError, UnavailableError
from tbench.model import ReadOptions, Setting, Work
from tbench.model_selection.design import make_design
from tbench.model_selection.prepare import normalised_problem
from tbench.options import RunOptions
from tbench.output import write_output
from tbench.plugins import contract, registry
from tbench.plugins.loading import Plugin
from tbench.proposals import Proposals, try_proposals
from tbench.reporting.blocks import Block, Figure, Heading, Table, paragraph
from tbench.reporting.images import image
from tbench.reporting.text import as_markdown
from tbench.results.record import Result
from tbench.runner.execution import RunRequest, run_request

_PUBLISHED_FILE = "_published.yaml"
_REPORT_FILE = "replication.md"
_RANK_BINS = (*(f"Rank {rank}" for rank in range(5)), "Above rank 4")

_Row = tuple[str, str, str | None]  # A figure's name, its published value, and ours if the experiment was run.


class _WorkedExample(Strict):
    alphabet: str
    sequence: str
    counts: list[str]


class _Verdicts(Strict):
    problem: str
    errors: dict[str, str]
    mean_margin: str
    questioned: dict[str, str]
    works: dict[str, dict[str, str]]
    note: str


class _RankFigures(Strict):
    counts: list[str]
    mean: str
    first_three: str | None = None
    error_a_comparison: str | None = None


class _Ranks(Strict):
    problem: str
    authors: str
    leave_one_out: _RankFigures
    one_held_out: _RankFigures
    note: str


class _Samples(Strict):
    problem: str
    cross_validation: str
    test: str
    mean_margin: str
    margin_deviation: str
    missed_margins: str


class _Published(Strict):
    """The paper's figures for each experiment. They are text, so that they keep the digits that were printed."""

    classifier: str
    worked_example: _WorkedExample
    verdicts: _Verdicts
    ranks: _Ranks
    samples: _Samples
    proposals: Proposals


class _Prediction(Struct, frozen=True):
    """The class that a work is given, and the margin, which is that class's lead in score per transition."""

    work: Work
    label: str
    margin: float

    @property
    def is_right(self) -> bool:
        return self.label == self.work.label


def replicate(options: RunOptions, seed: int, texts: Path | None, encoding: str | None) -> list[Block]:
    """Run every experiment whose texts can be had, and return the report.

    `texts` is the user's own copy of the samples that are in copyright, and `encoding` that of its files.
    """
    if encoding and not texts:
        raise TbenchError("--encoding is for the files of --texts. Leave it out.")
    folders = (Path(suite.folder) for suite in catalogue.built_in_suites().values())
    folder = next(folder for folder in folders if (folder / _PUBLISHED_FILE).exists())
    published, _ = read_yaml(folder / _PUBLISHED_FILE, _Published)
    classifier, reading = published.classifier, ReadOptions(encoding, str(texts) if texts else None)
    experiments = {
        "The DNA example": _worked_example(classifier, published.worked_example),
        published.verdicts.problem: _verdicts(classifier, published.verdicts),
        published.ranks.problem: _ranks(classifier, published.ranks, folder, options, seed),
        published.samples.problem: _samples(classifier, published.samples, reading),
        "The paper's proposals": try_proposals(published.proposals, options, seed),
    }
    blocks: list[Block] = [Heading("Khmelev and Tweedie (2001), replicated", level=1)]
    for title, experiment in experiments.items():
        blocks.append(Heading(title))
        try:
            blocks += experiment  # Each is a generator, so it runs here.
        except UnavailableError as error:
            blocks.append(paragraph(f"Not run: {error}"))
    return blocks


def write_report(blocks: Sequence[Block], folder: Path, overwrite: bool) -> Path:
    """Write the report as Markdown, with its figures beside it as SVG, and return its path."""
    files = {f"{block.name}.svg": image(block, "svg") for block in blocks if isinstance(block, Figure)}
    write_output(folder, "replication", files | {_REPORT_FILE: as_markdown(blocks).encode()}, overwrite=overwrite)
    return folder / _REPORT_FILE


def _worked_example(classifier: str, published: _WorkedExample) -> Iterator[Block]:
    """Count the transitions in the paper's sequence of DNA."""
    letters, texts = published.alphabet, [published.sequence]
    chain = Plugin(registry.resolve(f"{classifier}:alphabet={letters},drop_capitals=false")).make(0)
    counts = chain.fit(texts, [""]).transition_counts(texts)[0, 1:, 1:]  # The first symbol is the space.
    rows = [
        (f"From {letter.upper()}", theirs, " ".join(map(str, ours)))
        for letter, theirs, ours in zip(letters, published.counts, counts, strict=True)
    ]
    yield _comparison_table("dna", f"Transitions to {', '.join(letters.upper())}.", rows)


def _verdicts(classifier: str, published: _Verdicts) -> Iterator[Block]:
    """Attribute the questioned papers, and the undisputed ones by leave-one-out."""
    problem = normalised_problem(catalogue.find(published.problem), DownloadCache())
    held_out = _leave_one_out(classifier, problem.scored_works)
    questioned_works = [work for work in problem.works if work.label in published.questioned]
    questioned = _predict(classifier, problem.scored_works, questioned_works)

    rows: list[_Row] = []
    for group, theirs in published.questioned.items():
        counts = Counter(each.label for each in questioned if each.work.label == group).most_common()
        rows.append((f"Verdicts on the {group} papers", theirs, ", ".join(f"{n} to {name}" for name, n in counts)))
    for each in questioned:
        ours = {"verdict": each.label, "margin": f"{each.margin:.4f}"}
        for figure, theirs in published.works.get(each.work.name, {}).items():
            rows.append((f"{figure.capitalize()} of {each.work.name}", theirs, ours[figure]))
    for label, theirs in published.errors.items():
        is_wrong = [not each.is_right for each in held_out if each.work.label == label]
        rows.append((f"Leave-one-out errors, {label}", theirs, f"{sum(is_wrong)} of {len(is_wrong)}"))
    mean_margin = np.mean([each.margin for each in held_out])
    rows.append(("Mean margin of the undisputed papers", published.mean_margin, f"{mean_margin:.4f}"))
    missed = ", ".join(each.work.name for each in held_out if not each.is_right)
    note = f"{published.note} We miss: {missed or 'none'}."
    yield _comparison_table("verdicts", "A margin is the lead in score per transition.", rows, note)

    header = ["Work", "Group", "Verdict", "Margin"]
    lines = [[each.work.name, each.work.label, each.label, f"{each.margin:.4f}"] for each in questioned]
    yield Table("questioned", "Our verdict on each questioned paper.", header, [lines], left=3)


def _ranks(classifier: str, published: _Ranks, folder: Path, options: RunOptions, seed: int) -> Iterator[Block]:
    """Rank many authors for each book, by leave-one-out and with one book of each author held out."""
    results: list[Result] = []
    failure = None
    for protocol, theirs in (("leave-one-out", published.leave_one_out), ("one-held-out", published.one_held_out)):
        ours = {}
        if not failure:  # After a failed download, the second experiment is not tried.
            classifiers, problems = [(registry.resolve(classifier), None)], [catalogue.find(published.problem)]
            [run] = run_request(RunRequest(classifiers, problems, settings=[Setting(protocol)], seeds=[seed]), options)
            if run.result:
                results.append(run.result)
                ours = _by_name(_rank_figures(run.result))
            else:
                failure = UnavailableError(str(run.reason))
        rows = [(name, figure, ours.get(name)) for name, figure in _by_name(theirs).items()]
        yield _comparison_table(protocol, f"Books by the rank of their true author, under {protocol}.", rows)
    if failure:
        raise failure
    yield paragraph(published.note, f"Our draw has the seed {seed}.")
    yield _authors_table(read_facts(folder / published.authors), *results)


def _rank_figures(result: Result) -> _RankFigures:
    """Return our counterparts of the paper's figures for the ranks of the true authors."""
    histogram, ranks = result.rank_histogram(), result.cases.rank
    assert histogram and ranks is not None
    # The paper takes a right answer to be as many independent comparisons won as there are authors.
    error = 1 - (histogram[0] / len(ranks)) ** (1 / len(result.classes))
    return _RankFigures(
        counts=[str(count) for count in (*histogram[:5], sum(histogram[5:]))],
        mean=f"{sum(ranks) / len(ranks):.3f}",
        first_three=f"{sum(histogram[:3]) / len(ranks):.2%}",
        error_a_comparison=f"{error:.3%}",
    )


def _by_name(figures: _RankFigures) -> dict[str, str]:
    named = {
        **dict(zip(_RANK_BINS, figures.counts, strict=True)),
        "Mean rank": figures.mean,
        "Among the first three": figures.first_three,
        "Error a comparison": figures.error_a_comparison,
    }
    return {name: figure for name, figure in named.items() if figure is not None}


def _authors_table(published: Sequence[Mapping[str, str]], leave_one_out: Result, one_held_out: Result) -> Table:
    all_ranks, held_out_ranks = _ranks_by_class(leave_one_out), _ranks_by_class(one_held_out)
    rows = [
        {
            "Author": theirs["author"],
            "Their texts": theirs["texts"],
            "Our texts": str(len(all_ranks[theirs["author"]])),
            "Their held-out rank": theirs["held_out_rank"],
            "Our held-out rank": f"{held_out_ranks[theirs['author']][0]:g}",
            "Their mean": f"{float(theirs['mean_rank']):.2f}",
            "Our mean": f"{np.mean(all_ranks[theirs['author']]):.2f}",
        }
        for theirs in published
    ]
    caption = "By author: the rank of one held-out book, and the mean under leave-one-out."
    return Table("authors", caption, list(rows[0]), [[list(row.values()) for row in rows]])


def _ranks_by_class(result: Result) -> dict[str, list[float]]:
    assert result.cases.rank is not None
    by_class: dict[str, list[float]] = {}
    for label, rank in zip(result.cases.label, result.cases.rank, strict=True):
        by_class.setdefault(label, []).append(rank)
    return by_class


def _samples(classifier: str, published: _Samples, reading: ReadOptions) -> Iterator[Block]:
    """Attribute the samples that are in copyright, if the user has a copy of them."""
    theirs = {
        "Right in cross-validation": published.cross_validation,
        "Right in test": published.test,
        "Mean margin, where right": published.mean_margin,
        "Its standard deviation": published.margin_deviation,
        "Margins of the misses": published.missed_margins,
    }
    ours = _sample_figures(classifier, published.problem, reading) if reading.texts else [None] * len(theirs)
    rows = list(zip(theirs, theirs.values(), ours, strict=True))
    note = "" if reading.texts else "Not run: the texts are in copyright. With your own copy, add --texts FOLDER."
    yield _comparison_table("samples", "The known samples by leave-one-out, and then the test samples.", rows, note)


def _sample_figures(classifier: str, name: str, reading: ReadOptions) -> list[str]:
    """Return our figures for the samples, in the order of their table."""
    problem = normalised_problem(replace(catalogue.find(name), reading=reading), DownloadCache())
    training, test = ([work for work in problem.works if work.split == side] for side in ("train", "test"))
    for experiment in (problem, replace(problem, works=tuple(training), protocol="leave-one-out")):
        make_design(experiment, Setting())  # It refuses a folder that leaks, or that has too few samples.
    held_out, tested = _leave_one_out(classifier, training), _predict(classifier, training, test)
    margins = [each.margin for each in held_out + tested if each.is_right]
    return [
        f"{sum(each.is_right for each in held_out)} of {len(held_out)}",
        f"{sum(each.is_right for each in tested)} of {len(tested)}",
        f"{np.mean(margins):.4f}" if len(margins) > 1 else "none",
        f"{np.std(margins, ddof=1):.4f}" if len(margins) > 1 else "none",
        ", ".join(f"{each.margin:.5f}" for each in held_out + tested if not each.is_right) or "none",
    ]


def _leave_one_out(classifier: str, works: Sequence[Work]) -> list[_Prediction]:
    return [_predict(classifier, [other for other in works if other is not work], [work])[0] for work in works]


def _predict(classifier: str, training: Sequence[Work], test: Sequence[Work]) -> list[_Prediction]:
    """Fit the chain and predict whole works. The runner is not used, because a margin needs the chain's own counts."""
    chain, texts = Plugin(registry.resolve(classifier)).make(0), [work.text for work in test]
    chain.fit([work.text for work in training], [work.label for work in training])
    predictions = contract.predict(chain, texts, chain.classes_)
    assert predictions.scores is not None
    ordered = np.sort(predictions.scores, axis=1)
    margins = (ordered[:, -1] - ordered[:, -2]) / np.maximum(chain.transition_counts(texts).sum(axis=(1, 2)), 1)
    return [
        _Prediction(work, str(label), margin)
        for work, label, margin in zip(test, predictions.predicted, margins.tolist(), strict=True)
    ]


def _comparison_table(name: str, caption: str, rows: Sequence[_Row], note: str = "") -> Table:
    """Return a table of the published figures and ours, which says whether each pair agrees."""
    lines = []
    for figure, theirs, ours in rows:
        if ours is None:
            lines.append([figure, theirs, "", "not run"])
        else:
            lines.append([figure, theirs, ours, "same" if ours == theirs else "differs"])
    return Table(name, caption, ("Figure", "Published", "Ours", "Agreement"), [lines], notes=[note] if note else [])
