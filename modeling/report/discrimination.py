"""How well each arm ranks windows, and how the arms differ."""

from dataclasses import replace
from typing import TYPE_CHECKING

from icufed.pages import Block, Cell, Chart, Folded, Section, Table
from modeling.evaluation.results import POOLED
from modeling.report.comparisons import all_pairs, is_clear, paired
from modeling.report.subject import Subject, as_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def section(subject: Subject) -> Section:
    has_suffixes = any("@" in arm for arm in subject.arms) and subject.study
    suffixes = (
        "An arm's own row is the model that each client would use. A name with @ is another of "
        "its models, scored at every site: one client's, or the shared one. "
    )
    pooled = "The figure for all sites comes from summed histograms, and has no interval. "
    note = suffixes * bool(has_suffixes) + pooled * (POOLED in subject.places)
    prevalence = subject.number(subject.best_arm, subject.pooled_place, "prevalence")
    blocks: list[Block] = [
        _by_place(subject, "auroc", "AUROC", note),
        _by_place(subject, "auprc", "AUPRC", f"Chance is the prevalence: {prevalence.text}."),
    ]
    if subject.evaluation.plan.challenge_utility:
        note = "The threshold maximises utility on validation. Never alerting scores 0."
        blocks.append(
            _by_place(subject, "utility", "The 2019 Challenge's normalised utility", note)
        )
    if subject.curves(subject.pooled_place, "roc", subject.drawn_arms):
        blocks.append(_curves(subject))
    if all_pairs(subject):
        others = [_differences(subject, "auprc", "AUPRC", "+.3f")]
        if subject.evaluation.has_onsets:
            others.append(_differences(subject, "detection_rate", "detection rate", "+.1%"))
        blocks += [
            _differences(subject, "auroc", "AUROC", "+.3f"),
            Folded("More paired differences", others),
        ]
    return Section("Discrimination", blocks)


def _by_place(subject: Subject, metric: str, name: str, note: str) -> Table:
    rows: list[list[Cell]] = [
        [subject.arm_name(arm), *(subject.number(arm, place, metric) for place in subject.places)]
        for arm in subject.arms
    ]
    columns = ["Arm", *map(subject.place_name, subject.places)]
    return Table(f"{name} on the test set, with 95% intervals.", columns, rows, note)


def _differences(subject: Subject, metric: str, name: str, spec: str) -> Table:
    places = [place for place in subject.places if place != POOLED]
    rows: list[list[Cell]] = []
    for arm, reference in all_pairs(subject):
        results = [paired(subject, arm, reference, place, metric) for place in places]
        cells = [replace(as_number(result, spec), is_bold=is_clear(result)) for result in results]
        rows.append([subject.arm_name(arm), subject.arm_name(reference), *cells])
    return Table(
        f"Paired differences in {name}, with 95% intervals.",
        ["Arm", "Less", *map(subject.place_name, places)],
        rows,
        "Both arms are scored on the same bootstrap draws. Bold intervals leave out 0; they are "
        "not adjusted for the number of comparisons.",
        is_grouped=True,
    )


def _curves(subject: Subject) -> Chart:
    place = subject.pooled_place

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        for axes, name in ((left, "roc"), (right, "precision_recall")):
            for arm, curve in subject.curves(place, name, subject.drawn_arms).items():
                steps = "steps-pre" if name == "precision_recall" else "default"
                axes.plot(*curve, drawstyle=steps, **subject.line_style(arm))
        left.set(title="ROC", xlabel="False positive rate", ylabel="True positive rate")
        left.set(xlim=(0, 1), ylim=(0, 1))
        right.set(title="Precision and recall", xlabel="Recall", ylabel="Precision", xlim=(0, 1))
        right.set_ylim(bottom=0)

    return subject.chart(f"ROC and precision-recall curves: {subject.place_name(place)}.", draw, 4)
