"""Each patient's own gradient, summed over that patient's windows, for any network."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.func import functional_call, grad, vmap
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import binary_cross_entropy_with_logits

from modeling.networks.network import Network
from modeling.privacy.curator import Curator, Indices
from modeling.rows import Floats

_BLOCK_CELLS = 4_000_000
_MADE_UP_WINDOWS, _MADE_UP_DEVIATION = 32, 0.5


def usual_length(network: Network) -> float:
    """Of the gradient of a made-up window with the rarer label. It needs no patient, and lets one
    `clip` serve every architecture and number of inputs."""
    shape, generator = (_MADE_UP_WINDOWS, 1), torch.Generator().manual_seed(0)
    x = _MADE_UP_DEVIATION * torch.randn(*shape, network.encoding.width, generator=generator)
    y = torch.full(shape, float(network.log_odds < 0))
    return float(np.linalg.norm(_gradients(network, x, y, torch.ones(shape)), axis=1).mean())


def patient_gradients(
    network: Network, encoded: Tensor, curator: Curator, patients: Indices
) -> Iterator[Floats]:
    """In blocks of patients with about as many windows, padded with windows of no weight."""
    y = torch.tensor(curator.rows.y)
    weight = torch.tensor(curator.rows.weight) / curator.bounds.unit
    width = sum(parameter.numel() for parameter in network.parameters())
    lengths = 2 ** np.ceil(np.log2(curator.sizes[patients].clip(min=4))).astype(int)
    for length in np.unique(lengths):
        alike = patients[lengths == length]
        per_block = max(1, _BLOCK_CELLS // (width + length * encoded.shape[1]))
        for start in range(0, len(alike), per_block):
            block = alike[start : start + per_block]
            rows, owners, places = map(torch.from_numpy, curator.rows_of(block))
            padded = [
                column.new_zeros(len(block), length, *column.shape[1:]).index_put_(
                    (owners, places), column[rows]
                )
                for column in (encoded, y, weight)
            ]
            yield _gradients(network, *padded)


def _gradients(network: Network, x: Tensor, y: Tensor, weight: Tensor) -> Floats:
    def loss(parameters: dict[str, Tensor], x: Tensor, y: Tensor, weight: Tensor) -> Tensor:
        margins = functional_call(network, parameters, (x,))
        return binary_cross_entropy_with_logits(margins, y, weight, reduction="sum")

    # vmap cannot batch the fused kernels. The plain LSTM adds to its biased state in place, so each
    # patient needs a view of the biases.
    parameters = {name: values.detach() for name, values in network.named_parameters()}
    axes = {name: 0 if "bias_hh" in name else None for name in parameters}
    parameters |= {name: parameters[name].expand(len(x), -1) for name in axes if axes[name] == 0}
    with torch.backends.mkldnn.flags(enabled=False, allow_tf32=None), sdpa_kernel(SDPBackend.MATH):
        each = vmap(grad(loss), (axes, 0, 0, 0), randomness="different")(parameters, x, y, weight)
    return torch.cat([values.flatten(1) for values in each.values()], dim=1).numpy()
