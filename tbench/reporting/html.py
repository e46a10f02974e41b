"""A document as one HTML page that needs no network."""

import base64
import re
from collections.abc import Sequence
from functools import cache
from importlib import resources

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from tbench.reporting.blocks import Block, Figure, Heading, Table
from tbench.reporting.images import image
from tbench.terminal import printable

_PRINTED_WIDTH = 108  # In characters, across A4 or Letter.
_WIDEST_PRINTED = 24
_PIXELS_A_POINT = 1.75


def as_page(blocks: Sequence[Block], whole_page: bool = True) -> str:
    """The first heading is the page's title."""
    title = next((block.text for block in blocks if isinstance(block, Heading)), "tbench")
    return filled("page.html.jinja" if whole_page else "fragment.html.jinja", title=title, blocks=blocks)


def filled(template: str, **values: object) -> str:
    return printable(_environment().get_template(template).render(values)) + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        kind=lambda block: type(block).__name__,
        asset=_asset,
        picture=_picture,
        printed_panels=_printed_panels,
        trailer_widths=_trailer_widths,
    )
    return environment


def _asset(name: str) -> Markup:
    return Markup(resources.files(__package__).joinpath("web", name).read_text("utf-8"))


def _picture(figure: Figure) -> dict[str, object]:
    """The attributes of its img element."""
    svg = image(figure, "svg")
    width, height = (round(_PIXELS_A_POINT * float(size)) for size in re.findall(rb'="([\d.]+)pt"', svg)[:2])
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    return {"alt": figure.caption, "width": width, "height": height, "src": source}


def _trailer_widths(table: Table) -> list[int]:
    """In characters. What follows the numbers of a column takes equal room, so that they line up."""
    return [max(len(cell.after_text) for cell in cells) for cells in zip(table.headings, *table.rows, strict=True)]


def _printed_panels(table: Table) -> list[Table]:
    """Paper doesn't scroll. Headings wrap at blanks and hyphens."""
    widths = []
    for (heading, *cells), trailer in zip(
        zip(table.headings, *table.rows, strict=True), _trailer_widths(table), strict=True
    ):
        longest_word = max(map(len, re.split("[ -]", heading.text)))
        below = max((len(cell.text) for cell in cells), default=0) + trailer
        widths.append(min(max(longest_word, below), _WIDEST_PRINTED) + 2)
    return table.panels(widths, _PRINTED_WIDTH) if sum(widths) > _PRINTED_WIDTH else []
