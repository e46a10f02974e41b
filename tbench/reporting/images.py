"""Write figures as PDF or SVG, with the same bytes each time, whatever the user's matplotlib settings."""

import io
import warnings
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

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
_POINTS_PER_INCH = 72
_MARGIN = 0.03  # In inches.
# A page holds the same figures that are written beside it. An entry goes when its figure does.
_DRAWN: WeakKeyDictionary[object, dict[str, bytes]] = WeakKeyDictionary()


def image(figure: Figure, file_format: str) -> bytes:
    """Return the contents of the figure's file. `file_format` is "pdf" or "svg"."""
    if figure.draw not in _DRAWN:
        _DRAWN[figure.draw] = _files(figure)
    return _DRAWN[figure.draw][file_format]


def _files(figure: Figure) -> dict[str, bytes]:
    """Draw and measure the figure once, and save it in each format."""
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.backends.backend_pdf import FigureCanvasPdf

    files = {}
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # notify_of_missing_glyphs reports this once, and by name.
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        drawing = matplotlib.figure.Figure(dpi=_POINTS_PER_INCH)
        FigureCanvasPdf(drawing)
        figure.draw(drawing)
        drawing.draw_without_rendering()
        drawing.set_layout_engine(None)
        box = drawing.get_tightbbox().padded(_MARGIN)
        for file_format, metadata in _METADATA.items():
            stream = io.BytesIO()
            drawing.savefig(stream, format=file_format, metadata=metadata, bbox_inches=box)
            files[file_format] = stream.getvalue()
    return files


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
