"""Write the catalogue of problems in the docs: an index, and a page a suite."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from tbench.data import catalogue
from tbench.data.catalogue import Suite, built_in_suites
from tbench.data.specs.spec import SpecFile
from tbench.model import ProblemInfo
from tbench.reporting.blocks import Block, Heading, Table, paragraph, percent, provenance
from tbench.reporting.text import as_markdown

DOCS = Path(__file__).parent.parent / "docs"
INTRODUCTION = """# The problems

A *problem* is a set of labelled texts, and a *suite* is a set of problems. `tbench list SUITE` lists a suite's
problems. `tbench show PROBLEM` describes one, and gives the BibTeX to cite.

tbench itself holds no texts. It downloads each on first use, and checks it against its SHA-256.

| Suite | Problems | Download | What it holds |
| :-- | --: | --: | :-- |
"""
FAMILIES = """
Problems that share texts form a *family*, which counts once in a
[test across problems](statistics.md#across-problems).

| Family | Problems |
| :-- | :-- |
"""
TERMS = """
`scripts/catalogue.py` writes these pages from the specs, and [the glossary](glossary.md) defines their terms.
"""


def pages() -> dict[Path, str]:
    """Return the text of each page, by its path."""
    suites = built_in_suites().values()
    return {DOCS / "problems.md": index(), **{DOCS / f"problems-{each.name}.md": suite_page(each) for each in suites}}


def index() -> str:
    """Return the page that lists the suites and the families."""
    rows = []
    families: dict[str, list[str]] = {}
    for name, suite in built_in_suites().items():
        files = [entry.spec_file() for entry in catalogue.entries_of(suite)]
        size = sum({pin.sha256: pin.size or 0 for file in files for pin in file.pins}.values())
        rows.append(f"| [{name}](problems-{name}.md) | {len(files)} | {size / 1e6:.0f} MB | {suite.description} |\n")
        for spec in (file.spec for file in files if file.spec.family):
            families.setdefault(spec.family, []).append(spec.name)
    members = (f"| {family} | {', '.join(names)} |\n" for family, names in families.items())
    return "".join([INTRODUCTION, *rows, TERMS, FAMILIES, *members])


def suite_page(suite: Suite) -> str:
    """Return a suite's page. Notes that all its problems share are given once, at the top."""
    files = [entry.spec_file() for entry in catalogue.entries_of(suite)]
    infos = [file.info for file in files]
    common = [note for note in infos[0].notes if all(note in info.notes for info in infos)]
    blocks: list[Block] = [Heading(suite.name, level=1), paragraph(suite.description, *common), summary(suite, files)]
    for info in infos:
        blocks += details(replace(info, notes=tuple(note for note in info.notes if note not in common)))
    return as_markdown(blocks)


def summary(suite: Suite, files: list[SpecFile]) -> Table:
    """Return the table of a suite's problems, without the columns that would be empty."""
    words: dict[str, list[str]] = {
        "Problem": [file.spec.name for file in files],
        "Texts": [file.spec.title for file in files],
        "Kind": [file.spec.kind or "" for file in files],
        "Fidelity": [file.spec.fidelity or "" for file in files],
        "Metric": [file.spec.metric or "" for file in files],
    }
    numbers = {
        key.capitalize(): [f"{file.totals[key]:,}" if key in file.totals else "" for file in files]
        for key in ("classes", "works", "train", "dev", "test")
    }
    columns = {heading: cells for heading, cells in (words | numbers).items() if any(cells)}
    rows = list(zip(*columns.values(), strict=True))
    caption = "Each problem's number of classes and works."
    return Table(suite.name, caption, list(columns), [rows], left=len(columns.keys() & words.keys()))


def details(info: ProblemInfo) -> Iterator[Block]:
    """Yield a problem's section: its provenance and any published scores."""
    yield Heading(info.name)
    yield from map(paragraph, provenance(info))
    if info.published:
        rows = [[each.system, each.source, each.difference, percent(each.score)] for each in info.published]
        yield Table(info.name, "Published scores.", ["System", "Source", "Protocol", "Percent"], [rows], left=3)


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
