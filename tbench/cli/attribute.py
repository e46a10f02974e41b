"""The command `attribute`, which ranks the candidates for the authorship of a text."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tbench import options
from tbench.cli import shared
from tbench.options import INTEGER, NAME, Option
from tbench.terminal import notify


class _FilesLastCommand(shared.ListsCommand):
    """A command whose list options take one value if they would swallow every file, as `--skip-class A a.txt` would."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.MissingParameter:
            ctx.params.clear()
            return click.Command.parse_args(self, ctx, args)


@click.command(cls=_FilesLastCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@shared.add(Option("known", NAME, "The candidates' works: a folder, or any other problem.", "DIR"), required=True)
@shared.add(Option("classifier", NAME, "The method that ranks them.", "CLASSIFIER", default="ensemble"), "-c")
@click.option("--closed", is_flag=True, help="The author is known to be a candidate, so never abstain on fit.")
@shared.add(Option("window", INTEGER, "Also give a verdict for each stretch of this size.", "BYTES"))
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Write a page here.")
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
    """Rank the candidates for each file and say how often that is right, or abstain and say why."""
    from tbench.attribution.candidates import UNKNOWN_AUTHOR_LABELS
    from tbench.attribution.questioned import WindowSize, check_window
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
    check_window(given["window"])
    reference, setting = registry.resolve(given["classifier"]), shared.make_setting(given)
    # The page has a plot of the stretches.
    window: WindowSize = given["window"] or ("automatic" if output else None)
    attribution_options = AttributionOptions(
        reference, setting, given["seed"], parse_tuning(given["tune"]), given["closed"], window
    )
    run_options = options.make_run_options(given)
    with one_encoding_notice():
        texts = {str(path): read_document(path, options.make_read_options(given)) for path in files}
    entry = shared.find_problem(known, given | ({"encoding": None} if _has_its_own_encoding(known, given) else {}))
    entry = replace(entry, expected_classes=UNKNOWN_AUTHOR_LABELS)
    problem = normalised_problem(entry, DownloadCache(), setting)
    results = attribute(texts, problem, attribution_options, run_options)
    if output_format == "json":
        shared.print_json(results.attributions)
    else:
        click.echo(as_text(results.attributions))
    if output:
        from tbench.attribution.page import write_page

        inputs = [*files, *own_files(entry)]
        notify(f"Wrote {write_page(results, output, inputs, overwrite)}.")


def _has_its_own_encoding(known: str, given: dict[str, Any]) -> bool:
    """Return whether the known works come from a pinned spec, so that --encoding is for the questioned files alone."""
    from tbench.data import catalogue

    entry = catalogue.find(known)
    return bool(given["encoding"]) and entry.is_spec and not given["texts"] and entry.spec_file().is_pinned
