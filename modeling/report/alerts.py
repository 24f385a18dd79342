"""What the alerts would have meant on the ward: detection, lead time and burden."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from icufed.pages import Block, Cell, Chart, Folded, Section, Table
from modeling.evaluation.aggregates import OVERALL, POLICY, SWEEP, View, sweep_view
from modeling.evaluation.plan import DETECTION_WINDOWS_HOURS, LEAD_CAPS_HOURS, SWEEP_RATES
from modeling.report.subject import Subject

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CAP = max(LEAD_CAPS_HOURS)
_LONGEST_LEAD_DRAWN_HOURS = 120
_DETECTION = {
    "Threshold": "threshold",
    "Alert rate": "alert_rate",
    "Detected": "detection_rate",
    "Median lead (h)": "median_lead_hours",
    "Lower quartile (h)": "lead_q1_hours",
    "Upper quartile (h)": "lead_q3_hours",
}
_TIMELINESS = {
    **{f"Lead up to {hours} h": f"lead_within_{hours}h" for hours in LEAD_CAPS_HOURS},
    **{f"Alert in the last {h} h": f"detection_within_{h}h" for h in DETECTION_WINDOWS_HOURS},
}
_BURDEN = {
    "Alerts per patient-day": "alerts_per_patient_day",
    "Alerts per detected case": "alerts_per_detected_case",
    "Non-septic stays alerted": "false_alert_stay_rate",
}
_VARIED = {"Alert rate": "alert_rate", "Detected": "detection_rate", **_BURDEN}


def section(subject: Subject) -> Section:
    if not subject.evaluation.has_onsets:
        return Section("Alerts", [])
    place, sites = subject.pooled_place, subject.evaluation.sites
    blocks: list[Block] = [
        f"Each arm's threshold is set so that {subject.evaluation.plan.alert_rate * 100:g}% of "
        "validation windows alert, and is then frozen. A septic stay is detected if any alert "
        "comes before onset, however early. Even random alerts detect many, so read detection "
        "beside the burden.",
        *_tables(subject, [place]),
        _lead_and_sweep(subject),
        _varied(subject, "Other alert policies", "Policy", [subject.best_arm], POLICY),
        Folded(
            "The sweep and the policies, for each arm",
            [
                _varied(subject, "The alert-rate sweep", "Target", subject.drawn_arms, SWEEP),
                _varied(subject, "Other alert policies", "Policy", subject.drawn_arms, POLICY),
            ],
        ),
    ]
    if len(sites) > 1:
        blocks.append(Folded("Alerts at each site", _tables(subject, sites)))
    return Section("Alerts", blocks)


def _tables(subject: Subject, places: Sequence[str]) -> list[Block]:
    capped_median = {f"Median of leads up to {_CAP} h": f"median_lead_within_{_CAP}h_hours"}
    ranked = {"Alerts that were true": "alert_precision", "Positives alerted": "alert_recall"}
    return [
        subject.table(
            "Detection and lead time at the frozen threshold.",
            _DETECTION,
            places,
            note="The alert rate is over all test windows, those after onset included. Detection "
            "is over septic stays with an eligible window, and lead time over detected stays. "
            "Tied scores alert together, so a coarse score can stay under the target rate.",
        ),
        subject.table(
            "Timeliness.",
            capped_median | _TIMELINESS,
            places,
            note="Leads are those of first alerts, in detected stays. The last three columns are "
            "the share of septic stays with any alert in that time before onset.",
        ),
        subject.table(
            "Alert burden.",
            _BURDEN | ranked,
            places,
            note="Every window at or over the threshold counts as an alert. The last two columns "
            "are over eligible windows.",
        ),
    ]


def _varied(subject: Subject, caption: str, heading: str, arms: Sequence[str], kind: str) -> Table:
    place = subject.pooled_place

    def name(view: View) -> str:
        return f"{float(view.level):.0%}" if kind == SWEEP else view.level or "every window"

    rows: list[list[Cell]] = [
        [
            subject.arm_name(arm),
            name(view),
            *(subject.number(arm, place, metric, view) for metric in _VARIED.values()),
        ]
        for arm in arms
        for view in [OVERALL] * (kind == POLICY) + subject.views(arm, place, kind)
    ]
    caption = f"{caption}: {subject.place_name(place)}."
    return Table(caption, ["Arm", heading, *_VARIED], rows, is_grouped=True)


def _lead_and_sweep(subject: Subject) -> Chart:
    place, arms = subject.pooled_place, subject.drawn_arms

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        leads = subject.curves(place, "lead_time", arms)
        longest = max((curve.x[-1] for curve in leads.values()), default=_CAP)
        for arm, (hours, shares) in leads.items():
            points = [0, *hours, longest], [0, *(100 * shares), 100]
            left.step(*points, where="post", **subject.line_style(arm))
        left.set(title="Lead time", xlabel="Hours from first alert to onset", ylim=(0, 101))
        left.set_xlim(0, min(longest, _LONGEST_LEAD_DRAWN_HOURS))
        left.set_ylabel("Detected stays with at most this lead, %")
        targets = 100 * np.array(SWEEP_RATES)
        for arm in arms:
            results = [
                subject.evaluation.result(arm, place, "detection_rate", sweep_view(rate))[:3]
                for rate in SWEEP_RATES
            ]
            values, lows, highs = 100 * np.array(results, dtype=float).T
            [line] = right.plot(targets, values, **subject.line_style(arm))
            if arm == subject.best_arm:
                right.fill_between(targets, lows, highs, color=line.get_color(), alpha=0.13, lw=0)
        right.set(title="Alert-rate sweep", xlabel="Target alert rate, %", xticks=targets)
        right.set(ylabel="Septic stays detected, %", ylim=(0, 101))

    return subject.chart(
        f"Lead time, and detection at other alert rates: {subject.place_name(place)}.",
        draw,
        4,
        f"The band is the 95% interval of {subject.quoted(subject.best_arm)}.",
    )
