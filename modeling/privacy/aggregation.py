"""How the hub combines clients' updates: by their mean, or in a way that resists a bad client."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeFloat, PositiveInt
from scipy.spatial.distance import cdist

from icufed.errors import InputError
from modeling.arms import Settings
from modeling.federation.method import Hub
from modeling.federation.refusals import Code, Refusal
from modeling.federation.updates import summed
from modeling.learning import Arrays, round_seed

Vectors = NDArray[np.float64]


class Aggregation(Settings):
    """Any but the defaults make the hub ask for each client's update, unmasked."""

    aggregator: Literal["mean", "median", "trimmed_mean", "krum"] = "mean"
    faulty_clients: PositiveInt = 1
    """How many the trimmed mean and Krum allow for."""
    update_clip: NonNegativeFloat = 0
    """The longest that a client's update may be. 0 sets no bound."""
    update_noise: NonNegativeFloat = 0
    """The deviation of the noise on each update. It is seeded, and guarantees nothing."""

    def gather(self, hub: Hub, step: str, request: Arrays, width: int) -> tuple[Vectors, Arrays]:
        """The combined update and the totals, from replies that hold `size` and size x `update`."""
        if self.aggregator == "mean" and not self.update_clip and not self.update_noise:
            totals = hub.total(step, request)
            return totals["update"] / totals["size"], totals
        replies = hub.ask(step, request)
        for client, reply in replies.items():
            if reply["update"].shape != (width,) or (reply["size"] < 0).any():
                raise Refusal(Code.MISSHAPEN, client)
        totals = summed(replies)
        trained = [reply for reply in replies.values() if reply["size"].item()]
        updates = np.array([reply["update"] / reply["size"] for reply in trained])
        if self.update_clip:
            updates = clipped(updates, self.update_clip)
        if self.update_noise:
            random = np.random.default_rng(round_seed(hub.seed, request["round"].item()))
            updates += random.normal(0, self.update_noise, updates.shape)
        return self._combined(updates, [reply["size"].item() for reply in trained]), totals

    def _combined(self, updates: Vectors, sizes: list[float]) -> Vectors:
        faulty = self.faulty_clients
        least = {"mean": 1, "median": 3, "trimmed_mean": 2 * faulty + 1, "krum": 2 * faulty + 3}
        if len(updates) < least[self.aggregator]:
            raise InputError(
                f"The {self.aggregator} aggregator needs {least[self.aggregator]} clients with "
                f"training rows, and has {len(updates)}. Add sites, or set `clients`."
            )
        match self.aggregator:
            case "mean":
                return np.asarray(np.average(updates, axis=0, weights=sizes))
            case "median":
                return np.asarray(np.median(updates, axis=0))
            case "trimmed_mean":
                return trimmed_mean(updates, faulty)
            case "krum":
                return krum(updates, faulty)


def clipped(updates: Vectors, bound: float) -> Vectors:
    norms = np.linalg.norm(updates, axis=1, keepdims=True)
    return np.asarray(updates * bound / np.maximum(norms, bound))


def trimmed_mean(updates: Vectors, faulty: int) -> Vectors:
    """By coordinate, without the `faulty` least and greatest values (Yin et al., 2018)."""
    return np.asarray(np.sort(updates, axis=0)[faulty:-faulty].mean(axis=0))


def krum(updates: Vectors, faulty: int) -> Vectors:
    """The update nearest to its n - faulty - 2 nearest others (Blanchard et al., 2017)."""
    distances = np.sort(cdist(updates, updates, "sqeuclidean"), axis=1)
    return np.asarray(updates[distances[:, 1 : len(updates) - faulty - 1].sum(axis=1).argmin()])
