"""Logistic regression. It sees no masks, so `missingness_indicators` can be studied with it."""

from torch import nn

from modeling.networks.descent import NetworkModel
from modeling.networks.encoding import Encoding


class Logistic(NetworkModel):
    with_masks = False
    with_mixed_precision = False

    def body(self, encoding: Encoding) -> nn.Module:
        linear = nn.Linear(encoding.width, 1)
        nn.init.zeros_(linear.weight)
        nn.init.zeros_(linear.bias)
        return linear


MODEL = Logistic
