"""The Gaussian mechanism over a client's patients. All that a private job sends passes here."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.privacy import entropy
from modeling.privacy.accounting import Noise, Schedule
from modeling.privacy.selection import Bounds
from modeling.rows import Rows

# Under a smaller one, which a hub could ask for, lengths would round to 0 and escape clipping.
_LEAST_CLIP = 1e-6

Indices = NDArray[np.intp]
Contributions = Callable[[Indices], Iterable[NDArray[Any]]]
"""From patients' numbers to blocks of one vector for each, made from that patient's rows alone."""


class Curator:
    """Holds the training rows. Patients are numbered from 0, in the order of their ids."""

    def __init__(self, rows: Rows, bounds: Bounds, schedule: Schedule, noise: Noise) -> None:
        self.rows, self.bounds, self._schedule, self._noise = rows, bounds, schedule, noise
        _, self._patient_of_row, self.sizes = np.unique(
            rows.person_id, return_inverse=True, return_counts=True
        )
        self._order = np.argsort(self._patient_of_row, kind="stable")
        self._starts = self.sizes.cumsum() - self.sizes

    def rows_of(self, patients: Indices) -> tuple[Indices, Indices, Indices]:
        """Their rows; each row's patient, as a place in `patients`; and its place in theirs."""
        sizes = self.sizes[patients]
        owners = np.arange(len(patients)).repeat(sizes)
        places = np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]
        return self._order[self._starts[patients][owners] + places], owners, places

    def noisy_sum(self, contributions: Contributions, width: int, clip: float) -> NDArray[Any]:
        """An estimate of the sum of all patients' clipped vectors, from a Poisson sample."""
        rate, clip = self._schedule.sampling_rate, max(clip, _LEAST_CLIP)
        sampled = np.flatnonzero(entropy.uniform(len(self.sizes)) < rate)
        blocks = contributions(sampled) if len(sampled) else ()
        total = sum((clipped_sum(block, clip) for block in blocks), np.zeros(width))
        return _noised(total, clip * self._noise.of_sums) / rate

    def noisy_counts(self, labels: NDArray[Any]) -> NDArray[np.float64]:
        """The positive windows and the negative ones, at least 1 each. Labels may be risks."""
        caps = np.array([self.bounds.positives, self.bounds.negatives])
        by_patient = [
            np.bincount(self._patient_of_row, self.rows.weight * share)
            for share in (labels, 1 - labels)
        ]
        total = clipped_sum((np.column_stack(by_patient) / caps).clip(0, 1), np.sqrt(2))
        return np.asarray(_noised(total, np.sqrt(2) * self._noise.of_counts) * caps).clip(min=1)


def clipped_sum(vectors: NDArray[Any], clip: float) -> NDArray[np.float64]:
    """Each vector is first shortened to `clip`. One that is not finite counts for nothing, since
    a failure that the hub could provoke would give that patient away."""
    norms = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    if not (is_finite := np.isfinite(norms)).all():
        vectors, norms = vectors[is_finite], norms[is_finite]
    factors = (clip / np.maximum(norms, clip)).astype(vectors.dtype)
    return np.asarray(factors @ vectors, dtype=np.float64)


def _noised(total: NDArray[np.float64], deviation: float) -> NDArray[np.float64]:
    # Rounding drops the low bits, in which floating-point noise can betray what it was added to.
    noisy = total + deviation * entropy.normal(len(total))
    return noisy.astype(np.float32).astype(np.float64)
