"""The finding, in sentences that the results fill in."""

from icufed.pages import Block, Figures, Number, Section
from modeling.arms import CONTROLS
from modeling.report.comparisons import federated_pairs, is_clear, paired
from modeling.report.forest import forest
from modeling.report.subject import Subject, as_number

_MOST_ARMS_COMPARED = 4


def section(subject: Subject) -> Section:
    arm, mean, pooled = subject.best_arm, subject.mean_place, subject.pooled_place
    figures = {
        "AUROC": subject.number(arm, mean, "auroc"),
        "AUPRC": subject.number(arm, mean, "auprc"),
    }
    if subject.evaluation.has_onsets:
        figures["Septic stays detected"] = subject.number(arm, pooled, "detection_rate")
        figures["Median lead, hours"] = subject.number(arm, pooled, "median_lead_hours")
        figures["Alerts per patient-day"] = subject.number(arm, pooled, "alerts_per_patient_day")
    else:
        figures["F1 at 0.5"] = subject.number(arm, mean, "f1")
        figures["Brier score"] = subject.number(arm, mean, "brier")
    sentences = [*_federation(subject), _control(subject), _alerts(subject)]
    blocks: list[Block] = [headline(subject), Figures(figures), *filter(None, sentences)]
    blocks.append(forest(subject))
    return Section("Finding", blocks)


def headline(subject: Subject) -> str:
    arm, sites = subject.best_arm, subject.evaluation.sites
    auroc = subject.number(arm, subject.mean_place, "auroc")
    if not auroc.is_defined:
        return f"No AUROC is given: {auroc.reason}."
    data = "synthetic test data" if subject.synthetic_sites else "the test data"
    rivals = len(subject.main_arms)
    aside = ", controls aside" * any(name in CONTROLS for name in subject.arms)
    verb = f"ranked first of {rivals} arms{aside}, with" if rivals > 1 else "reached"
    measure = f"a mean AUROC over {len(sites)} sites" if len(sites) > 1 else "an AUROC"
    interval = f" (95% interval {auroc.interval})" * bool(auroc.interval)
    return f"On {data}, {subject.quoted(arm)} {verb} {measure} of {auroc.text}{interval}."


def _federation(subject: Subject) -> list[str]:
    verdicts: dict[str, list[str]] = {}
    for arm, reference in federated_pairs(subject):
        if verdict := _verdict(subject, arm, reference, subject.quoted(reference)):
            verdicts.setdefault(arm, []).append(verdict)
    return [
        f"In paired AUROC, {subject.quoted(arm)} {' and '.join(said)}."
        for arm, said in list(verdicts.items())[:_MOST_ARMS_COMPARED]
    ]


def _control(subject: Subject) -> str:
    arm, auroc = subject.best_arm, subject.number("control_hours", subject.mean_place, "auroc")
    if verdict := _verdict(subject, arm, "control_hours", "that control"):
        return (
            f"Hours since admission alone reach {auroc.text}, and {subject.quoted(arm)} {verdict}."
        )
    return ""


def _verdict(subject: Subject, arm: str, reference: str, called: str) -> str:
    difference = paired(subject, arm, reference, subject.mean_place, "auroc")
    if difference.value is None:
        return ""
    direction = "was better than" if difference.value > 0 else "was worse than"
    verdict = direction if is_clear(difference) else "could not be told apart from"
    number = as_number(difference, "+.3f")
    return f"{verdict} {called} ({number.text}; {number.interval or 'no interval'})"


def _alerts(subject: Subject) -> str:
    def figure(metric: str, arm: str = subject.best_arm) -> Number:
        return subject.number(arm, subject.pooled_place, metric)

    if not figure("detection_rate").is_defined or not figure("false_alert_stay_rate").is_defined:
        return ""
    text = (
        f"With its threshold set for {subject.evaluation.plan.alert_rate * 100:g}% of validation "
        f"windows, {subject.quoted(subject.best_arm)} alerted on {figure('alert_rate').text} of "
        f"test windows. It warned before onset in {figure('detected_stays').text} of "
        f"{figure('septic_stays').text} septic stays, and alerted in "
        f"{figure('false_alert_stay_rate').text} of the stays without sepsis."
    )
    if figure("detection_rate", "control_random").is_defined:
        text += (
            " For random alerts at the same rate, those figures are "
            f"{figure('detected_stays', 'control_random').text} and "
            f"{figure('false_alert_stay_rate', 'control_random').text}."
        )
    return text
