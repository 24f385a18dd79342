"""The finding, in sentences that the results fill in."""

from icufed.pages import Block, Figures, Notice, Number, Section
from modeling.report.comparisons import federated_pairs, is_clear, paired
from modeling.report.forest import forest
from modeling.report.subject import Subject, as_number

_MOST_COMPARISONS = 6


def notices(subject: Subject) -> list[Notice]:
    found = []
    if subject.synthetic_sites:
        text = (
            f"The patients of {', '.join(subject.synthetic_sites)} are simulated. These figures "
            "show that the software runs. They say nothing of real patients."
        )
        found.append(Notice("Synthetic data.", text))
    if subject.evaluation.leaky_arms:
        text = (
            "Arms marked leaky were given information that no deployed model could have, on "
            "purpose. Their figures measure the leak, and are no estimate of performance."
        )
        found.append(Notice("Deliberate leaks.", text, "bad"))
    if subject.study and subject.study.plan.is_sepsis:
        rules = {
            name: site.settings["sepsis_definition"] for name, site in subject.study.sites.items()
        }
        if len(set(rules.values())) > 1:
            listed = ", ".join(f"{rule} at {name}" for name, rule in rules.items())
            text = f"The label means different things at different sites: {listed}."
            found.append(Notice("Mixed sepsis definitions.", text))
    return found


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
    blocks: list[Block] = [
        headline(subject),
        Figures(figures),
        *filter(None, [_federation(subject), _control(subject), _alerts(subject)]),
        forest(subject),
    ]
    return Section("Finding", blocks)


def headline(subject: Subject) -> str:
    arm, sites = subject.best_arm, subject.evaluation.sites
    auroc = subject.number(arm, subject.mean_place, "auroc")
    if not auroc.is_defined:
        return f"AUROC is undefined: {auroc.reason}."
    data = "synthetic test data" if subject.synthetic_sites else "the test data"
    rivals = len(subject.main_arms)
    verb = f"ranked first of {rivals} arms, with" if rivals > 1 else "reached"
    measure = f"a mean AUROC over {len(sites)} sites" if len(sites) > 1 else "an AUROC"
    return f"On {data}, {subject.arm_name(arm)} {verb} {measure} of {_spoken(auroc)}."


def _federation(subject: Subject) -> str:
    pairs = federated_pairs(subject)
    said = [_compared(subject, arm, reference) for arm, reference in pairs[:_MOST_COMPARISONS]]
    return " ".join(["Against training without federation, in AUROC:", *said]) if any(said) else ""


def _control(subject: Subject) -> str:
    if "control_hours" not in subject.arms or subject.best_arm == "control_hours":
        return ""
    auroc = subject.number("control_hours", subject.mean_place, "auroc")
    if not auroc.is_defined:
        return ""
    compared = _compared(subject, subject.best_arm, "control_hours", "that control")
    return f"Hours since admission alone give an AUROC of {auroc.text}, and {compared}"


def _compared(subject: Subject, arm: str, reference: str, called: str = "") -> str:
    difference = paired(subject, arm, reference, subject.mean_place, "auroc")
    if difference.value is None:
        return ""
    direction = "was better than" if difference.value > 0 else "was worse than"
    verdict = direction if is_clear(difference) else "could not be told apart from"
    number = as_number(difference, "+.3f")
    return (
        f"{subject.arm_name(arm)} {verdict} {called or subject.arm_name(reference)} "
        f"({number.text}; {number.interval})."
    )


def _alerts(subject: Subject) -> str:
    arm, place = subject.best_arm, subject.pooled_place
    detected, septic, rate, burden = (
        subject.number(arm, place, metric)
        for metric in ("detected_stays", "septic_stays", "alert_rate", "alerts_per_detected_case")
    )
    if not detected.is_defined or not septic.value:
        return ""
    cost = f", at {burden.text} alerts for each stay detected" if burden.is_defined else ""
    text = (
        f"With its threshold set for {subject.evaluation.plan.alert_rate * 100:g}% of validation "
        f"windows, {subject.arm_name(arm)} alerted on {rate.text} of test windows and warned "
        f"before onset in {detected.text} of {septic.text} septic stays{cost}."
    )
    chance = subject.number("control_random", place, "detected_stays")
    if chance.is_defined:
        text += f" Random alerts at the same rate warned in {chance.text}."
    return text


def _spoken(number: Number) -> str:
    return f"{number.text} (95% interval {number.interval})" if number.interval else number.text
