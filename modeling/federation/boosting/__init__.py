"""Federated boosting: sites propose the shapes of trees, and totals over all sites fill them.

1. Each site grows trees with XGBoost, and sends their shapes alone (`proposals`).
2. Each site sums gradients and Hessians over the leaves of everyone's shapes (`leaves.leaf_sums`).
3. From the totals, the coordinator sets the shapes' leaves in turn (`leaves.boosted`).

`method` repeats those steps. Afterwards each site may adapt the model to itself (`personal`).
"""
