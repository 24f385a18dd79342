"""The sepsis paper's stress tests: membership inference, clipping and noise, and a bad client."""

from typing import get_args

from icufed.pages import Block, Cell, Number, Section, Table
from modeling.evaluation.plan import MIN_SUBGROUP_PATIENTS
from modeling.privacy.membership import GROUPS
from modeling.report.subject import Subject
from modeling.summary import ArmSummary, Attack

_TOO_FEW = f"withheld, as no client has {MIN_SUBGROUP_PATIENTS} such patients to score on each side"


def section(subject: Subject) -> Section:
    arms = {
        arm: training
        for arm in subject.arms
        if "@" not in arm and (training := subject.training(arm)) and training.fits
    }
    blocks = [*_membership(subject, arms), *_defences(subject, arms)]
    if blocks:
        blocks.insert(0, "These are simulations on the study's own models, inside one process.")
    return Section("Stress tests", blocks)


def _membership(subject: Subject, arms: dict[str, ArmSummary]) -> list[Block]:
    tests = [(group, attack) for group in GROUPS for attack in get_args(Attack)]
    rows: list[list[Cell]] = []
    for arm, training in arms.items():
        if training.stress.membership:
            found = {(r.group, r.attack): Number(r.auc, r.low, r.high) for r in training.membership}
            aucs = [found.get(test, Number(None, reason=_TOO_FEW)) for test in tests]
            rows.append([subject.arm_name(arm), *_utility(subject, arm), *aucs])
    table = Table(
        "Membership inference: the AUC with which training patients are told from others.",
        ["Arm", "AUROC", "AUPRC", *(f"By {attack}, {group}" for group, attack in tests)],
        rows,
        "An attack AUC of 0.5 is chance. Each client attacks its own patients, all of them and "
        "then those with the outcome; the figures are means over clients, with 95% intervals. A "
        "failed attack proves no privacy: a stronger one may succeed.",
    )
    return [table] if rows else []


def _defences(subject: Subject, arms: dict[str, ArmSummary]) -> list[Block]:
    averaged = {arm: one for arm, one in arms.items() if "aggregator" in one.fits[0].params}
    if not any(one.stress.is_poisoned or _defence(one) != "mean" for one in averaged.values()):
        return []
    rows: list[list[Cell]] = [
        [
            _attack(training),
            arm,
            _defence(training),
            *_utility(subject, arm),
            subject.number(arm, subject.mean_place, "brier"),
        ]
        for arm, training in sorted(averaged.items(), key=lambda item: _attack(item[1]))
    ]
    table = Table(
        f"Clipping, noise and a bad client: {subject.place_name(subject.mean_place)}.",
        ["Bad client", "Arm", "Aggregation", "AUROC", "AUPRC", "Brier score"],
        rows,
        "Noise on updates has no accounting, and guarantees nothing. Anything but the plain mean "
        "shows the hub each client's update.",
        is_grouped=True,
    )
    return [table]


def _utility(subject: Subject, arm: str) -> list[Number]:
    return [subject.number(arm, subject.mean_place, metric) for metric in ("auroc", "auprc")]


def _attack(training: ArmSummary) -> str:
    stress = training.stress
    return f"Update of {stress.client} x {stress.update_scale:g}" if stress.is_poisoned else "None"


def _defence(training: ArmSummary) -> str:
    params = training.fits[0].params
    words = [str(params["aggregator"]).replace("_", " ")]
    words += [
        f"{name} {size:g}" for name in ("clip", "noise") if (size := params[f"update_{name}"])
    ]
    return ", ".join(words)
