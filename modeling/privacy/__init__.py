"""Differential privacy for one patient at one client, and the stress tests. See docs/privacy.md."""

PRIVATE_METHODS = {
    "fedavg": "modeling.privacy.descent:PrivateFedAvg",
    "fedprox": "modeling.privacy.descent:PrivateFedProx",
    "boosting": "modeling.privacy.boosting:PrivateBoosting",
}
"""What takes a federated method's place in an arm with `privacy`."""
