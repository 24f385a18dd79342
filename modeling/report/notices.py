"""What a reader must know before any figure."""

from collections.abc import Iterator

from icufed.pages import Notice
from modeling.report.subject import Subject

_FEW_PATIENTS = 20


def notices(subject: Subject) -> Iterator[Notice]:
    if subject.synthetic_sites:
        yield Notice(
            "Synthetic data.",
            f"The patients of {', '.join(subject.synthetic_sites)} are simulated. These figures "
            "show that the software runs. They say nothing of real patients.",
        )
    if subject.evaluation.leaky_arms:
        yield Notice(
            "Deliberate leaks.",
            "Arms marked leaky break a rule of honest evaluation on purpose. Their figures measure "
            "the leak, and are no estimate of performance.",
            "bad",
        )
    if subject.study and subject.study.plan.is_sepsis:
        sites = subject.study.sites
        rules = {name: site.settings["sepsis_definition"] for name, site in sites.items()}
        if len(set(rules.values())) > 1:
            listed = ", ".join(f"{rule} at {name}" for name, rule in rules.items())
            yield Notice("Mixed sepsis definitions.", f"The label differs by site: {listed}.")
    if subject.study and subject.study.absent_sites:
        yield Notice(
            "Missing sites.",
            f"{', '.join(subject.study.absent_sites)} stayed away, so the study was run again "
            "without them. What the first attempt spent of a privacy budget is not counted here.",
        )
    if floor := subject.evaluation.min_patients:
        yield Notice(
            "Federated evaluation.",
            f"Sites withheld figures that would tell of fewer than {floor} patients, and rounded "
            "the counts of their cohorts to tens.",
            "neutral",
        )
    if scarce := [
        site
        for site in subject.evaluation.sites
        if (subject.value(subject.best_arm, site, "positive_patients") or 0) < _FEW_PATIENTS
    ]:
        yield Notice(
            "Few events.",
            f"Fewer than {_FEW_PATIENTS} test patients have a positive window at "
            f"{', '.join(scarce)}. Bootstrap intervals from so few can be far too narrow.",
        )
