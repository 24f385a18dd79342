"""Time the cluster bootstrap beside a scikit-learn loop, on the same made-up rows and draws.

    python benchmarks/bootstrap.py --patients 2000

The default is the size of one PhysioNet 2019 hospital's test split.
"""

import argparse
import time

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from modeling.evaluation.bootstrap import ClusterBootstrap
from modeling.evaluation.estimates import Estimate
from modeling.evaluation.histogram import Booleans, Floats, Integers
from modeling.evaluation.plan import EvaluationPlan


def scikit_learn_draws(
    cluster: Integers, labels: Booleans, scores: Floats, draws: int, seed: int
) -> Floats:
    """AUROC and AUPRC of each draw. A row drawn twice is weighted, not copied."""
    generator, clusters = np.random.default_rng(seed), cluster.max() + 1
    found = []
    for _ in range(draws):
        drawn = np.bincount(generator.integers(clusters, size=clusters), minlength=clusters)
        rows = np.flatnonzero(drawn[cluster])
        sample = {"y_score": scores[rows], "sample_weight": drawn[cluster[rows]]}
        found.append(
            [roc_auc_score(labels[rows], **sample), average_precision_score(labels[rows], **sample)]
        )
    return np.array(found).T


def made_up_rows(patients: int) -> tuple[Integers, Booleans, Floats]:
    """35 windows a patient. One in 15 patients has six positive ones."""
    generator = np.random.default_rng(0)
    cluster = np.repeat(np.arange(patients), 35)
    labels = (cluster % 15 == 0) & (np.arange(len(cluster)) % 35 >= 29)
    scores = labels + generator.normal(size=patients)[cluster] + generator.normal(size=len(cluster))
    return cluster, labels, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=2000)
    patients, plan = parser.parse_args().patients, EvaluationPlan()
    rows, draws, seed = made_up_rows(patients), plan.bootstrap_draws, plan.bootstrap_seed

    started = time.process_time()
    ours = [
        Estimate(area).result() for area in ClusterBootstrap(patients, draws, seed).areas(*rows)
    ]
    our_seconds = time.process_time() - started
    theirs = np.percentile(scikit_learn_draws(*rows, draws, seed), [2.5, 97.5], axis=1).T
    their_seconds = time.process_time() - started - our_seconds

    gap = np.abs(np.array([(area.low, area.high) for area in ours]) - theirs).max()
    print(f"{len(rows[0]):,} rows, {patients:,} patients, {draws:,} draws of AUROC and AUPRC")
    print(f"icufed        {our_seconds:8.3f} s of CPU")
    print(
        f"scikit-learn  {their_seconds:8.3f} s of CPU, {their_seconds / our_seconds:.0f} times ours"
    )
    print(f"largest difference between the intervals: {gap:.1e}")


if __name__ == "__main__":
    main()
