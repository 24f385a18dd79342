"""A torch model with its preprocessing, as something that scores rows and can be saved."""

import io

import numpy as np
import torch
from torch import Tensor, nn

from modeling.learning import Arrays, Predictor
from modeling.networks.encoding import CHUNK_ROWS, Encoding
from modeling.rows import Floats


class Network(nn.Module, Predictor):
    """`body` learns a departure from the training log odds, so weight decay pulls towards those."""

    file_name = "weights.npz"
    log_odds: Tensor

    def __init__(self, inputs: tuple[str, ...], encoding: Encoding, body: nn.Module) -> None:
        super().__init__()
        self.inputs, self.encoding, self.body = inputs, encoding, body
        self.register_buffer("log_odds", torch.zeros(1))

    def forward(self, encoded: Tensor) -> Tensor:
        margins: Tensor = self.body(encoded).squeeze(1).float() + self.log_odds
        return margins

    @torch.inference_mode()
    def margins(self, encoded: Tensor) -> Tensor:
        self.eval()
        parts = [self(chunk) for chunk in encoded.split(CHUNK_ROWS) if len(chunk)]
        return torch.cat(parts).cpu() if parts else torch.empty(0)

    def score(self, x: Floats) -> Floats:
        return self.margins(self.encoding.encode(x)).sigmoid().numpy()

    def weights(self) -> Arrays:
        """A copy of the whole state, scaling included."""
        return {name: value.cpu().numpy().copy() for name, value in self.state_dict().items()}

    def set_weights(self, weights: Arrays) -> None:
        self.load_state_dict({name: torch.tensor(weights[name]) for name in self.state_dict()})

    def dump(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, **self.weights())
        return buffer.getvalue()
