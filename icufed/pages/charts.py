"""Matplotlib figures as SVG, in one style. The same drawing always gives the same bytes."""

import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart, without
# their yellow, which is faint on white, and with Tol's wine.
PALETTE = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#882255", "#000000")
GREY = "#7B8794"
_INK = "#1F2933"

_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.labelcolor": _INK,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9.5,
    "grid.color": "#E9EDF1",
    "grid.linewidth": 0.6,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 4,
    "svg.fonttype": "none",
    "svg.hashsalt": "icufed",
    "text.color": _INK,
    # A "$" in a label stays text. Log axes therefore need a formatter that writes plain numbers.
    "text.parse_math": False,
    "xtick.color": GREY,
    "xtick.labelcolor": _INK,
    "ytick.color": GREY,
    "ytick.labelcolor": _INK,
}


@dataclass(frozen=True)
class Chart:
    caption: str
    svg: str
    note: str = ""


def chart(
    caption: str,
    draw: Callable[[Figure], object],
    *,
    width_inches: float = 10.0,
    height_inches: float = 3.4,
    note: str = "",
) -> Chart:
    """Call `draw` on an empty figure. The default width fills the page."""
    import matplotlib.style
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    style = {**_STYLE, "axes.prop_cycle": cycler(color=PALETTE)}
    document = io.StringIO()
    with matplotlib.style.context(style, after_reset=True), warnings.catch_warnings():
        # The browser draws the text, with fonts of its own.
        warnings.filterwarnings("ignore", message="Glyph .* missing from")
        figure = Figure(figsize=(width_inches, height_inches), layout="constrained")
        draw(figure)
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(document, format="svg", metadata=metadata)
    svg = document.getvalue()
    return Chart(caption, svg[svg.index("<svg") :], note)
