"""Private FedAvg and FedProx: each client takes its local steps on noisy sums of patients' clipped
gradients, as in DP-SGD (Abadi et al., 2016)."""

from functools import partial
from typing import Annotated, Any

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor

from modeling.federation.averaging import flattened, moved
from modeling.federation.method import Hub, Node
from modeling.learning import Arrays, Fit
from modeling.networks.descent import NetworkModel
from modeling.networks.network import Network
from modeling.privacy.accounting import Schedule
from modeling.privacy.aggregation import Aggregation
from modeling.privacy.curator import Curator
from modeling.privacy.gradients import patient_gradients, usual_length
from modeling.privacy.method import ROUND_STEP, PrivateMethod, Rate
from modeling.privacy.ranges import public_moments


class PrivateFedAvg(PrivateMethod[NetworkModel], Aggregation):
    replaces = NetworkModel

    rounds: PositiveInt = 10
    local_steps: PositiveInt = 8
    sampling_rate: Rate = 0.1
    clip: PositiveFloat = 1.25
    """As a multiple of `usual_length`."""
    learning_rate: PositiveFloat = 0.01
    learning_rate_decay: Annotated[float, Field(gt=0, le=1)] = 0.85

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.sampling_rate, self.rounds * self.local_steps)

    def coordinate(self, model: NetworkModel, hub: Hub) -> Fit:
        network = model.untrained(hub.inputs, public_moments(hub.inputs), hub.census, hub.seed)
        weights = network.weights()
        width = len(flattened(network, weights))
        for done in range(self.rounds):
            request = weights | {"round": np.array([done + 1])}
            update, _ = self.gather(hub, ROUND_STEP, request, width)
            weights = moved(network, weights, update)
        weights["log_odds"] = weights["log_odds"] + self.calibration_shift(hub, weights)
        network.set_weights(weights)
        return Fit(network, None, self.rounds)

    def run_round(
        self, model: NetworkModel, node: Node, curator: Curator, arrays: Arrays
    ) -> Arrays:
        network, encoded = _prepared(model, node, arrays)
        gradients = partial(patient_gradients, network.train(), encoded, curator)
        start, clip = flattened(network, arrays), self.clip * usual_length(network)
        update = torch.zeros(len(start), dtype=torch.float64)
        rate = self.learning_rate * self.learning_rate_decay ** (arrays["round"].item() - 1)
        optimizer = torch.optim.Adam([update], lr=rate)
        for _ in range(self.local_steps):
            total = curator.noisy_sum(gradients, len(start), clip) * curator.bounds.unit
            update.grad = torch.from_numpy(total / arrays["size"]) + self._pull(update)
            optimizer.step()
            network.set_weights(moved(network, arrays, update.numpy()))
        return {"update": arrays["size"] * update.numpy(), "size": arrays["size"]}

    def margins(self, model: NetworkModel, node: Node, arrays: Arrays) -> NDArray[Any]:
        network, encoded = _prepared(model, node, arrays)
        return network.margins(encoded).numpy()

    def _pull(self, update: Tensor) -> Tensor | float:
        return 0


class PrivateFedProx(PrivateFedAvg):
    mu: NonNegativeFloat = 0.01

    def _pull(self, update: Tensor) -> Tensor:
        return self.mu * update


def _prepared(model: NetworkModel, node: Node, arrays: Arrays) -> tuple[Network, Tensor]:
    """The network that was sent, on the CPU, and the training rows as it reads them."""
    network = model.network(node.data.inputs, "cpu")
    network.set_weights(arrays)
    if "encoded" not in node.cache:
        node.cache["encoded"] = network.encoding.encode(node.data.train.x)
    return network, node.cache["encoded"]
