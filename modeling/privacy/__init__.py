"""Differential privacy for one patient at one client, and the stress tests. See docs/privacy.md."""

PRIVATE_METHODS = {
    "fedavg": "modeling.privacy.descent:PrivateFedAvg",
    "fedprox": "modeling.privacy.descent:PrivateFedProx",
    "boosting": "modeling.privacy.boosting:PrivateBoosting",
}
"""What takes a federated method's place in an arm with `privacy`."""

OUTSIDE_THE_BUDGET = (
    "the alert threshold, every metric and curve, and any membership test",
    "each site's cohort sizes, attrition, row counts, checks and fingerprint",
    "the names of simulated clients",
    "every other arm, fold and run on the same patients, and any choice made by comparing them",
)
"""What a study releases about patients besides a private arm's training."""
