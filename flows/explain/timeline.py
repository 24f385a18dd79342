"""A stay's figures. They share one time axis, with the suspicion and the onset marked on each."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import nan
from typing import TYPE_CHECKING

from flows.explain.record import ORGANS, Row, StayRecord
from icufed.pages import GREY, PALETTE, Chart, chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Panel = tuple[str, float, Callable[["Axes"], object]]
"""A title, a height in inches, and what draws it."""
Points = tuple[list[float], list[float]]
"""Hours and values."""

BLUE, RED, GREEN, PINK, ORANGE, SKY, WINE, BLACK = PALETTE
ORGAN_COLOURS = dict(zip(ORGANS, (SKY, PINK, ORANGE, RED, GREEN, BLUE), strict=True))
OUTCOME_MARKS = {
    True: ("success", GREEN, "v"),
    False: ("failure", RED, "X"),
    None: ("unknown", GREY, "o"),
}
MARKS = "The dotted line is the suspicion, the solid one the onset, and grey is before admission."
MOST_DOTS = 150
# The organ that each input of SOFA scores, and the input's title.
SOFA_INPUTS = {
    "pao2_fio2": ("respiration", "PaO2/FiO2, mmHg"),
    "platelets": ("coagulation", "Platelets, 1000/µL"),
    "bilirubin_total": ("liver", "Bilirubin, mg/dL"),
    "map": ("cardiovascular", "MAP, mmHg"),
    "norepinephrine_ug_kg_min": ("cardiovascular", "Norepinephrine, µg/kg/min"),
    "epinephrine_ug_kg_min": ("cardiovascular", "Epinephrine, µg/kg/min"),
    "dopamine_ug_kg_min": ("cardiovascular", "Dopamine, µg/kg/min"),
    "dobutamine_ug_kg_min": ("cardiovascular", "Dobutamine, µg/kg/min"),
    "gcs": ("cns", "GCS"),
    "creatinine": ("renal", "Creatinine, mg/dL"),
    "urine_ml_day": ("renal", "Urine, mL/day"),
}


def overview(record: StayRecord) -> Chart | None:
    lanes = _lanes(record)
    panels: list[Panel] = []
    if lanes:
        panels.append(("Treatment", 0.45 + 0.19 * len(lanes), partial(_treatment, lanes)))
    if record.sofa:
        panels.append(("SOFA by organ", 2.1, partial(_sofa, record)))
    if record.peep_levels:
        panels.append(("Set PEEP, cmH2O", 1.5, partial(_peep, record)))
    window = " SOFA must rise within the shaded hours." * bool(record.sofa_window)
    return _stacked(record, "What the labels rest on", panels, window)


def sofa_inputs(record: StayRecord) -> Chart | None:
    points = _points(record)
    panels: list[Panel] = [
        (
            title,
            1.0,
            partial(_input, record, name, points.get(name, ([], [])), ORGAN_COLOURS[organ]),
        )
        for name, (organ, title) in SOFA_INPUTS.items()
        if any(hour[name] is not None for hour in record.sofa)
    ]
    note = " A line is the value that is scored, the worst of 24 h. Dots are measurements."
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

    def draw(figure: "Figure") -> None:
        grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
        for axes, (title, _, draw_panel) in zip(grid[:, 0], panels, strict=True):
            draw_panel(axes)
            axes.set_title(title)
            _mark(record, axes)
            handles, labels = axes.get_legend_handles_labels()
            if labels:
                axes.legend(
                    handles, labels, loc="lower right", bbox_to_anchor=(1, 1), ncols=len(labels),
                    fontsize=8, borderpad=0, borderaxespad=0.3, columnspacing=1, handlelength=1,
                ).set_in_layout(False)  # fmt: skip
        axes.set_xlabel("Hours since ICU admission")

    marks = MARKS if record.suspicion or record.onset else ""
    return chart(caption, draw, height_inches=sum(heights) + 0.5, note=marks + note)


def _span(record: StayRecord) -> tuple[float, float]:
    starts = [value["occurred_hour"] for value in record.values[:1]]
    suspected = [record.suspicion["suspected_hour"]] if record.suspicion else []
    return min([0, *starts, *suspected]) - 1, record.stay["discharged_hour"] + 1


def _mark(record: StayRecord, axes: "Axes") -> None:
    first, last = _span(record)
    axes.axvspan(first, 0, color=GREY, alpha=0.12, linewidth=0)
    if record.suspicion:
        axes.axvline(record.suspicion["suspected_hour"], color=BLACK, linestyle=":", linewidth=1)
    if record.onset:
        axes.axvline(record.onset["onset_hour"], color=WINE, linewidth=1.2)
    axes.set_xlim(first, last)


def _lanes(record: StayRecord) -> dict[tuple[str, str], list[tuple[float, float]]]:
    """Spans in hours, by name and colour. A single dose or a culture has no length."""
    first, last = _span(record)
    spans = [("culture", BLACK, c["taken_hour"], c["taken_by_hour"]) for c in record.cultures]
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


def _treatment(lanes: Mapping[tuple[str, str], list[tuple[float, float]]], axes: "Axes") -> None:
    for row, ((_, colour), spans) in enumerate(lanes.items()):
        bars = [(start, end - start) for start, end in spans]
        axes.broken_barh(bars, (row - 0.28, 0.56), color=colour, alpha=0.45, linewidth=0)
        if colour != RED:
            axes.vlines([start for start, _ in spans], row - 0.36, row + 0.36, colour)
    axes.set_yticks(range(len(lanes)), [name for name, _ in lanes])
    axes.set_ylim(len(lanes) - 0.4, -0.6)


def _sofa(record: StayRecord, axes: "Axes") -> None:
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


def _peep(record: StayRecord, axes: "Axes") -> None:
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
    axes.set_ylim(0, max(charted) + 2)
    axes.locator_params("y", integer=True, nbins=4)


def _lines(lines: Mapping[str, Points], axes: "Axes") -> None:
    for name, (hours, values) in lines.items():
        label = name.upper() if len(lines) > 1 else ""
        marker = "." if len(hours) <= MOST_DOTS else ""
        axes.plot(hours, values, marker=marker, linewidth=0.9, label=label)


def _input(record: StayRecord, name: str, measured: Points, colour: str, axes: "Axes") -> None:
    scored = [hour[name] if hour[name] is not None else nan for hour in record.sofa]
    edges = [0, *(hour["ends_hour"] for hour in record.sofa)]
    axes.plot(*measured, ".", color=GREY, markersize=3)
    axes.stairs(scored, edges, baseline=None, color=colour, linewidth=1.6)
    if name == "gcs":
        axes.set(ylim=(2, 16), yticks=(3, 9, 15))


def _points(record: StayRecord) -> dict[str, Points]:
    points: dict[str, Points] = {}
    for row in record.values:
        hours, values = points.setdefault(row["variable"], ([], []))
        hours.append(row["occurred_hour"])
        values.append(row["value"])
    return points
