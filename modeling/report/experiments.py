"""Studies whose arms vary one thing: the horizon, or a deliberate leak."""

from statistics import mean, stdev
from typing import TYPE_CHECKING

import numpy as np

from icufed.pages import Block, Cell, Chart, Number, Section, Table
from modeling.report.subject import Subject
from modeling.summary import ArmSummary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_METRICS = ("auroc", "auprc")


def horizons(subject: Subject) -> Section:
    arms: dict[str, dict[int, str]] = {}
    for arm, training in _trained(subject).items():
        if training.horizon_hours:
            by_horizon = arms.setdefault(_recipe(arm, training, with_leaks=True), {})
            by_horizon.setdefault(training.horizon_hours, arm)
    hours = sorted({horizon for by_horizon in arms.values() for horizon in by_horizon})
    if len(hours) < 2:
        return Section("Horizons", [])
    places = subject.evaluation.sites

    def heatmap(metric: str) -> Chart:
        def value(by_horizon: dict[int, str], horizon: int, place: str) -> float | None:
            return subject.value(by_horizon.get(horizon, ""), place, metric)

        values = np.array(
            [[[value(row, h, place) for h in hours] for row in arms.values()] for place in places],
            dtype=float,
        )

        def draw(figure: Figure) -> None:
            panels = figure.subplots(1, len(places), sharey=True, squeeze=False)[0]
            for axes, place, grid in zip(panels, places, values, strict=True):
                _draw_grid(axes, grid, values)
                axes.set_xticks(np.arange(len(hours)) + 0.5, [f"{h} h" for h in hours])
                axes.set_yticks(np.arange(len(arms)) + 0.5, list(arms))
                axes.set(title=subject.place_name(place), ylim=(len(arms), 0))

        note = "A longer horizon has more positives, which alone raises AUPRC." * (
            metric == "auprc"
        )
        return subject.chart(f"{metric.upper()} by horizon.", draw, 0.9 + 0.3 * len(arms), note)

    return Section("Horizons", [heatmap("auprc"), heatmap("auroc")])


def leakage(subject: Subject) -> Section:
    if not subject.study or not subject.evaluation.leaky_arms:
        return Section("Leakage", [])
    groups: dict[tuple[str, str], list[str]] = {}
    for arm, training in _trained(subject).items():
        if "@" not in arm:
            leaks = "leaky: " + ", ".join(training.leaks.names) if training.is_leaky else "none"
            groups.setdefault((_recipe(arm, training, with_leaks=False), leaks), []).append(arm)
    rows: list[list[Cell]] = [
        [
            *group,
            len(arms),
            *(cell for metric in _METRICS for cell in _spread(subject, arms, metric)),
        ]
        for group, arms in groups.items()
    ]
    table = Table(
        f"What each leak adds: {subject.place_name(subject.mean_place)}.",
        ["Model", "Leak", "Runs", "AUROC", "AUROC SD", "AUPRC", "AUPRC SD"],
        rows,
        "Means and standard deviations over the runs. A leaky split has other test rows than the "
        "honest one, so part of its difference is chance.",
        is_grouped=True,
    )
    return Section("Leakage", [table, *_contamination(subject)])


def _contamination(subject: Subject) -> list[Block]:
    runs: dict[str, list[tuple[float, str]]] = {}
    for arm, training in _trained(subject).items():
        leaks = training.leaks
        if "@" not in arm and not leaks.iculos and leaks.split_by == "person":
            recipe = _recipe(arm, training, with_leaks=False)
            runs.setdefault(recipe, []).append((100 * leaks.contamination, arm))
    if not any(percent for arms in runs.values() for percent, _ in arms):
        return []

    def draw(figure: Figure) -> None:
        for axes, metric in zip(figure.subplots(1, 2), _METRICS, strict=True):
            for recipe, arms in runs.items():
                percents = np.array([percent for percent, _ in arms])
                values = np.array(
                    [subject.value(a, subject.mean_place, metric) for _, a in arms], float
                )
                levels = np.unique(percents)
                means = [values[percents == level].mean() for level in levels]
                [line] = axes.plot(levels, means, label=recipe)
                axes.scatter(percents, values, s=12, color=line.get_color())
            axes.set(title=metric.upper(), xlabel="Test windows trained on, % (leaky above 0)")

    return [subject.chart("The contamination sweep: each run, and their mean.", draw, 3.4)]


def _spread(subject: Subject, arms: list[str], metric: str) -> list[Cell]:
    numbers = [subject.number(arm, subject.mean_place, metric) for arm in arms]
    values = [number.value for number in numbers if number.value is not None]
    if len(values) < len(numbers) or len(numbers) == 1:
        return [min(numbers, key=lambda number: number.is_defined), None]
    return [Number(mean(values)), Number(stdev(values))]


def _trained(subject: Subject) -> dict[str, ArmSummary]:
    summaries = {arm: subject.training(arm) for arm in subject.arms}
    return {arm: training for arm, training in summaries.items() if training and training.training}


def _recipe(arm: str, training: ArmSummary, *, with_leaks: bool) -> str:
    """An arm's name without the thing that the experiment varies."""
    _, at, suffix = arm.partition("@")
    words = [training.model, f"{training.training}{at}{suffix}"]
    if training.clients != "site":
        words.append(f"by {training.clients}")
    if training.privacy:
        words.append(f"(epsilon {training.privacy.epsilon:.2g})")
    if training.stress.is_poisoned:
        words.append("(poisoned)")
    if with_leaks and training.is_leaky:
        words.append(f"(leaky: {', '.join(training.leaks.names)})")
    if not with_leaks and training.horizon_hours:
        words.append(f"at {training.horizon_hours} h")
    return " ".join(words)


def _draw_grid(axes: Axes, grid: np.ndarray, scale: np.ndarray) -> None:
    known = scale[~np.isnan(scale)]
    low, high = (known.min(), known.max()) if len(known) else (0, 1)
    axes.pcolormesh(grid, vmin=low, vmax=high, edgecolors="white", linewidth=1)
    for (row, column), value in np.ndenumerate(grid):
        if not np.isnan(value):
            colour = "white" if value <= (low + high) / 2 else "black"
            axes.text(column + 0.5, row + 0.5, f"{value:.3f}", ha="center", va="center", c=colour)
    axes.grid(visible=False)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
