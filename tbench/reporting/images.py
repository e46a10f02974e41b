"""Write figures as PDF or SVG, with the same bytes each time, whatever the user's matplotlib settings."""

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
# By default matplotlib records the date and its own version, which would change the bytes.
_METADATA: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None, "Creator": None}}


def image(figure: Figure, file_format: str) -> bytes:
    """Draw the figure, and return the contents of its file. `file_format` is "pdf" or "svg"."""
    import matplotlib.figure
    import matplotlib.style

    stream = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # notify_of_missing_glyphs reports this once, and by name.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        drawing = matplotlib.figure.Figure()
        figure.draw(drawing)
        drawing.savefig(
            stream, format=file_format, metadata=_METADATA[file_format], bbox_inches="tight", pad_inches=0.03
        )
    return stream.getvalue()


def notify_of_missing_glyphs(names: Iterable[str], can_rename: bool = True) -> None:
    """Give a notice if the figures' font lacks a character of any of these names.

    This concerns PDF alone, because an SVG's text is set by the viewer, which has more fonts.
    """
    from matplotlib import font_manager

    glyphs = font_manager.get_font(font_manager.findfont("DejaVu Sans")).get_charmap()
    lacking = [name for name in names if not all(letter.isspace() or ord(letter) in glyphs for letter in name)]
    if lacking:
        notify(
            f"The PDF figures' font lacks some characters of {first_few(lacking)}, and draws boxes for them. "
            f"Use the SVG figures{', or give a classifier another name with --rename' if can_rename else ''}."
        )
