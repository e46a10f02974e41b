"""The command `explain`, which shows what a classifier has learnt of two classes."""

from pathlib import Path
from typing import Any

import click

from tbench import options
from tbench.cli import shared
from tbench.cli.help import CommandWithExamples
from tbench.errors import listed
from tbench.options import NAME, Option
from tbench.terminal import notify


@click.command(
    cls=CommandWithExamples,
    examples={
        "See which words tell two authors apart": "-c cosine-delta -p novels Austen Eliot",
        "Explain one text, with a figure": "-c markov -p novels Austen Eliot --text letter.txt --output why",
    },
)
@click.argument("a")
@click.argument("b")
@shared.add(Option("classifier", NAME, "The method to explain.", "CLASSIFIER"), "-c", required=True)
@shared.one_problem
@shared.add(Option("text", options.PATH, "Explain this text, as one case.", "FILE"))
@click.option("--output", type=shared.PATH, metavar="DIR", help="Write the figures and the table here.")
@shared.overwrite
@shared.output_format()
@shared.one_seed
@shared.add_all(options.SETTINGS, "case_size", "keep_case", "whole_works", "join", "normalise", "mask", several=False)
@shared.reading
@shared.add_all(options.EXECUTION, "timeout", "debug")
def explain(
    a: str, b: str, text: Path | None, output: Path | None, overwrite: bool, output_format: str, **given: Any
) -> None:
    """Show which features tell class A from class B.

    The classifier is fitted on the problem's training works.
    """
    from tbench.data import catalogue
    from tbench.data.download import DownloadCache
    from tbench.data.layouts.documents import read_document
    from tbench.explain import explain
    from tbench.model_selection.prepare import normalised_problem
    from tbench.plugins import registry
    from tbench.reporting import explanation as reporting
    from tbench.reporting.text import as_terminal

    shared.refuse_idle_overwrite(overwrite, "--output", output)
    reference, setting = registry.resolve(given["classifier"]), shared.make_setting(given)
    reading = options.make_read_options(given)
    content = read_document(text, reading) if text else None
    entry = catalogue.find(given["problem"])
    if text:
        reading = catalogue.without_unused_encoding([entry], reading)
    [entry] = catalogue.with_reading([entry], reading)
    problem = normalised_problem(entry, DownloadCache(), setting)
    explanation = explain(reference, problem, setting, (a, b), content, given["seed"], options.make_run_options(given))
    if output:
        names = reporting.write(
            explanation, output, [*catalogue.own_files(entry), *([text] if text else [])], overwrite
        )
        notify(f"Wrote {listed(names)} in {output}.")
    if output_format == "json":
        shared.print_json(reporting.as_data(explanation))
    else:
        click.echo(as_terminal(reporting.as_blocks(explanation, reference.name, str(text))), nl=False)
