"""tbench import"""

from pathlib import Path
from typing import Any

import click

from tbench.cli import options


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
    from tbench.importing import imported_result, store_imported
    from tbench.rendering.run_table import run_tables
    from tbench.results.folder import ResultsFolder
    from tbench.running.notices import with_notices

    result = imported_result(name, options.entry_of(problem, given), options.setting_of(given), seed, file)
    store_imported(result, ResultsFolder(results), file, overwrite)
    outcome = with_notices(result, [], cached=False)
    if output_format == "json":
        options.print_json([outcome.summary()])
    else:
        click.echo(run_tables([outcome]))
