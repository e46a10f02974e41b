"""The commands that move texts and predictions into and out of tbench: fetch, export and import."""

import json
from pathlib import Path
from typing import Any

import click

from tbench import options, shell
from tbench.cli import shared
from tbench.errors import TbenchError, UnavailableError, counted
from tbench.model import Setting
from tbench.terminal import notify, plain_table


@click.command(
    cls=shared.ListsCommand,
    examples={
        "Pack the default suite's texts for a machine without a network": "--bundle texts.zip",
        "Import them on that machine": "--from texts.zip",
    },
)
@shared.problems
@shared.add_all(options.TRIALS, "suite")
@click.option("--from", "origin", type=shared.PATH, help="Import from a folder or archive, instead of downloading.")
@click.option("--bundle", type=shared.PATH, metavar="FILE", help="Pack the texts in a zip or tar archive.")
@shared.overwrite
def fetch(
    problems: tuple[str, ...], suite: tuple[str, ...], origin: Path | None, bundle: Path | None, overwrite: bool
) -> int:
    """Download texts ahead of time, import them, or pack them for an offline machine.

    With no problem named, this downloads and packs Tbench96, and imports the texts of every built-in problem.
    """
    from tbench.data.fetch import fetch_texts

    shared.refuse_idle_overwrite(overwrite, "--bundle", bundle)
    stocks = fetch_texts(suite, problems, origin, bundle, overwrite)
    rows = []
    for stock in stocks:
        if stock.missing:
            rows.append([stock.problem, f"lacks {counted(stock.missing, 'file')}"])
        else:
            rows.append([stock.problem, "ready" if stock.files else "needs your own texts"])
    click.echo(plain_table(["Problem", "Texts"], rows, left=2))

    is_lacking = any(stock.missing for stock in stocks)
    if bundle and is_lacking:
        raise UnavailableError(f"{bundle} was not written, because it would lack texts. Choose problems with -p.")
    if bundle:
        notify(f"Wrote {bundle}. On the other machine, run: tbench fetch --from {shell.quote(bundle.name)}")
    takes_what_is_there = origin and not (problems or suite)
    return int(is_lacking and not takes_what_is_there)


@click.command(
    cls=shared.ListsCommand,
    examples={
        "Print the cases, to classify them with another program": "reviews.csv",
        "Print the whole texts, with their labels": "novels --works",
        "Save a built-in problem as a folder of text files": "PROBLEM --works --output novels",
    },
)
@click.argument("problem")
@click.option("--works", is_flag=True, help="Print the whole works, before they are cut into cases.")
@click.option("--with-labels", is_flag=True, help="Print every field of every case, in the source's order.")
@click.option(
    "--output",
    type=shared.PATH,
    metavar="PATH",
    help="Write a .csv or .jsonl file instead of printing, or with --works a folder of text files.",
)
@shared.overwrite
@shared.one_seed
@shared.one_setting
@shared.reading
def export(
    problem: str, works: bool, with_labels: bool, output: Path | None, overwrite: bool, seed: int, **given: Any
) -> None:
    """Print a problem's cases as JSON Lines, for use in other programs.

    Each line has text, label, split, work, id and fold, and any domain. The test cases of a fixed split are shuffled,
    and have no label or work. Under cross-validation all cases are shuffled, and each is printed once, with its label,
    the fold that tests it and no split.
    """
    from tbench.data.catalogue import own_files
    from tbench.results.export import export_cases, export_works

    shared.refuse_idle_overwrite(overwrite, "--output", output)
    entry, setting = shared.find_problem(problem, given), shared.make_setting(given)
    if works and (seed or setting != Setting()):
        raise TbenchError("--works prints the works before they are split or cut, so it takes no such settings.")
    records = export_works(entry) if works else export_cases(entry, setting, seed, with_labels)
    if output:
        from tbench.reporting.exports import save_export

        listed = list(records)
        save_export(listed, output, are_works=works, inputs=own_files(entry), overwrite=overwrite)
        notify(f"Wrote {counted(len(listed), 'work' if works else 'case')} to {output}.")
    else:
        for record in records:
            print(json.dumps(record))  # click.echo would flush after every line.


@click.command(
    "import",
    cls=shared.ListsCommand,
    examples={"Store a model's answers to the exported cases": "my-model predictions.csv -p reviews.csv"},
)
@click.argument("name")
@click.argument("file", type=shared.PATH)
@shared.one_problem
@click.option("--as-published", is_flag=True, help="FILE follows the source's own test set, in its order and codes.")
@shared.results
@shared.overwrite
@shared.one_seed
@shared.one_setting
@shared.reading
@shared.output_format()
def import_(
    name: str,
    file: Path,
    problem: str,
    as_published: bool,
    results: Path,
    overwrite: bool,
    seed: int,
    output_format: str,
    **given: Any,
) -> None:
    """Store predictions made elsewhere as the result of NAME.

    FILE is a table with the columns id and predicted, and a row for each test case of `tbench export`. Give the seed
    and settings that you gave to `export`. With --as-published, it may have just a label on each line.
    """
    from tbench.data.layouts.workbooks import WORKBOOK_SUFFIXES
    from tbench.reporting.run_table import run_tables
    from tbench.results.importing import imported_result, store_imported
    from tbench.results.store import ResultsFolder
    from tbench.runner.outcome import give_warnings, with_warnings

    # --sheet is a reading option of the problem, unless only the predictions are in a workbook.
    is_workbook = [path.suffix.lower() in WORKBOOK_SUFFIXES for path in (file, Path(problem))]
    sheet = given.pop("sheet") if is_workbook == [True, False] else None
    entry, setting = shared.find_problem(problem, given), shared.make_setting(given)
    result = imported_result(name, entry, setting, seed, file, as_published, sheet)
    store_imported(result, ResultsFolder(results), file, overwrite)
    outcome = with_warnings(result, [], cached=False)
    give_warnings([outcome])
    if output_format == "json":
        shared.print_json([outcome.summary()])
    else:
        click.echo(run_tables([outcome]))
