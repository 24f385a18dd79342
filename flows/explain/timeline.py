"""A stay's figures. They share one time axis, with the suspicion and the onset marked on each."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import nan
from typing import TYPE_CHECKING

from flows.explain.record import ORGANS, SOFA_INPUTS, Row, StayRecord
from icufed.pages import GREY, PALETTE, Chart, chart

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Panel = tuple[str, float, Callable[["Axes"], object]]
"""A title, a height in inches, and what draws it."""
Points = tuple[list[float], list[float]]
"""Hours and values."""

BLUE, RED, GREEN, PINK, ORANGE, SKY, WINE, BLACK = PALETTE
ORGAN_COLOURS = dict(zip(ORGANS, (SKY, PINK, ORANGE, RED, GREEN, BLUE), strict=True))
OUTCOME_MARKS = {
    True: ("successful reduction", GREEN, "v"),
    False: ("failed reduction", RED, "X"),
    None: ("outcome unknown", GREY, "o"),
}
MOST_DOTS = 150


def overview(record: StayRecord) -> Chart | None:
    lanes = _lanes(record)
    panels: list[Panel] = []
    if lanes:
        panels.append(("Treatment", 0.45 + 0.19 * len(lanes), partial(_treatment, lanes)))
    if record.sofa:
        panels.append(("SOFA by organ", 2.1, partial(_sofa, record)))
    if record.peep_levels:
        panels.append(("Set PEEP, cmH2O", 1.5, partial(_peep, record)))
    note = " A tick is a sample, a dose or a start, and a bar an order or a span." * bool(lanes)
    note += " For sepsis, SOFA must be raised within the yellow hours." * bool(record.sofa_window)
    return _stacked(record, "What the labels rest on", panels, note)


def sofa_inputs(record: StayRecord) -> Chart | None:
    points = _points(record)
    panels: list[Panel] = [
        (
            f"{title[0].upper()}{title[1:]}, {unit}".strip(", "),
            1.0,
            partial(_input, record, name, points.get(name, ([], [])), ORGAN_COLOURS[organ]),
        )
        for name, (organ, title, unit) in SOFA_INPUTS.items()
        if any(hour[name] is not None for hour in record.sofa)
    ]
    note = " Dots are measurements. A line is the value that is scored: the worst of the last 24 h"
    is_carried = record.site.settings["sofa_carry_forward"]
    note += " or, with none, the last one measured." if is_carried else "."
    return _stacked(record, "The inputs behind each organ's score", panels, note)


def series(record: StayRecord, caption: str, groups: Mapping[str, Sequence[str]]) -> Chart | None:
    """One panel per group of variables that has values."""
    points = _points(record)
    present = {
        title: {n: points[n] for n in names if n in points} for title, names in groups.items()
    }
    panels: list[Panel] = [
        (title, 1.05, partial(_lines, lines)) for title, lines in present.items() if lines
    ]
    return _stacked(record, caption, panels)


def _stacked(record: StayRecord, caption: str, panels: list[Panel], note: str = "") -> Chart | None:
    if not panels:
        return None
    heights = [height for _, height, _ in panels]

    def draw(figure: Figure) -> None:
        grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
        for axes, (title, _, draw_panel) in zip(grid[:, 0], panels, strict=True):
            draw_panel(axes)
            axes.set_title(title)
            handles, labels = axes.get_legend_handles_labels()
            marks = _mark(record, axes)
            if labels:
                axes.legend(
                    handles, labels, loc="lower right", bbox_to_anchor=(1, 1), ncols=len(labels),
                    fontsize=8, borderpad=0, borderaxespad=0.3, columnspacing=1, handlelength=1,
                ).set_in_layout(False)  # fmt: skip
        axes.set_xlabel("Hours since ICU admission")
        figure.legend(marks.values(), marks.keys(), loc="outside upper right", ncols=3, fontsize=8)

    return chart(caption, draw, height_inches=sum(heights) + 0.75, note=note.strip())


def _span(record: StayRecord) -> tuple[float, float]:
    starts = [value["occurred_hour"] for value in record.values[:1]]
    suspected = [record.suspicion["suspected_hour"]] if record.suspicion else []
    return min([0, *starts, *suspected]) - 1, record.stay["discharged_hour"] + 1


def _mark(record: StayRecord, axes: Axes) -> dict[str, Artist]:
    first, last = _span(record)
    marks: dict[str, Artist] = {
        "before admission": axes.axvspan(first, 0, color=GREY, alpha=0.12, linewidth=0)
    }
    if record.suspicion:
        hour = record.suspicion["suspected_hour"]
        marks["infection suspected"] = axes.axvline(hour, color=BLACK, linestyle=":", linewidth=1)
    if record.onset:
        marks["sepsis onset"] = axes.axvline(record.onset["onset_hour"], color=WINE, linewidth=1.2)
    axes.set_xlim(first, last)
    return marks


def _lanes(record: StayRecord) -> dict[tuple[str, str], list[tuple[float, float]]]:
    """Spans in hours, by name and colour. A single dose or a culture has no length."""
    first, last = _span(record)
    spans = [
        (record.culture_name, BLACK, c["taken_hour"], c["taken_by_hour"]) for c in record.cultures
    ]
    for kind, colour in (("antibiotic", GREEN), ("pressor", RED)):
        spans += [
            (drug["variable"].replace("_", " "), colour, drug["started_hour"], _end(record, drug))
            for drug in record.drugs
            if drug["kind"] == kind
        ]
    spans += [("ventilation", BLUE, v["started_hour"], v["ended_hour"]) for v in record.ventilation]
    lanes: dict[tuple[str, str], list[tuple[float, float]]] = {}
    for name, colour, start, end in spans:
        if start <= last and end >= first:
            lanes.setdefault((name, colour), []).append((start, end))
    return lanes


def _end(record: StayRecord, drug: Row) -> float:
    if drug["ended_at"]:
        return float(drug["ended_hour"])
    return float(
        record.stay["discharged_hour"] if drug["kind"] == "pressor" else drug["started_hour"]
    )


def _treatment(lanes: Mapping[tuple[str, str], list[tuple[float, float]]], axes: Axes) -> None:
    for row, ((_, colour), spans) in enumerate(lanes.items()):
        bars = [(start, end - start) for start, end in spans]
        axes.broken_barh(bars, (row - 0.28, 0.56), color=colour, alpha=0.45, linewidth=0)
        if colour != RED:
            axes.vlines([start for start, _ in spans], row - 0.36, row + 0.36, colour)
    axes.set_yticks(range(len(lanes)), [name for name, _ in lanes])
    axes.set_ylim(len(lanes) - 0.4, -0.6)


def _sofa(record: StayRecord, axes: Axes) -> None:
    hours = [record.sofa[0] | {"ends_hour": 0}, *record.sofa]
    axes.stackplot(
        [hour["ends_hour"] for hour in hours],
        [[hour[organ] for hour in hours] for organ in ORGANS],
        labels=[organ.replace("cns", "CNS") for organ in ORGANS],
        colors=list(ORGAN_COLOURS.values()),
        step="pre",
        linewidth=0,
    )
    if record.sofa_window:
        axes.axvspan(*record.sofa_window, color=ORANGE, alpha=0.16, linewidth=0, zorder=0)
    axes.set_ylim(0, max(4, *(hour["sofa"] + 1 for hour in hours)))
    axes.locator_params("y", integer=True, nbins=6)


def _peep(record: StayRecord, axes: Axes) -> None:
    hours, charted = _points(record)["peep"]
    axes.plot(hours, charted, ".", color=GREY, markersize=3, label="charted")
    for period in record.ventilation:
        levels = [v for v in record.peep_levels if v["period_number"] == period["period_number"]]
        edges = [*(level["started_hour"] for level in levels), period["ended_hour"]]
        if levels:
            axes.stairs(
                [v["peep"] for v in levels], edges, baseline=None, color=BLUE, linewidth=1.4
            )
    for outcome, (label, colour, marker) in OUTCOME_MARKS.items():
        if falls := [fall for fall in record.peep_episodes if fall["is_success"] is outcome]:
            at, after = ([fall[key] for fall in falls] for key in ("reduced_hour", "peep_after"))
            axes.plot(at, after, marker, color=colour, markersize=7, label=label)
    axes.set_ylim(-0.5, max(charted) + 2)
    axes.locator_params("y", integer=True, nbins=4)


def _lines(lines: Mapping[str, Points], axes: Axes) -> None:
    for name, (hours, values) in lines.items():
        label = name.upper() if len(lines) > 1 else ""
        marker = "." if len(hours) <= MOST_DOTS else ""
        axes.plot(hours, values, marker=marker, linewidth=0.9, label=label)


def _input(record: StayRecord, name: str, measured: Points, colour: str, axes: Axes) -> None:
    scored = [hour[name] if hour[name] is not None else nan for hour in record.sofa]
    edges = [0, *(hour["ends_hour"] for hour in record.sofa)]
    axes.plot(*measured, ".", color=GREY, markersize=3)
    axes.stairs(scored, edges, baseline=None, color=colour, linewidth=1.6)
    if name == "gcs":
        axes.set(ylim=(2, 16), yticks=(3, 9, 15))


def _points(record: StayRecord) -> dict[str, Points]:
    points: dict[str, Points] = {}
    for row in (*record.values, *record.ratios):
        hours, values = points.setdefault(row["variable"], ([], []))
        hours.append(row["occurred_hour"])
        values.append(row["value"])
    return points
