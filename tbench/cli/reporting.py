"""The commands that read stored results: report and errors."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec import to_builtins

from tbench import options
from tbench.cli import shared
from tbench.errors import TbenchError, counted
from tbench.terminal import notify, one_line

if TYPE_CHECKING:
    from tbench.results.predictions import Prediction

_IDLE_OPTIONS = {"csv": ("details", "published", "title"), "json": ("transpose",)}
_ERRORS_SHOWN = 20
_LINES_A_TEXT = 12


@click.command(
    cls=shared.ListsCommand,
    examples={
        "Compare all that you have run with the built-ins": "--baselines",
        "Write the tables for a paper about your classifier": "--baselines --focus mine.py --output paper",
        "Rank and test scores that were made elsewhere": "--scores scores.csv",
    },
)
@shared.classifiers("Compare only these classifiers, in this order.")
@shared.problems
@shared.add_all(options.SELECTION)
@shared.add_all(options.DISPLAY)
@shared.add_all(options.SCORES)
@shared.output_format("markdown", "csv", "latex", "html")
@click.option(
    "--output", type=shared.PATH, metavar="DIR", help="Write tables, figures, methods, BibTeX and a web page here."
)
@shared.overwrite
def report(output_format: str, output: Path | None, overwrite: bool, **given: Any) -> None:
    """Compare the stored results, and make tables and figures for a paper."""
    from tbench import api

    shared.refuse_idle_overwrite(overwrite, "--output", output)
    idle = [name for name in _IDLE_OPTIONS.get(output_format, ()) if given[name]]
    if idle and not output:
        raise TbenchError(f"--{idle[0]} has no effect with --format {output_format}. Use another format, or --output.")
    comparison = api.report(**given)
    text = comparison.render(output_format)
    if output:
        notify(f"Wrote {', '.join(path.name for path in comparison.save(output, overwrite))} in {output}.")
    click.echo(text, nl=False)


@click.command(
    cls=shared.ListsCommand,
    examples={
        "Read what markov got wrong": "-c markov -p essays",
        "Read only those that svm got right": "-c markov svm -p essays",
    },
)
@shared.classifiers(
    "Show the cases that A got wrong. With B, show only those that B got right.", metavar="A [B]", required=True
)
@shared.one_problem
@shared.add_all(options.SELECTION, "results", "baselines", "allow_stale")
@shared.add_all(options.SELECTION, "seed", several=False, help="Take the result with this seed.  [default: the lowest]")
@click.option("--limit", type=click.IntRange(1), help=f"Show this many.  [default: {_ERRORS_SHOWN}, or all in JSON]")
@shared.one_setting
@shared.reading
@shared.output_format()
def errors(
    classifiers: tuple[str, ...],
    problem: str,
    results: tuple[Path, ...],
    baselines: bool,
    allow_stale: bool,
    seed: int | None,
    limit: int | None,
    output_format: str,
    **given: Any,
) -> None:
    """Show the test cases that a classifier got wrong, beginning with its most confident errors."""
    from tbench.compare.mistakes import find_mistakes

    setting, reading = shared.make_setting(given), options.make_read_options(given)
    folders = results or [Path("results")]
    by_protocol = find_mistakes(folders, classifiers, problem, setting, reading, seed, baselines, allow_stale)
    cases = []
    for protocol, missed in by_protocol.items():
        named = {"protocol": protocol} if len(by_protocol) > 1 else {}
        cases += [to_builtins(case) | named for case in missed[:limit]]
        if output_format != "json":
            click.echo(f"Under {protocol}:\n\n" if named else "", nl=False)
            _print_mistakes(missed, classifiers, limit)
            click.echo("\n" if protocol != [*by_protocol][-1] else "", nl=False)
    if output_format == "json":
        shared.print_json(cases)


def _print_mistakes(missed: Sequence["Prediction"], classifiers: Sequence[str], limit: int | None) -> None:
    shown = missed[: limit or _ERRORS_SHOWN]
    for case in shown:
        answer = "no answer" if case.predicted is None else f"taken for {case.predicted}"
        text = textwrap.fill(one_line(case.text), 96, max_lines=_LINES_A_TEXT)
        click.echo(one_line(f"Case {case.id}, of {case.work}: {case.label}, {answer}"))
        click.echo(textwrap.indent(text, "    ") + "\n")
    summary = f"{classifiers[0]} missed {counted(len(missed), 'case')}"
    summary += f" that {classifiers[1]} got." if len(classifiers) > 1 else "."
    if len(shown) < len(missed):
        summary += f" These are the first {len(shown)}; see --limit."
    click.echo(one_line(summary))
