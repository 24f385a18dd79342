"""Whether scores can be read as risks, and whether acting on them helps."""

from typing import TYPE_CHECKING

from icufed.pages import GREY, Block, Chart, Folded, Section
from modeling.arms import CONTROLS
from modeling.evaluation.results import MEAN_OF_CLIENTS, MEAN_OF_SITES
from modeling.report.subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CALIBRATION = {
    "Brier": "brier",
    "Brier, recalibrated": "brier_recalibrated",
    "Observed / expected": "observed_expected_ratio",
}
_CLASSIFICATION = {
    "Precision": "precision",
    "Recall": "recall",
    "F1": "f1",
    "Specificity": "specificity",
}
_CONFUSION = {
    "True positives": "true_positives",
    "False positives": "false_positives",
    "False negatives": "false_negatives",
    "True negatives": "true_negatives",
}


def section(subject: Subject) -> Section:
    arms = [arm for arm in subject.arms if _gives_risks(subject, arm)]
    if not arms:
        return Section("Calibration", [])
    place = subject.pooled_place
    counted = [place for place in subject.places if place not in (MEAN_OF_SITES, MEAN_OF_CLIENTS)]
    note = "Each site recalibrates by isotonic regression on its own validation rows."
    blocks: list[Block] = [
        subject.table("Calibration.", _CALIBRATION, [place], arms=arms, note=note)
    ]
    drawn = [arm for arm in subject.drawn_arms if arm in arms]
    if subject.curves(place, "reliability", drawn):
        blocks.insert(0, _curves(subject, drawn))
    if len(subject.evaluation.sites) > 1:
        table = subject.table("Calibration.", _CALIBRATION, subject.evaluation.sites, arms=arms)
        blocks.append(Folded("Calibration at each site", [table]))
    at_half = [
        subject.table(
            "Classification at a score of 0.5.", _CLASSIFICATION, subject.places, arms=arms
        ),
        subject.table("Confusion counts at a score of 0.5.", _CONFUSION, counted, arms=arms),
    ]
    if subject.evaluation.has_onsets:
        blocks.append(Folded("Classification at 0.5", at_half))
    else:
        blocks += [at_half[0], Folded("Confusion counts", at_half[1:])]
    return Section("Calibration", blocks)


def _gives_risks(subject: Subject, arm: str) -> bool:
    training = subject.training(arm)
    return arm not in CONTROLS and (training is None or training.is_probability)


def _curves(subject: Subject, arms: list[str]) -> Chart:
    place = subject.pooled_place

    def draw(figure: Figure) -> None:
        first, second, third = figure.subplots(1, 3)
        _draw_reliability(subject, first, arms, "reliability", "As scored")
        _draw_reliability(subject, second, arms, "reliability_recalibrated", "Recalibrated")
        _draw_decisions(subject, third, arms)

    return subject.chart(
        f"Reliability and decision curves: {subject.place_name(place)}.",
        draw,
        3.6,
        "Each point is a tenth of the eligible test windows, by score. Net benefit is true "
        "positives per 100 windows, less false positives weighted by the odds of the threshold.",
    )


def _draw_reliability(subject: Subject, axes: Axes, arms: list[str], name: str, title: str) -> None:
    curves = subject.curves(subject.pooled_place, name, arms)
    for arm, (expected, observed) in curves.items():
        axes.plot(100 * expected, 100 * observed, marker="o", ms=3, **subject.line_style(arm))
    highest = 105 * max((values.max() for curve in curves.values() for values in curve), default=1)
    axes.axline((0, 0), slope=1, color=GREY, linewidth=0.8, zorder=1)
    axes.set(title=title, xlabel="Predicted risk, %", ylabel="Observed, %")
    axes.set(xlim=(0, highest), ylim=(0, highest))


def _draw_decisions(subject: Subject, axes: Axes, arms: list[str]) -> None:
    curves = subject.curves(subject.pooled_place, "net_benefit", arms)
    for arm, (risks, benefit) in curves.items():
        axes.plot(100 * risks, 100 * benefit, **subject.line_style(arm))
    risks, benefit = next(iter(curves.values()))
    prevalence = benefit[0]  # at a threshold of 0, every window is acted on
    act_on_all = prevalence - (1 - prevalence) * risks / (1 - risks)
    axes.plot(100 * risks, 100 * act_on_all, "--", color=GREY, label="act on every window")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(title="Decision curve", xlabel="Risk threshold, %", ylabel="Net benefit")
    axes.set(xlim=(0, 100 * risks[-1]), ylim=(-25 * prevalence, 105 * prevalence))
