"""Figures as PDF and SVG: the same bytes each time, whatever the user's matplotlib settings."""

import io
import warnings
from collections.abc import Iterable
from typing import Any

from tbench.errors import first_few
from tbench.reporting.blocks import Figure
from tbench.terminal import notify

_STYLE: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "tbench",
    "text.parse_math": False,
}
_UNDATED: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None, "Creator": None}}


def image(figure: Figure, file_format: str) -> bytes:
    """As `pdf` or `svg`."""
    import matplotlib.figure
    import matplotlib.style

    stream = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        drawing = matplotlib.figure.Figure()
        figure.draw(drawing)
        drawing.savefig(
            stream, format=file_format, metadata=_UNDATED[file_format], bbox_inches="tight", pad_inches=0.03
        )
    return stream.getvalue()


def notify_of_undrawable(names: Iterable[str]) -> None:
    """It concerns PDF alone: an SVG's text is set by the viewer, which has more fonts."""
    from matplotlib import font_manager

    drawable = font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap()
    if lacking := [name for name in names if any(ord(letter) not in drawable for letter in "".join(name.split()))]:
        notify(
            f"The PDF figures' font lacks some characters of {first_few(lacking)}, and draws boxes for them. "
            "Use the SVG figures, or give a classifier another name with --rename."
        )
