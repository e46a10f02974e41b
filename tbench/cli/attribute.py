"""tbench attribute"""

from pathlib import Path
from typing import Any

import click

from tbench.cli import options
from tbench.terminal import notify


class _FilesLastCommand(options.ListsCommand):
    """A list option that would swallow every file, as in `--skip-class A letter.txt`, takes one value."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.MissingParameter:
            ctx.params.clear()
            return click.Command.parse_args(self, ctx, args)


@click.command(cls=_FilesLastCommand)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@options.once("--known", required=True, metavar="DIR", help="The candidates' works: a folder, or any other problem.")
@options.once("-c", "--classifier", default="ensemble", help="The method that ranks them.  [default: ensemble]")
@click.option("--closed", is_flag=True, help="The author is known to be a candidate, so never abstain on fit.")
@options.once("--window", type=int, metavar="BYTES", help="Also give a verdict for each stretch of this size.")
@click.option("--output", type=click.Path(file_okay=False, path_type=Path), metavar="DIR", help="Write a page here.")
@options.overwrite
@options.output_format()
@options.seed
@click.option("--tune", multiple=True, metavar="KEY=V1,V2...", help="Choose a parameter's value within each fold.")
@options.one_setting
@options.reading
@options.execution
def attribute(
    files: tuple[Path, ...], known: str, output: Path | None, overwrite: bool, output_format: str, **given: Any
) -> None:
    """Rank the candidates for each file and say how often that is right, or abstain and say why."""
    from msgspec import to_builtins

    from tbench.attribution.page import as_text
    from tbench.attribution.texts import WindowSize, check_window
    from tbench.attribution.verdicts import Method, attribute
    from tbench.data.catalogue import own_files
    from tbench.data.download import DownloadCache
    from tbench.data.layouts.documents import read_document
    from tbench.files import one_encoding_notice
    from tbench.model_selection.prepare import normalised_problem
    from tbench.options import RunOptions
    from tbench.plugins import registry
    from tbench.runner.plan import parse_tuning

    options.refuse_idle_overwrite(overwrite, "--output", output)
    check_window(given["window"])
    reference, setting = registry.resolve(given["classifier"]), options.setting_of(given)
    # The page has a plot of the stretches.
    window: WindowSize = given["window"] or ("automatic" if output else None)
    method = Method(reference, setting, given["seed"], parse_tuning(given["tune"]), given["closed"], window)
    execution = RunOptions(**{key: given[key] for key in ("jobs", "timeout", "scheduler", "debug")})
    with one_encoding_notice():
        texts = {str(path): read_document(path, given["encoding"]) for path in files}
    entry = options.entry_of(known, given | ({"encoding": None} if _has_its_own_encoding(known, given) else {}))
    findings = attribute(texts, normalised_problem(entry, DownloadCache(), setting.keep_case), method, execution)
    if output_format == "json":
        options.print_json(to_builtins(findings.attributions))
    else:
        click.echo(as_text(findings.attributions))
    if output:
        from tbench.attribution.page import write_evidence

        inputs = [*files, *own_files(entry)]
        notify(f"Wrote {write_evidence(findings, output, inputs, overwrite)}.")


def _has_its_own_encoding(known: str, given: dict[str, Any]) -> bool:
    """Then --encoding is for the questioned files alone."""
    from tbench.data import catalogue

    entry = catalogue.find(known)
    return bool(given["encoding"]) and entry.is_spec and not given["texts"] and entry.spec_file().is_pinned
