"""The site report's figures, drawn from a summary alone.

Names are drawn as plain text on a fixed layout: ticks and automatic layout are far slower.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from expectations.disclosure import SMALLEST_GROUP
from expectations.summary import TaskSummary
from icufed.pages import GREY, PALETTE, Chart, chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PERCENT = [0, 25, 50, 75, 100]
_NAME_SIZE = 7.5


def completeness_chart(summary: TaskSummary, episode: str, event: str) -> Chart:
    def draw(figure: Figure) -> None:
        histogram = _axes(figure, 0.07, 0.66, 0.4, 0.27)
        edges = np.linspace(0, 100, len(summary.completeness) + 1)
        histogram.stairs([count or 0 for count in summary.completeness], edges, fill=True)
        histogram.set(
            title=f"Completeness per {episode}", xlabel="Cells filled, %", xticks=_PERCENT
        )
        histogram.set(ylabel=f"{episode.capitalize()}s")
        histogram.locator_params("y", nbins=4, integer=True)

        hours = _axes(figure, 0.57, 0.66, 0.41, 0.27)
        hours.plot(100 * np.array(summary.missing_by_hour, float), marker="o")
        hours.set(title="Missing per hour, %", xlabel=f"Hours before {event}", ylim=(0, 100))
        hours.set(xlim=(len(summary.missing_by_hour), -1), xticks=[18, 12, 6, 0], yticks=_PERCENT)
        if all(share is None for share in summary.missing_by_hour):
            hours.text(12, 55, f"Fewer than {SMALLEST_GROUP} persons", ha="center", color=GREY)

        bars = _axes(figure, 0.07, 0.21, 0.91, 0.28)
        ranked = sorted(
            summary.variables, key=lambda one: 2 if one.missing is None else one.missing
        )
        heights = [100 if one.missing is None else 100 * one.missing for one in ranked]
        colours = ["#DDE3E9" if one.missing is None else PALETTE[0] for one in ranked]
        bars.vlines(range(len(ranked)), 0, heights, colours, linewidth=min(400 / len(ranked), 24))
        bars.set(title="Missing per variable, %", xlim=(-0.6, len(ranked) - 0.4), ylim=(0, 100))
        bars.set(xticks=[], yticks=_PERCENT)
        _name_columns(bars, [one.name for one in ranked])

    note = (
        f"Bins and hours of fewer than {SMALLEST_GROUP} persons are left out. A grey bar is a "
        f"variable that fewer than {SMALLEST_GROUP} persons have."
    )
    return chart("Completeness and missingness", draw, height_inches=6, note=note)


def correlation_chart(
    caption: str, names: Sequence[str], matrix: Sequence[Sequence[float | None]], note: str
) -> Chart:
    def draw(figure: Figure) -> None:
        axes = _axes(figure, 0.2, 0.21, 0.68, 0.77)
        image = axes.imshow(
            np.array(matrix, float),
            cmap="RdBu_r",
            vmin=-1,
            vmax=1,
            interpolation="none",
            aspect="auto",
        )
        axes.set(xticks=[], yticks=[], facecolor=(GREY, 0.35))
        axes.spines[:].set_visible(False)
        _name_columns(axes, names)
        for place, name in enumerate(names):
            position = axes.get_yaxis_transform()
            axes.text(
                -0.01, place, name, transform=position, ha="right", va="center", size=_NAME_SIZE
            )
        figure.colorbar(image, _axes(figure, 0.9, 0.45, 0.018, 0.3), ticks=[-1, 0, 1])

    side = min(3.5 + 0.1 * len(names), 6.6)
    note = f"{note} Grey: constant, or fewer than {SMALLEST_GROUP} persons have both."
    return chart(caption, draw, width_inches=side * 1.13, height_inches=side, note=note)


def _axes(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    figure.set_layout_engine(None)
    return figure.add_axes((left, bottom, width, height))


def _name_columns(axes: Axes, names: Sequence[str]) -> None:
    for place, name in enumerate(names):
        axes.text(
            place,
            -0.015,
            name,
            transform=axes.get_xaxis_transform(),
            rotation=90,
            rotation_mode="anchor",
            ha="right",
            va="center",
            size=_NAME_SIZE,
        )
