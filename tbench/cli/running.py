"""The commands that run classifiers on problems: run, reproduce and replicate."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tbench import options
from tbench.cli import shared
from tbench.cli.help import CommandWithExamples
from tbench.metrics import OFFICIAL
from tbench.terminal import notify

if TYPE_CHECKING:
    from tbench.runner.outcome import Outcome


@click.command(
    cls=shared.ListsCommand,
    examples={
        "Run the reference classifier on the default suite": "--classifier markov",
        "Try your own classifier while the test texts stay unseen": "-c mine.py --dev",
        "Compare two built-ins on novels/, with a subfolder for each author": "-c cosine-delta:words=300 svm -p novels",
        "Classify the rows of a table": "-c svm -p reviews.csv --columns text=review,label=stars",
    },
)
@shared.classifiers(
    "The name of a built-in (see `tbench list`), your own file.py, or module:Name. Parameters follow a colon, "
    "as in svm:c=0.5. `all` stands for every built-in that needs no extra library.",
    required=True,
)
@shared.problems
@shared.add_all(options.TRIALS)
@shared.add_all(options.SETTINGS)
@shared.add(options.FOLD_CASE, hidden=True)  # The help shows it beside --keep-case.
@shared.reading
@shared.add_all(options.EXECUTION)
@shared.output_format()
def run(classifiers: tuple[str, ...], problems: tuple[str, ...], output_format: str, **given: Any) -> int:
    """Run classifiers on problems, store the results and print them.

    With no problem named, this runs the default suite, and downloads its texts if need be. An option that is shown
    with ... takes several values, and every combination of them is run. A stored result is reused if nothing that
    decides it has changed.

    A work is a whole text, such as a book or a table's row. A case is what a classifier sees: a row, or about a
    kilobyte of a longer work.
    """
    from tbench import api

    results = api.run(classifiers, problems, **given)
    if output_format == "json":
        shared.print_json(list(results))
    else:
        click.echo(repr(results))
        _print_comparisons(results._outcomes, given["metric"] or OFFICIAL)
    faults = {"failed", "unavailable"} if problems or given["suite"] else {"failed"}
    return int(any(outcome.status in faults for outcome in results._outcomes))


def _print_comparisons(outcomes: Sequence["Outcome"], metric: str) -> None:
    """Print a short comparison for each suite on which several classifiers were run."""
    from tbench.reporting.run_table import grouped

    for in_suite in grouped(outcomes, lambda each: each.problem.suite):
        if len({each.trial.classifier for each in in_suite}) > 1 and any(each.status == "ok" for each in in_suite):
            from tbench.compare.selection import from_outcomes
            from tbench.reporting.tables import after_run

            click.echo("\n" + after_run(from_outcomes(in_suite), metric), nl=False)


@click.command(
    cls=CommandWithExamples, examples={"Check the results behind a report that was written to paper/": "paper"}
)
@click.argument("folder", metavar="DIR", type=shared.PATH)
@shared.workers
@shared.output_format()
def reproduce(folder: Path, output_format: str, **given: Any) -> int:
    """Run the trials behind a report again, and check that they give the same predictions.

    The trials are listed in DIR/experiment.yaml, which `report --output` writes. This runs the plugins and programs
    that the file names, with your rights. Nothing is stored.
    """
    from tbench.reproduce import as_text, has_succeeded, reproduce
    from tbench.results.experiment import read_experiment

    checks = reproduce(read_experiment(folder), options.make_run_options(given))
    if output_format == "json":
        shared.print_json(checks)
    else:
        click.echo(as_text(checks))
    return int(not has_succeeded(checks))


@click.command(
    cls=CommandWithExamples, examples={"Write the comparison as a page with figures": "--output replication"}
)
@click.option("--texts", type=shared.PATH, metavar="DIR", help="Your copy of the texts that are in copyright.")
@shared.add(options.ENCODING)
@shared.one_seed
@shared.add_all(options.EXECUTION, "results", "force")
@click.option("--output", type=shared.PATH, metavar="DIR", help="Also write the report here, with its figures.")
@shared.overwrite
@shared.output_format("markdown")
def replicate(
    texts: Path | None, encoding: str | None, output: Path | None, overwrite: bool, output_format: str, **given: Any
) -> None:
    """Print Khmelev and Tweedie's published figures beside ours, and try what they propose."""
    from tbench.replicate import replicate, write_report
    from tbench.reporting.blocks import Figure
    from tbench.reporting.text import as_data, as_markdown, as_terminal

    shared.refuse_idle_overwrite(overwrite, "--output", output)
    blocks = replicate(options.make_run_options(given), given["seed"], texts, encoding)
    if output:
        notify(f"Wrote {write_report(blocks, output, overwrite)}.")
    if output_format == "json":
        shared.print_json(as_data(blocks))
    else:
        render = as_markdown if output_format == "markdown" else as_terminal
        click.echo(render(block for block in blocks if not isinstance(block, Figure)), nl=False)
