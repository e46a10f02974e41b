"""tbench fetch"""

from pathlib import Path

import click

from tbench.cli import options
from tbench.errors import TbenchError, UnavailableError, counted, first_few
from tbench.terminal import notify, plain_table


@click.command(cls=options.ListsCommand)
@options.problems
@click.option("--from", "origin", type=options.PATH, help="Import from a folder or archive, instead of downloading.")
@click.option("--bundle", type=options.PATH, metavar="FILE", help="Pack the texts in a zip or tar archive.")
@options.overwrite
def fetch(
    problems: tuple[str, ...], suites: tuple[str, ...], origin: Path | None, bundle: Path | None, overwrite: bool
) -> int:
    """Download texts ahead of time, import them, or pack them for an offline machine.

    With no problem named, this downloads and packs Tbench96, and imports the texts of every built-in problem.
    """
    from tbench import catalogue
    from tbench.sources import bundles
    from tbench.sources.store import Store
    from tbench.suites import suite_with_role

    options.refuse_idle_overwrite(overwrite, "--bundle", bundle)
    named = catalogue.select(suites, problems)
    if own := [entry for entry in named if not entry.is_spec]:
        raise TbenchError(f"{own[0].path} holds its own texts, so there is nothing to fetch.")
    store, default = Store(), catalogue.entries_of(suite_with_role("default"))
    pins = {entry.name: entry.spec_file().pins for entry in named or default}
    wanted = [pin for each in pins.values() for pin in each]
    if bundle:
        inputs = [entry.path for entry in named or default if entry.path] + [store.path(pin) for pin in wanted]
        bundles.check_destination(bundle, wanted, inputs + (bundles.files_at(origin) if origin else []), overwrite)
    if origin:
        known = wanted if named else [pin for entry in catalogue.built_in().values() for pin in entry.spec_file().pins]
        notify(f"Imported {counted(bundles.import_files(origin, known, store), 'file')} from {origin}.")
    must_be_whole = bool(bundle or not origin)
    if must_be_whole:
        store.prefetch(wanted, first_few(list(suites + problems) or list(pins), 3))
    for name, each in pins.items() if must_be_whole else ():
        try:
            store.fetch(each, name)
            for pin in each:
                store.read(pin)
        except UnavailableError as error:
            notify(f"{name}: unavailable: {error}")
    lacking = {name: len(store.missing(each)) for name, each in pins.items()}
    rows = [
        [name, f"lacks {counted(number, 'file')}" if number else "ready" if pins[name] else "needs your own texts"]
        for name, number in lacking.items()
    ]
    click.echo(plain_table(["Problem", "Texts"], rows, left=2))
    if bundle and any(lacking.values()):
        raise UnavailableError(f"{bundle} was not written, because it would lack texts. Choose problems with -p.")
    if bundle:
        bundles.write_bundle(bundle, wanted, store)
        notify(f"Wrote {bundle}. On the other machine, run: tbench fetch --from {bundle.name}")
    return int(any(lacking.values()) and bool(must_be_whole or named))
