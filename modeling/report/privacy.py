"""The private arms: what each spent, and what the budget does and does not cover."""

from icufed.pages import Cell, Facts, Number, Section, Table
from modeling.report.subject import Subject


def section(subject: Subject) -> Section:
    guarantees = {
        arm: training.privacy
        for arm in subject.arms
        if (training := subject.training(arm)) and training.privacy
    }
    if not guarantees or subject.study is None:
        return Section("Differential privacy", [])
    rows: list[list[Cell]] = [
        [
            subject.arm_name(arm),
            Number(guarantee.epsilon, spec=".2f"),
            Number(guarantee.delta, spec=".2g"),
            Number(guarantee.noise_multiplier, spec=".2f"),
            Number(guarantee.sampling_rate, spec=".3g"),
            guarantee.noisy_sums,
            Number(guarantee.clip, spec=".3g"),
            subject.number(arm, subject.mean_place, "auroc"),
        ]
        for arm, guarantee in guarantees.items()
    ]
    table = Table(
        f"Each private arm's budget, and its AUROC: {subject.place_name(subject.mean_place)}.",
        ["Arm", "Epsilon", "Delta", "Noise multiplier", "Sampling rate", "Sums", "Clip", "AUROC"],
        rows,
        "Epsilon is an upper bound by Opacus' PRV accountant, for one fold. No seed repeats the "
        "noise, so another run gives other figures, and the intervals leave that variation out.",
    )
    first, folds = next(iter(guarantees.values())), subject.study.plan.folds or 1
    facts = {
        "What is hidden": first.protects,
        "Inside the budget": _listed(first.inside_the_budget),
        "Made without patients": "Scaling and tree thresholds come from public ranges, and the "
        "share of negatives kept is fixed. Nothing is stopped early, tuned or personalised, and "
        "no importance is computed.",
        "Outside the budget": _listed(first.outside_the_budget)
        + " This report as a whole is therefore not differentially private.",
    }
    if (models := folds * len(guarantees)) > 1:
        epsilon = folds * sum(guarantee.epsilon for guarantee in guarantees.values())
        delta = folds * sum(guarantee.delta for guarantee in guarantees.values())
        facts[f"All {models} private models"] = (
            f"Together, at most epsilon {epsilon:.2f} and delta {delta:.2g}."
        )
    if first.unused_inputs:
        facts["Not used, for want of a public range"] = ", ".join(first.unused_inputs)
    return Section("Differential privacy", [table, Facts(facts)])


def _listed(items: tuple[str, ...]) -> str:
    text = "; ".join(items)
    return f"{text[0].upper()}{text[1:]}."
