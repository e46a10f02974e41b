"""tbench run

tbench import

tbench reproduce

tbench replicate
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tbench.cli import options

if TYPE_CHECKING:
    from tbench.runner.outcome import Outcome


@click.command(cls=options.ListsCommand)
@click.option(
    "-c",
    "--classifier",
    "classifiers",
    multiple=True,
    required=True,
    metavar="CLASSIFIER...",
    help="A name, file.py:Name or module:Name, with any :key=value,key=value. `all` is the built-ins without extras.",
)
@options.problems
@options.results
@options.output_format()
@click.option("--seed", type=options.SEED, multiple=True, metavar="N...", help="Run with each seed.  [default: 0]")
@click.option("--tune", multiple=True, metavar="KEY=V1,V2...", help="Choose a parameter's value within each fold.")
@click.option(
    "--case-size", type=int, multiple=True, metavar="BYTES...", help="The least size of a case.  [default: 999]"
)
@click.option("--train-works", type=int, multiple=True, metavar="N...", help="Train on at most N works a class.")
@options.common_settings
@options.reading
@click.option("--force", is_flag=True, help="Recompute stored results.")
@options.execution
def run(
    classifiers: tuple[str, ...], problems: tuple[str, ...], suites: tuple[str, ...], output_format: str, **given: Any
) -> int:
    """Run classifiers on problems, store the results and print them.

    With no problem named, this takes every problem of the default suite whose texts can be had. Each combination of
    seed, case size and number of training works is a trial.
    """
    from tbench.api import run

    results = run(classifiers, problems, suite=suites, **given)
    if output_format == "json":
        options.print_json(list(results))
    else:
        click.echo(repr(results))
        _print_comparisons(results._outcomes)
    faults = {"failed", "unavailable"} if problems or suites else {"failed"}
    return int(any(row["status"] in faults for row in results))


def _print_comparisons(outcomes: Sequence["Outcome"]) -> None:
    from tbench.reporting.run_table import grouped

    for in_suite in grouped(outcomes, lambda each: each.problem.suite):
        if len({each.trial.classifier for each in in_suite}) > 1 and any(each.status == "ok" for each in in_suite):
            from tbench.compare.selection import from_outcomes
            from tbench.reporting.tables import after_run

            click.echo("\n" + after_run(from_outcomes(in_suite)), nl=False)


@click.command("import", cls=options.ListsCommand)
@click.argument("name")
@click.argument("file", type=options.PATH)
@options.one_problem
@options.results
@options.overwrite
@options.seed
@options.one_setting
@options.reading
@options.output_format()
def import_(
    name: str, file: Path, problem: str, results: Path, overwrite: bool, seed: int, output_format: str, **given: Any
) -> None:
    """Store predictions made elsewhere as the result of NAME.

    FILE has a label a line, in the order of the test cases in `tbench export`, or is a table of id and predicted.
    Give the seed and settings that you gave to `export`.
    """
    from tbench.reporting.run_table import run_tables
    from tbench.results.predictions import imported_result, store_imported
    from tbench.results.store import ResultsFolder
    from tbench.runner.outcome import with_notices

    result = imported_result(name, options.entry_of(problem, given), options.setting_of(given), seed, file)
    store_imported(result, ResultsFolder(results), file, overwrite)
    outcome = with_notices(result, [], cached=False)
    if output_format == "json":
        options.print_json([outcome.summary()])
    else:
        click.echo(run_tables([outcome]))


@click.command()
@click.argument("folder", metavar="DIR", type=options.PATH)
@options.execution
@options.output_format()
def reproduce(folder: Path, output_format: str, **execution: Any) -> int:
    """Run again the trials in DIR/experiment.yaml, which `report --output` writes, and compare the predictions.

    It runs the plugins and programs that the file names, with your rights. Nothing is stored.
    """
    from msgspec import to_builtins

    from tbench.options import RunOptions
    from tbench.reproduce import as_text, has_succeeded, reproduce
    from tbench.results.experiment import read_experiment

    checks = reproduce(read_experiment(folder), RunOptions(**execution))
    if output_format == "json":
        options.print_json(to_builtins(checks))
    else:
        click.echo(as_text(checks))
    return int(not has_succeeded(checks))


@click.command()
@options.results
@click.option("--texts", type=options.PATH, metavar="DIR", help="Your copy of the texts that are in copyright.")
@options.encoding
@options.seed
@click.option("--force", is_flag=True, help="Recompute stored results.")
@options.output_format("markdown")
def replicate(
    results: Path, texts: Path | None, encoding: str | None, seed: int, force: bool, output_format: str
) -> None:
    """Print Khmelev and Tweedie's published figures beside ours."""
    from tbench.options import RunOptions
    from tbench.replicate import replicate
    from tbench.reporting.text import as_data, as_markdown, as_terminal

    blocks = replicate(RunOptions(results, force=force), seed, texts, encoding)
    if output_format == "json":
        options.print_json(as_data(blocks))
    else:
        render = as_markdown if output_format == "markdown" else as_terminal
        click.echo(render(blocks), nl=False)
