"""Membership inference on our own models: can a patient's scores tell whether they were trained on?

Members are training patients, and the others are validation patients, whose windows are sampled
in the same way. Each client runs the attacks on its own patients, and reports only AUCs.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from modeling.evaluation.plan import MIN_SUBGROUP_PATIENTS
from modeling.learning import Predictor
from modeling.rows import Dataset, Rows
from modeling.summary import Attack, MembershipResult

# Fewer have the outcome than not, so a model can memorise them while the AUC over all stays low.
GROUPS = {"all": pl.lit(True), "with the outcome": pl.col("positives") > 0}


class Auc(NamedTuple):
    value: float
    variance: float
    others: int


def membership(clients: Iterable[tuple[Predictor, Dataset]], seed: int) -> list[MembershipResult]:
    """The mean over clients, each counting for its non-members. Too small a group is left out."""
    found: dict[tuple[str, Attack], list[Auc]] = defaultdict(list)
    for predictor, data in clients:
        for key, auc in attacks_at_client(predictor, data, seed).items():
            found[key].append(auc)
    results = []
    for (group, attack), aucs in found.items():
        values, variances, others = np.array(aucs).T
        shares = others / others.sum()
        mean, margin = shares @ values, 1.96 * np.sqrt(shares**2 @ variances)
        interval = float(max(mean - margin, 0)), float(min(mean + margin, 1))
        results.append(MembershipResult(group, attack, float(mean), *interval))
    return results


def attacks_at_client(
    predictor: Predictor, data: Dataset, seed: int
) -> dict[tuple[str, Attack], Auc]:
    if not len(data.train) or not len(data.validation):
        return {}
    sides = [_patients(predictor, rows) for rows in (data.train, data.validation)]
    aucs: dict[tuple[str, Attack], Auc] = {}
    for group, is_in_group in GROUPS.items():
        members, others = (side.filter(is_in_group) for side in sides)
        fewest = min(members.height, others.height)
        if fewest >= MIN_SUBGROUP_PATIENTS:
            aucs[group, "loss"] = auc(-members["loss"].to_numpy(), -others["loss"].to_numpy())
        if fewest >= 2 * MIN_SUBGROUP_PATIENTS:
            aucs[group, "classifier"] = _by_classifier(members.to_numpy(), others.to_numpy(), seed)
    return aucs


def auc(members: NDArray[Any], others: NDArray[Any]) -> Auc:
    """The chance that a member scores higher, ties counting half, with DeLong's variance."""

    def beaten(scores: NDArray[Any], rivals: NDArray[Any]) -> NDArray[np.float64]:
        ordered = np.sort(rivals)
        below, up_to = ordered.searchsorted(scores, "left"), ordered.searchsorted(scores, "right")
        return np.asarray((below + up_to) / (2 * len(rivals)))

    wins, losses = beaten(members, others), beaten(others, members)
    variance = wins.var(ddof=1) / len(wins) + losses.var(ddof=1) / len(losses)
    return Auc(float(wins.mean()), float(variance), len(others))


def _patients(predictor: Predictor, rows: Rows) -> pl.DataFrame:
    """For each patient, what someone who holds the record and the model could work out."""
    margins = predictor.finite_log_odds(rows.x)
    losses = rows.log_losses(margins) / rows.weight
    windows = pl.DataFrame({"id": rows.person_id, "y": rows.y, "margin": margins, "loss": losses})
    margin, y = pl.col("margin"), pl.col("y")
    summaries = {
        f"{name} of {label}": getattr(margin.filter(y == label), name)().fill_null(0)
        for label in (0, 1)
        for name in ("min", "mean", "max")
    }
    patients = windows.group_by("id").agg(
        pl.col("loss").mean(), windows=pl.len(), positives=y.sum(), **summaries
    )
    return patients.sort("id").drop("id")


def _by_classifier(members: NDArray[Any], others: NDArray[Any], seed: int) -> Auc:
    """The attacker knows the truth for half of the patients, and is scored on the rest."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    random = np.random.default_rng(seed)
    known, unknown = zip(
        *(np.array_split(random.permutation(side), 2) for side in (members, others)), strict=True
    )
    classifier = HistGradientBoostingClassifier(
        max_iter=30, max_depth=3, min_samples_leaf=5, early_stopping=False, random_state=seed
    )
    classifier.fit(np.concatenate(known), np.repeat([1, 0], list(map(len, known))))
    return auc(*(classifier.decision_function(side) for side in unknown))
