"""Fill the download cache ahead of time, from the network or from a bundle, and pack it for another machine."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from tbench.data import bundles, catalogue
from tbench.data.download import DownloadCache, Pin
from tbench.errors import TbenchError, UnavailableError, counted, first_few
from tbench.terminal import notify


class Stock(Struct, frozen=True):
    """How many files a problem downloads, and how many of them the cache lacks."""

    problem: str
    files: int
    missing: int


def fetch_texts(
    suites: Sequence[str], problems: Sequence[str], origin: Path | None, bundle: Path | None, overwrite: bool
) -> list[Stock]:
    """Get the files of these problems, or else of the default suite, and return what the cache then has of each.

    The files are imported from `origin` if it is given, and otherwise downloaded. With no problem named, the files of
    every built-in problem are imported. For a `bundle`, whatever is still missing is downloaded, and the bundle is
    written only if it would be whole.
    """
    named = catalogue.select(suites, problems)
    if own := [entry for entry in named if not entry.is_spec]:
        raise TbenchError(f"{own[0].path} holds its own texts, so there is nothing to fetch.")
    entries = named or catalogue.entries_of(catalogue.suite_with_role("default"))
    pins = {entry.name: entry.spec_file().pins for entry in entries}
    wanted = [pin for each in pins.values() for pin in each]
    downloads = DownloadCache()

    if bundle:
        inputs = [entry.path for entry in entries if entry.path] + [downloads.path(pin) for pin in wanted]
        bundles.check_destination(bundle, wanted, inputs + (bundles.files_at(origin) if origin else []), overwrite)
    if origin:
        known = wanted if named else [pin for entry in catalogue.built_in().values() for pin in entry.spec_file().pins]
        notify(f"Imported {counted(bundles.import_files(origin, known, downloads), 'file')} from {origin}.")
    if bundle or not origin:
        downloads.prefetch(wanted, first_few([*suites, *problems] or list(pins), 3))
        for name, each in pins.items():
            _download_and_verify(name, each, downloads)

    stocks = [Stock(name, len(each), len(downloads.missing(each))) for name, each in pins.items()]
    if bundle and not any(stock.missing for stock in stocks):
        bundles.write_bundle(bundle, wanted, downloads)
    return stocks


def _download_and_verify(problem: str, pins: Sequence[Pin], downloads: DownloadCache) -> None:
    """Give a notice instead of an error if a file can't be had, so that the other problems are still fetched."""
    try:
        downloads.fetch(pins, problem)
        for pin in pins:
            downloads.read(pin)
    except UnavailableError as error:
        notify(f"{problem}: unavailable: {error}")
