"""Turn input columns into what a network reads: scaled, filled in, and ordered in time."""

from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from modeling.inputs import variable_and_lag
from modeling.rows import Floats

CHUNK_ROWS = 2048
# Laboratory values have long tails, and one extreme value should not decide a score.
MAX_DEVIATIONS = 5


def moments(x: Floats) -> NDArray[np.float64]:
    """Each column's count, sum and sum of squares. They add up across clients."""
    totals = np.zeros((3, x.shape[1]))
    for start in range(0, len(x), CHUNK_ROWS):
        chunk = x[start : start + CHUNK_ROWS]
        is_seen = ~np.isnan(chunk)
        values = np.where(is_seen, chunk, 0).astype(np.float64)
        totals += [is_seen.sum(axis=0), values.sum(axis=0), (values**2).sum(axis=0)]
    return totals


class Encoding(nn.Module):
    """Standardises, carries values forward within the window, and puts the mean in other gaps.

    An encoded row holds each hour's variables, oldest hour first, and then the plain columns.
    `with_masks` adds to each of those groups a flag per value: was it measured just then? Each hour
    also gets each value's freshness, which falls from 1 to 0 over the length of the window.
    """

    mean: Tensor
    scale: Tensor

    def __init__(self, inputs: tuple[str, ...], *, with_masks: bool) -> None:
        super().__init__()
        columns = [variable_and_lag(column) for column in inputs]
        lagged = {(name, lag): at for at, (name, lag) in enumerate(columns) if lag is not None}
        variables = list(dict.fromkeys(name for name, _ in lagged))
        lags = sorted({lag for _, lag in lagged}, reverse=True)
        plain = [at for at, (_, lag) in enumerate(columns) if lag is None]
        # An hour that a variable lacks points past the last input, at a column of gaps.
        hourly = [[lagged.get((name, lag), len(inputs)) for name in variables] for lag in lags]
        if not hourly:
            hourly, plain = [plain], []
        self._hourly, self._plain = np.array(hourly), np.array(plain, dtype=int)
        self._with_masks = with_masks
        self.hours = len(hourly)
        self.hour_width = len(hourly[0]) * (1 + 2 * with_masks)
        self.plain_width = len(plain) * (1 + with_masks)
        self.width = self.hours * self.hour_width + self.plain_width
        self.register_buffer("mean", torch.zeros(len(inputs)))
        self.register_buffer("scale", torch.ones(len(inputs)))

    def fit(self, summed_moments: NDArray[Any]) -> Self:
        """Set the scaling from training rows. All the hours of a variable share theirs."""
        totals = np.pad(summed_moments, [(0, 0), (0, 1)])
        totals[:, self._hourly] = totals[:, self._hourly].sum(axis=1, keepdims=True)
        count, total, squares = totals[:, :-1]
        mean = total / count.clip(min=1)
        deviation = np.sqrt((squares / count.clip(min=1) - mean**2).clip(min=0))
        # A value that training never saw vary has an untrained weight: scale it to nothing.
        varies = deviation > 1e-6 * np.abs(mean)
        self.mean.copy_(torch.from_numpy(mean))
        self.scale.copy_(torch.from_numpy(np.where(varies, deviation, np.finfo(np.float32).max)))
        return self

    def encode(self, x: Floats) -> Tensor:
        """The encoded rows, on this module's device."""
        encoded = torch.empty(len(x), self.width, device=self.mean.device)
        for start in range(0, len(x), CHUNK_ROWS):
            chunk = torch.tensor(x[start : start + CHUNK_ROWS], device=self.mean.device)
            encoded[start : start + CHUNK_ROWS] = self(chunk)
        return encoded

    def forward(self, x: Tensor) -> Tensor:
        scaled = ((x - self.mean) / self.scale).clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS)
        scaled = nn.functional.pad(scaled, (0, 1), value=torch.nan)
        groups, carried, freshness = [], scaled.new_zeros(()), scaled.new_zeros(())
        for columns in self._hourly:
            carried, group = self._filled(scaled[:, columns], carried)
            groups += group
            if self._with_masks:
                freshness = group[1].maximum(freshness - 1 / self.hours)
                groups.append(freshness)
        _, group = self._filled(scaled[:, self._plain], scaled.new_zeros(()))
        return torch.cat(groups + group, dim=1)

    def _filled(self, values: Tensor, fallback: Tensor) -> tuple[Tensor, list[Tensor]]:
        is_seen = ~values.isnan()
        filled = values.where(is_seen, fallback)
        return filled, [filled, is_seen.float()] if self._with_masks else [filled]


class HourEmbedding(nn.Module):
    """Maps encoded rows to (rows, hours, size). The plain columns enter at every hour."""

    def __init__(self, encoding: Encoding, size: int) -> None:
        super().__init__()
        self._shape = (encoding.hours, encoding.hour_width)
        self._widths = [encoding.width - encoding.plain_width, encoding.plain_width]
        self.hourly = nn.Linear(encoding.hour_width, size)
        self.plain = nn.Linear(encoding.plain_width, size) if encoding.plain_width else None

    def forward(self, encoded: Tensor) -> Tensor:
        hourly, plain = encoded.split(self._widths, dim=1)
        embedded: Tensor = self.hourly(hourly.unflatten(1, self._shape))
        if self.plain is not None:
            embedded = embedded + self.plain(plain).unsqueeze(1)
        return embedded.relu()
