"""The page that shows the evidence, and the files beside it."""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tbench.attribution import Findings, wording
from tbench.attribution.evidence import Usage
from tbench.attribution.plot import scores_along
from tbench.attribution.records import Attribution
from tbench.errors import counted
from tbench.model import names_by_class
from tbench.output import write_output
from tbench.rendering.blocks import Block, Figure, Heading, Table, listed, paragraph
from tbench.rendering.images import image
from tbench.rendering.page import as_page

PAGE = "attribution.html"


def write_evidence(findings: Findings, folder: Path, inputs: Collection[Path], overwrite: bool) -> Path:
    """Write the page, the JSON and each plot, which is numbered by its file's place. Gives the page's path."""
    usage, works = Usage(findings.known), names_by_class(findings.known)
    known = listed(f"{label} ({counted(len(names), 'work')})" for label, names in works.items())
    blocks: list[Block] = [
        Heading("Who wrote this?", 1),
        paragraph(f"The candidates are {known}.", *wording.assumptions(findings.attributions[0])),
    ]
    names = _short_names([each.file for each in findings.attributions])
    attributions = [replace(each, file=name) for each, name in zip(findings.attributions, names, strict=True)]
    files = {}
    for number, (each, text) in enumerate(zip(attributions, findings.texts, strict=True), 1):
        for block in _about(each, text, usage):
            blocks.append(block)
            if isinstance(block, Figure):
                files[f"{block.name}-{number}.svg"] = image(block, "svg")
    files["attribution.json"] = json.dumps(msgspec.to_builtins(attributions), indent=2).encode()
    files[PAGE] = as_page(blocks).encode()
    write_output(folder, "attribution", files, inputs=inputs, overwrite=overwrite)
    return folder / PAGE


def _short_names(files: Sequence[str]) -> list[str]:
    """Cut each path that is absolute, or leaves the working folder, to the end that tells it from the others."""
    parts = {file: Path(os.path.normpath(Path(file).absolute())).parts[1:] for file in files}

    def shortened(own: tuple[str, ...]) -> str:
        others = set(parts.values()) - {own}
        ends = (own[-length:] for length in range(1, len(own)))
        return "/".join(next((end for end in ends if all(other[-len(end) :] != end for other in others)), own))

    return [shortened(parts[file]) if Path(file).anchor or ".." in Path(file).parts else file for file in files]


def _about(each: Attribution, text: str, usage: Usage) -> Iterator[Block]:
    yield Heading(each.file)
    yield paragraph(f"Verdict: {each.verdict}." if each.verdict else f"There is {wording.verdict(each)}")
    if not each.ranking:
        return
    yield paragraph(*wording.trust(each))
    yield wording.ranking(each)
    if each.windows:
        yield scores_along(each)
        yield wording.stretches(each)
    winner, runner_up = (one.candidate for one in each.ranking[:2])
    words = usage.telling_words(text, winner, runner_up)
    rows = [[one.word, *(f"{rate:.2f}" for rate in (one.questioned, one.winner, one.runner_up))] for one in words]
    caption = f"The words whose rates, for each thousand words, most favour {winner} over {runner_up}."
    note = f"This is a description of the texts, not the reasons of {each.classifier}. Subject moves words too."
    yield Table("words", caption, ["Word", "This text", winner, runner_up], [rows], notes=[note])
