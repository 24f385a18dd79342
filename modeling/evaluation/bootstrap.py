"""The cluster bootstrap, without copying a row.

A draw only changes how often each cluster counts. So rows are tallied once, by cluster, into a
sparse matrix, and its product with the clusters' weights gives the tallies of every draw.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from modeling.evaluation.histogram import Booleans, Floats, Integers, quantile
from modeling.evaluation.ranking import areas_from_steps

_DRAWS_PER_BLOCK = 40  # so that a block stays in the cache
_FLOAT32_COUNTS_EXACTLY = 2**23


class ClusterBootstrap:
    """Every result holds the sample's own value, then that of each draw.

    Draw k takes the clusters in the k-th call of `default_rng(seed).integers(n, size=n)`.
    """

    def __init__(self, clusters: int, draws: int, seed: int) -> None:
        self.clusters = clusters
        generator = np.random.default_rng(seed)
        weights = np.ones((1 + draws, clusters), np.uint8)
        for row in weights[1:]:
            row[:] = np.bincount(generator.integers(clusters, size=clusters), minlength=clusters)
        self._blocks = [
            np.ascontiguousarray(weights[start : start + _DRAWS_PER_BLOCK].T)
            for start in range(0, len(weights), _DRAWS_PER_BLOCK)
        ]

    def totals(self, by_cluster: Sequence[Floats]) -> Floats:
        """One row of results for each array of per-cluster totals."""
        return np.hstack(list(self._weighted(csr_array(np.array(by_cluster)))))

    def areas(self, cluster: Integers, labels: Booleans, scores: Floats) -> tuple[Floats, Floats]:
        """AUROC and AUPRC. All the negatives between two positives make one step."""
        descending = np.unique(-scores[labels])
        step = np.searchsorted(descending, -scores)
        is_tied = ~labels & (np.append(descending, np.nan)[step] == -scores)
        steps = len(descending) + 1
        tally = self._tally(
            np.concatenate([step + steps * ~labels, step[is_tied] + 2 * steps]),
            np.concatenate([cluster, cluster[is_tied]]),
            groups=3 * steps,
        )
        results = [areas_from_steps(*np.split(block, 3)) for block in self._weighted(tally)]
        under_roc, under_precision_recall = np.hstack(results)
        return under_roc, under_precision_recall

    def quantiles(self, cluster: Integers, values: Floats, shares: Sequence[float]) -> list[Floats]:
        distinct, place = np.unique(values, return_inverse=True)
        counts = np.hstack(list(self._weighted(self._tally(place, cluster, len(distinct)))))
        return [quantile(distinct, counts, share) for share in shares]

    def _tally(self, group: Integers, cluster: Integers, groups: int) -> csr_array:
        ones = np.ones(len(group), "f4" if len(group) < _FLOAT32_COUNTS_EXACTLY else "f8")
        return csr_array((ones, (group, cluster)), shape=(groups, self.clusters))

    def _weighted(self, tally: csr_array) -> Iterator[Floats]:
        present = np.flatnonzero(np.bincount(tally.indices, minlength=self.clusters))
        tally = tally[:, present]
        for block in self._blocks:
            weights = block.take(present, axis=0).astype(tally.dtype)
            yield (tally @ weights).astype(np.float64, copy=False)
