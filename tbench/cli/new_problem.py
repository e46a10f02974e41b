"""tbench new problem"""

import shlex
from pathlib import Path
from typing import Any

import click

from tbench.cli import options
from tbench.errors import TbenchError
from tbench.output import write_new


@click.command(cls=options.ListsCommand)
@click.argument("source", metavar="PATH", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--output", type=options.PATH, metavar="FILE", help="Where to write the spec.  [default: PATH's name.yaml]"
)
@options.reading
@options.duplicates
def problem(source: Path, output: Path | None, duplicates: str | None, texts: Path | None, **given: Any) -> None:
    """Write a YAML spec for a folder or table of texts."""
    from tbench.api.arguments import as_reading
    from tbench.specs.drafting import draft_spec
    from tbench.suites import is_spec, name_of

    if texts:
        raise TbenchError("--texts replaces the texts of a spec. Give your own as PATH.")
    if is_spec(source):
        raise TbenchError(f"{source} is a spec already. Give a folder or a table.")
    name = name_of(source)
    path = output or Path(f"{name}.yaml")
    if not is_spec(path):
        raise TbenchError(f"{path}: a spec's name must end in .yaml.")
    rule = options.setting_of({"duplicates": duplicates}).duplicates
    write_new(path, draft_spec(source, name, path.parent, as_reading(**given), rule))
    click.echo(f"Wrote {path}. Try:\n  tbench audit {shlex.quote(str(path))}")
    click.echo(f"  tbench run -c markov-smoothed -p {shlex.quote(str(path))}")
