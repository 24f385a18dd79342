"""Forest plots: a row for each thing compared, and a point with its interval for each series."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from icufed.pages import PALETTE, Chart
from modeling.evaluation.estimates import Result
from modeling.report.subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "osD^vP<X"


def forest(subject: Subject) -> Chart:
    sites, arms = subject.evaluation.sites, subject.arms
    places = sites if len(sites) <= len(PALETTE) else [subject.mean_place]

    def draw(figure: Figure) -> None:
        for axes, metric in zip(
            figure.subplots(1, 2, sharey=True), ("auroc", "auprc"), strict=True
        ):
            series = {
                subject.place_name(place): [
                    subject.evaluation.result(arm, place, metric) for arm in arms
                ]
                for place in places
            }
            draw_intervals(axes, [subject.arm_name(arm) for arm in arms], series)
            axes.set_title(metric.upper())

    caption = "Discrimination on eligible test windows, with 95% intervals."
    return subject.chart(caption, draw, forest_height(len(arms), len(places)))


def draw_intervals(
    axes: Axes, labels: Sequence[str], series: Mapping[str, Sequence[Result]]
) -> None:
    """An undefined result leaves a gap."""
    rows = np.arange(len(labels))
    for index, (name, results) in enumerate(series.items()):
        values, lows, highs = np.array([result[:3] for result in results], dtype=float).T
        heights = rows + (index - (len(series) - 1) / 2) * 0.62 / len(series)
        axes.hlines(heights, lows, highs, color=PALETTE[index], linewidth=1.2)
        axes.plot(values, heights, _MARKERS[index], color=PALETTE[index], label=name)
    for row in rows[1::2]:
        axes.axhspan(row - 0.5, row + 0.5, color="#F5F7F9", linewidth=0, zorder=0)
    axes.set_yticks(rows, labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(visible=False, axis="y")
    axes.tick_params(axis="y", length=0)


def forest_height(rows: int, series: int) -> float:
    return 1.2 + rows * (0.14 + 0.065 * series)
