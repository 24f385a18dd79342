"""Train a network by gradient descent, in rounds. A round starts a new optimiser, so that local
training does just what a federated client, which keeps no state, does."""

import io
import math
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from modeling.learning import Fit, Model, Search, Stopping, round_seed
from modeling.networks.encoding import Encoding, moments
from modeling.networks.network import Network
from modeling.rows import Census, Dataset

Dropout = Annotated[float, Field(ge=0, lt=1), Search(0.05, 0.5)]


class NetworkModel(Model):
    family = "network"
    with_masks: ClassVar[bool] = True
    with_mixed_precision: ClassVar[bool] = True

    rounds: PositiveInt = 20
    patience: PositiveInt = 3
    local_epochs: PositiveInt = 1
    min_steps: PositiveInt = 16
    """A round repeats a small client's epochs until it has taken this many steps."""
    batch_size: PositiveInt = 512
    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: Annotated[PositiveFloat, Search(3e-4, 3e-2)] = 3e-3
    learning_rate_decay: Annotated[float, Field(gt=0, le=1)] = 0.8
    """The factor on the rate after each round."""
    weight_decay: Annotated[NonNegativeFloat, Search(0.01, 3)] = 0.1

    @abstractmethod
    def body(self, encoding: Encoding) -> nn.Module:
        """A module from encoded rows to one margin each, shaped (rows, 1)."""

    def network(self, inputs: tuple[str, ...], device: str, seed: int = 0) -> Network:
        encoding = Encoding(inputs, with_masks=self.with_masks)
        with _seeded(seed, 0, torch.device("cpu")):
            return Network(inputs, encoding, self.body(encoding)).to(device)

    def untrained(
        self, inputs: tuple[str, ...], summed_moments: NDArray[Any], census: Census, seed: int
    ) -> Network:
        network = self.network(inputs, "cpu", seed)
        network.encoding.fit(summed_moments)
        network.log_odds.fill_(census.log_odds)
        return network

    def fit(self, data: Dataset, seed: int, device: str) -> Fit:
        network = self.untrained(data.inputs, moments(data.train.x), data.census, seed).to(device)
        descent = Descent(self, network, data, seed)
        stopping = Stopping(data.census, self.patience)
        for round_number in range(1, self.rounds + 1):
            descent.run_round(round_number)
            if stopping.improves(round_number, descent.validation_loss()):
                best = network.weights()
            elif stopping.is_over:
                break
        network.set_weights(best)
        return Fit(network, stopping.best_loss, stopping.best_round)

    def load(self, dumped: bytes, inputs: tuple[str, ...], device: str) -> Network:
        network = self.network(inputs, device)
        network.set_weights(dict(np.load(io.BytesIO(dumped), allow_pickle=False)))
        return network


class Descent:
    """One client's rows, encoded once and kept on the network's device."""

    def __init__(self, model: NetworkModel, network: Network, data: Dataset, seed: int) -> None:
        self.model, self.network, self._seed = model, network, seed
        self._device = network.log_odds.device
        self.x = network.encoding.encode(data.train.x)
        self.y = torch.tensor(data.train.y, device=self._device)
        weight = torch.tensor(data.train.weight, device=self._device)
        self.weight = weight / weight.mean()
        self._validation = data.validation
        self._validation_x = network.encoding.encode(data.validation.x)

    def validation_loss(self) -> float:
        return self._validation.summed_log_loss(self.network.margins(self._validation_x).numpy())

    def run_round(self, round_number: int, mu: float = 0) -> None:
        """Minimise loss + mu / 2 * |weights - weights at the start|^2, FedProx's objective."""
        if not len(self.y):
            return
        parameters = list(self.network.train().parameters())
        start = [parameter.detach().clone() for parameter in parameters]
        optimizer = self._optimizer(round_number)
        with _seeded(self._seed, round_number, self._device):
            for batch in self._batches():
                optimizer.zero_grad()
                self._loss(batch).backward()
                if mu:
                    _add_proximal_gradient(parameters, start, mu)
                optimizer.step()

    def _optimizer(self, round_number: int) -> torch.optim.Optimizer:
        model = self.model
        kind = torch.optim.AdamW if model.optimizer == "adamw" else torch.optim.SGD
        rate = model.learning_rate * model.learning_rate_decay ** (round_number - 1)
        return kind(self.network.parameters(), lr=rate, weight_decay=model.weight_decay, fused=True)

    def _batches(self) -> Iterator[Tensor]:
        """Row numbers, in batches of nearly equal size."""
        per_epoch = math.ceil(len(self.y) / self.model.batch_size)
        for _ in range(max(self.model.local_epochs, math.ceil(self.model.min_steps / per_epoch))):
            yield from torch.randperm(len(self.y)).to(self._device).tensor_split(per_epoch)

    def _loss(self, batch: Tensor) -> Tensor:
        is_mixed = (
            self.model.with_mixed_precision
            and self._device.type == "cuda"
            and torch.cuda.is_bf16_supported(including_emulation=False)
        )
        with torch.autocast(self._device.type, torch.bfloat16, enabled=is_mixed):
            margins = self.network(self.x.index_select(0, batch))
        return binary_cross_entropy_with_logits(margins, self.y[batch], self.weight[batch])


@torch.no_grad()
def _add_proximal_gradient(parameters: list[nn.Parameter], start: list[Tensor], mu: float) -> None:
    for parameter, anchor in zip(parameters, start, strict=True):
        if parameter.grad is not None:
            parameter.grad.add_(parameter - anchor, alpha=mu)


@contextmanager
def _seeded(seed: int, round_number: int, device: torch.device) -> Iterator[None]:
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        torch.manual_seed(round_seed(seed, round_number))
        yield
