"""The command `attribute`, which ranks the candidates for the authorship of a text."""

from pathlib import Path
from typing import Any

import click

from tbench import options
from tbench.cli import shared
from tbench.errors import TbenchError
from tbench.options import NAME, SIZE, Option
from tbench.terminal import notify

_SIZES = (1, 10**18)


class _FilesLastCommand(shared.ListsCommand):
    """A command whose list options take one value if they would swallow every file, as `--skip-class A a.txt` would."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.MissingParameter:
            ctx.params.clear()
            return click.Command.parse_args(self, ctx, args)


@click.command(
    cls=_FilesLastCommand,
    examples={
        "Rank the authors in novels/ as candidates": "letter.txt --known novels",
        "Ask for a verdict that allows for other authors": "letter.txt --known novels --impostors others",
        "Look for changes of hand, and write a page": "letter.txt --known novels --window 500w --output evidence",
    },
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@shared.add(Option("known", NAME, "The candidates' works: a folder, or any other problem.", "DIR"), required=True)
@shared.add(Option("classifier", NAME, "The method that ranks them.", "CLASSIFIER", default="ensemble"), "-c")
@click.option("--closed", is_flag=True, help="Give a verdict, since you know that the author is a candidate.")
@shared.add(Option("impostors", NAME, "Give a verdict if it holds against these works by other authors.", "PROBLEM"))
@shared.add(Option("window", SIZE, "Look for changes of hand, by windows of bytes, or of words as in 500w.", "SIZE"))
@shared.add(Option("step", SIZE, "The distance between windows.  [default: the window]", "SIZE", bounds=_SIZES))
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a page here. It holds the questioned text.",
)
@shared.overwrite
@shared.output_format()
@shared.one_seed
@shared.add_all(options.TRIALS, "tune")
@shared.one_setting
@shared.reading
@shared.workers
def attribute(
    files: tuple[Path, ...], known: str, output: Path | None, overwrite: bool, output_format: str, **given: Any
) -> None:
    """Rank the candidates for each file and say how sure that is. --closed or --impostors adds a verdict."""
    from tbench.attribution.problems import find_problems
    from tbench.attribution.questioned import Windowing
    from tbench.attribution.summary import as_text
    from tbench.attribution.verdicts import AttributionOptions, attribute
    from tbench.data.catalogue import own_files
    from tbench.data.download import DownloadCache
    from tbench.data.layouts.documents import read_document
    from tbench.files import one_encoding_notice
    from tbench.model_selection.prepare import normalised_problem
    from tbench.plugins import registry
    from tbench.runner.plan import parse_tuning

    shared.refuse_idle_overwrite(overwrite, "--output", output)
    if given["closed"] and given["impostors"]:
        raise TbenchError("--closed says that the author is a candidate, and --impostors tests that. Give only one.")
    windowing = Windowing(given["window"], given["step"])
    reference, setting = registry.resolve(given["classifier"]), shared.make_setting(given)
    tuning, run_options = parse_tuning(given["tune"]), options.make_run_options(given)
    reading = options.make_read_options(given)
    with one_encoding_notice():
        texts = {str(path): read_document(path, reading) for path in files}
    entries = find_problems(known, given["impostors"], reading)
    problem = normalised_problem(entries[0], DownloadCache(), setting)
    impostors = normalised_problem(entries[1], DownloadCache()) if given["impostors"] else None
    attribution_options = AttributionOptions(
        reference,
        setting,
        given["seed"],
        tuning,
        given["closed"],
        windowing if windowing.size or output else None,  # The page has a plot of the windows.
        impostors,
    )
    results = attribute(texts, problem, attribution_options, run_options)
    if output_format == "json":
        shared.print_json(results.attributions)
    else:
        click.echo(as_text(results.attributions))
    if output:
        from tbench.attribution.page import write_page

        inputs = [*files, *(path for entry in entries for path in own_files(entry))]
        page = write_page(results, attribution_options, run_options, output, inputs, overwrite)
        notify(f"Wrote {page}. It holds the questioned text in full, so anyone who has the page can read it.")
