"""The command that lists and removes stored results."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tbench.cli import shared
from tbench.errors import TbenchError, counted
from tbench.terminal import notify, plain_table

if TYPE_CHECKING:
    from tbench.compare.inventory import StoredRecord


@click.command(
    "results",
    cls=shared.ListsCommand,
    examples={
        "List the results that are out of date": "--stale",
        "Remove one classifier's results": "--remove -c mine.py",
    },
)
@shared.classifiers("Take only these classifiers' results.")
@shared.problems
@click.option("--stale", is_flag=True, help="Take only stale results.")
@click.option("--remove", is_flag=True, help="Remove the results that -c, -p or --stale choose.")
@click.option("--yes", is_flag=True, help="Remove them without asking.")
@shared.results
@shared.output_format()
def results_(
    classifiers: tuple[str, ...],
    problems: tuple[str, ...],
    stale: bool,
    remove: bool,
    yes: bool,
    results: Path,
    output_format: str,
) -> None:
    """List the stored results, or remove some.

    A result is stale if its classifier or its texts have changed since it was made. A problem's name takes its results
    under every setting.
    """
    from tbench.compare.inventory import list_stored, remove_stored

    if remove and not (classifiers or problems or stale):
        raise TbenchError("--remove needs -c, -p or --stale, to say which results to remove.")
    if yes and not remove:
        raise TbenchError("--yes has no effect without --remove. Leave it out.")
    chosen = [each for each in list_stored(results, classifiers, problems) if each.stale or not stale]
    if output_format == "json":
        shared.print_json(chosen)
    elif chosen:
        click.echo(_table(chosen))
    if not chosen:
        notify(f"There are no {'such ' if classifiers or problems or stale else ''}results in {results}.")
    elif remove and (yes or _confirm(f"Remove {counted(len(chosen), 'result')}?")):
        remove_stored(results, chosen)
        notify(f"Removed {counted(len(chosen), 'result')}.")
    elif remove:
        notify("Nothing was removed.")


def _table(records: Sequence["StoredRecord"]) -> str:
    rows = []
    for each in records:
        remarks = [each.failed and f"failed: {each.failed}", each.stale and f"stale: {each.stale}"]
        created = each.created[:16].replace("T", " ")
        rows.append([each.problem, each.classifier, str(each.seed), created, "; ".join(filter(None, remarks)) or "ok"])
    return plain_table(["Problem", "Classifier", "Seed", "Created (UTC)", "State"], rows, left=5)


def _confirm(question: str) -> bool:
    """Ask on standard error, so that standard output holds only the list."""
    click.echo(f"{question} [y/N] ", err=True, nl=False)
    if not (answer := sys.stdin.readline() if sys.stdin else ""):
        click.echo(err=True)
        raise TbenchError("There was no answer, so nothing was removed. To remove without asking, give --yes.")
    return answer.strip().lower() in ("y", "yes")
