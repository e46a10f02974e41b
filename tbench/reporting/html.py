"""Write blocks as one HTML page that needs no network: its styles, scripts and figures are all inside it.

The templates are in `web/`, and Jinja escapes all the text that goes into them.
"""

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

# These two widths are in characters, on A4 or Letter paper.
_PRINTED_PAGE_WIDTH = 108
_MAX_PRINTED_COLUMN_WIDTH = 24
_PIXELS_PER_POINT = 1.75


def as_page(blocks: Sequence[Block], whole_page: bool = True) -> str:
    """Return the blocks as a page, titled by the first heading, or else as a fragment for a notebook."""
    title = next((block.text for block in blocks if isinstance(block, Heading)), "tbench")
    return render_template("page.html.jinja" if whole_page else "fragment.html.jinja", title=title, blocks=blocks)


def render_template(name: str, **values: object) -> str:
    """Fill a template in `web/` with the values, and spell out any control characters."""
    return printable(_environment().get_template(name).render(values)) + "\n"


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
        figure_files=_figure_files,
        shares_of_paper=_shares_of_paper,
        zip=zip,
        suffix_widths=_suffix_widths,
    )
    return environment


def _asset(name: str) -> Markup:
    """Return a style sheet or script from `web/`, marked so that Jinja doesn't escape it."""
    return Markup(resources.files(__package__).joinpath("web", name).read_text("utf-8"))


def _figure_files(figure: Figure) -> dict[str, object]:
    """Return a figure's size on screen, and its SVG and PDF files as URLs that hold the data."""
    svg = image(figure, "svg")
    points = re.findall(rb'="([\d.]+)pt"', svg)[:2]
    width, height = (round(_PIXELS_PER_POINT * float(size)) for size in points)
    return {
        "width": width,
        "height": height,
        "svg": f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}",
        "pdf": f"data:application/pdf;base64,{base64.b64encode(image(figure, 'pdf')).decode()}",
    }


def _suffix_widths(table: Table) -> list[int]:
    """Return the length of each column's longest suffix. Every cell gets that much space, so the numbers line up."""
    return [
        max([len(cell.suffix) for cell in cells if cell.sd or cell.mark or cell.rank], default=0)
        for _, cells in table.columns
    ]


def _shares_of_paper(table: Table) -> list[float]:
    """Return each column's width in print, as a share of the page's. A wider table is printed in panels."""
    shares = []
    for (heading, cells), suffix_width in zip(table.columns, _suffix_widths(table), strict=True):
        heading_width = max(map(len, re.split("[ -]", heading.text)))  # Headings wrap at spaces and hyphens.
        cell_width = max([len(cell.text) for cell in cells], default=0) + suffix_width
        shares.append((min(max(heading_width, cell_width), _MAX_PRINTED_COLUMN_WIDTH) + 2) / _PRINTED_PAGE_WIDTH)
    return shares
