"""Results by client, care unit, sex, age and time in the unit."""

from dataclasses import replace
from typing import TYPE_CHECKING

from icufed.pages import PALETTE, Block, Cell, Chart, Folded, Section, Table
from modeling.evaluation.aggregates import View
from modeling.evaluation.plan import MIN_SUBGROUP_PATIENTS
from modeling.evaluation.windows import ATTRIBUTES, CLIENT, TIME_IN_UNIT
from modeling.report.comparisons import federated_pairs, is_clear, paired
from modeling.report.forest import draw_intervals, forest_height
from modeling.report.subject import Subject, as_number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_ROWS_DRAWN = 40


def section(subject: Subject) -> Section:
    arm, sites = subject.best_arm, subject.evaluation.sites
    groups = {site: _views(subject, arm, site) for site in sites}
    if not any(groups.values()):
        return Section("Subgroups", [])
    tables = [_table(subject, site, views) for site, views in groups.items() if views]
    blocks: list[Block] = [Folded("Subgroups at each site, for each arm", tables)]
    if len(sites) <= len(PALETTE):
        blocks.insert(0, _forest(subject, arm, groups))
    if federated_pairs(subject) and any(subject.views(arm, site, CLIENT) for site in sites):
        blocks.append(_clients(subject))
    return Section("Subgroups", blocks)


def _views(subject: Subject, arm: str, site: str) -> list[View]:
    return [view for attribute in ATTRIBUTES for view in subject.views(arm, site, attribute)]


def _name(view: View) -> str:
    return f"{view.kind.removesuffix('_years').replace('_', ' ').capitalize()}: {view.level}"


def _forest(subject: Subject, arm: str, groups: dict[str, list[View]]) -> Chart:
    present = dict.fromkeys(view for views in groups.values() for view in views)
    views = sorted(present, key=lambda view: ATTRIBUTES.index(view.kind))[-_MOST_ROWS_DRAWN:]
    metrics = {"AUROC": "auroc", "AUPRC": "auprc"}
    if subject.evaluation.has_onsets:
        metrics["Alert rate"] = "alert_rate"

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(metrics), sharey=True)
        for axes, (title, metric) in zip(panels, metrics.items(), strict=True):
            series = {
                subject.place_name(site): [
                    subject.evaluation.result(arm, site, metric, view) for view in views
                ]
                for site in groups
            }
            draw_intervals(axes, [_name(view) for view in views], series)
            axes.set_title(title)

    return subject.chart(
        f"Subgroups under {subject.quoted(arm)}, with 95% intervals.",
        draw,
        forest_height(len(views), len(groups)),
        f"A group with one class, or with fewer than {MIN_SUBGROUP_PATIENTS} patients, has no "
        "point. Within a band of hours since admission, telling the time helps a model less.",
    )


def _table(subject: Subject, site: str, views: list[View]) -> Table:
    metrics = {
        "Patients": "patients",
        "Prevalence": "prevalence",
        "AUROC": "auroc",
        "AUPRC": "auprc",
    }
    if subject.evaluation.has_onsets:
        metrics |= {"Alert rate": "alert_rate", "Detected": "detection_rate"}

    def cell(arm: str, metric: str, view: View) -> Cell:
        is_of_part_stays = metric == "detection_rate" and view.kind == TIME_IN_UNIT
        return None if is_of_part_stays else subject.number(arm, site, metric, view)

    rows: list[list[Cell]] = [
        [_name(view), subject.arm_name(arm), *(cell(arm, name, view) for name in metrics.values())]
        for view in views
        for arm in subject.main_arms
    ]
    caption = f"Subgroups: {subject.place_name(site)}."
    return Table(caption, ["Group", "Arm", *metrics], rows, is_grouped=True)


def _clients(subject: Subject) -> Table:
    rows: list[list[Cell]] = []
    for arm, reference in federated_pairs(subject):
        pair = f"{subject.arm_name(arm)} less {subject.arm_name(reference)}"
        for site in subject.evaluation.sites:
            for view in subject.views(arm, site, CLIENT):
                gap = paired(subject, arm, reference, site, "auroc", view)
                rows.append(
                    [
                        pair,
                        subject.place_name(site),
                        view.level,
                        subject.number(arm, site, "auroc", view),
                        replace(as_number(gap, "+.3f"), is_bold=is_clear(gap)),
                    ]
                )
    columns = ["Comparison", "Site", "Client", "AUROC", "Paired difference"]
    return Table("What federation changes for each client.", columns, rows, is_grouped=True)
