"""tbench report

tbench errors
"""

import textwrap
from pathlib import Path
from typing import Any

import click

from tbench import metrics
from tbench.cli import options
from tbench.errors import TbenchError, counted
from tbench.terminal import notify, one_line

_IDLE_OPTIONS = {"csv": ("times", "details", "published", "title"), "json": ("transpose",)}


@click.command(cls=options.ListsCommand)
@click.option("-c", "--classifier", "classifiers", multiple=True, metavar="CLASSIFIER...", help="Columns, in order.")
@options.problems
@click.option("--results", type=options.PATH, help="Where results are stored.  [default: results]")
@click.option("--baselines", is_flag=True, help="Add the built-ins' results that ship with tbench.")
@click.option(
    "--seed", type=options.SEED, multiple=True, metavar="N...", help="Take only the results with these seeds."
)
@click.option("--dev", is_flag=True, help="Take only the results that were made with --dev.")
@click.option("--scores", type=options.PATH, help="Compare a CSV file: a row a problem, a column a classifier.")
@click.option("--lower-is-better", is_flag=True, help="The scores are error rates or the like.")
@options.encoding
@options.once(
    "--metric",
    metavar="NAME",
    help=f"{', '.join(metrics.choices())}, or official for each problem's own.  [default: accuracy]",
)
@options.once("--unit", type=click.Choice(["case", "work"]), help="Score each case (the default), or each work once.")
@click.option("--alpha", type=float, default=0.05, show_default=True, help="The level of tests and intervals.")
@options.once("--focus", metavar="NAME", help="Test this classifier against each other, and no other pairs.")
@click.option("--rename", multiple=True, metavar="OLD=NEW...", help="Show a classifier under another name.")
@click.option("--title", help="The report's title.")
@click.option("--transpose", is_flag=True, help="Show classifiers as rows.")
@click.option("--published", is_flag=True, help="Add the scores that papers report. They enter no rank or test.")
@click.option("--times", is_flag=True, help="Add each classifier's time.")
@click.option("--details", is_flag=True, help="Add each problem's intervals, tests, confusions and missed works.")
@options.output_format("markdown", "csv", "latex", "html")
@click.option("--output", type=options.PATH, metavar="DIR", help="Also write tables, figures, methods and BibTeX.")
@options.overwrite
def report(suites: tuple[str, ...], output_format: str, output: Path | None, overwrite: bool, **choices: Any) -> None:
    """Compare stored results: a verdict, ranks, tests, and tables and figures for a paper."""
    from tbench.api import report

    options.refuse_idle_overwrite(overwrite, "--output", output)
    idle = [name for name in _IDLE_OPTIONS.get(output_format, ()) if choices[name]]
    if idle and not output:
        raise TbenchError(f"--{idle[0]} has no effect with --format {output_format}. Use another format, or --output.")
    comparison = report(suite=suites, **choices)
    text = comparison.render(output_format)
    if output:
        notify(f"Wrote {', '.join(path.name for path in comparison.save(output, overwrite))} in {output}.")
    click.echo(text, nl=False)


_SHOWN = 20
_LINES_A_TEXT = 12


@click.command(cls=options.ListsCommand)
@click.option(
    "-c", "--classifier", "classifiers", multiple=True, required=True, metavar="A [B]", help="What A missed, and B got."
)
@options.one_problem
@options.results
@click.option("--baselines", is_flag=True, help="Also look in the built-ins' results that ship with tbench.")
@options.once("--seed", type=options.SEED, help="Take the result with this seed.  [default: the lowest]")
@click.option("--limit", type=click.IntRange(1), help=f"Show this many.  [default: {_SHOWN}, or all in JSON]")
@options.one_setting
@options.reading
@options.output_format()
def errors(
    classifiers: tuple[str, ...],
    problem: str,
    results: Path,
    baselines: bool,
    seed: int | None,
    limit: int | None,
    output_format: str,
    **given: Any,
) -> None:
    """Show the test cases that a classifier missed, the surest first."""
    from msgspec import to_builtins

    from tbench.compare.mistakes import find_mistakes

    setting, reading = options.setting_of(given), options.reading_of(given)
    found = find_mistakes(results, classifiers, problem, setting, reading, seed, baselines)
    if output_format == "json":
        options.print_json(to_builtins(found[:limit]))
        return
    shown = found[: limit or _SHOWN]
    for each in shown:
        answer = "no answer" if each.predicted is None else f"taken for {each.predicted}"
        text = textwrap.fill(one_line(each.text), 96, max_lines=_LINES_A_TEXT)
        click.echo(one_line(f"Case {each.id}, of {each.work}: {each.label}, {answer}"))
        click.echo(textwrap.indent(text, "    ") + "\n")
    summary = f"{classifiers[0]} missed {counted(len(found), 'case')}" + "".join(
        f" that {b} got" for b in classifiers[1:]
    )
    click.echo(one_line(summary + (f". These are the first {len(shown)}; see --limit." if shown != found else ".")))
