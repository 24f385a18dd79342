"""A Transformer encoder over the hours of the window, averaged over them."""

from typing import Annotated

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from modeling.learning import Search
from modeling.networks.descent import Dropout, NetworkModel
from modeling.networks.encoding import Encoding, HourEmbedding


class Transformer(NetworkModel):
    heads: PositiveInt = 2
    head_size: Annotated[PositiveInt, Search(8, 32)] = 16
    layers: PositiveInt = 1
    dropout: Dropout = 0.2

    def body(self, encoding: Encoding) -> nn.Module:
        size = self.heads * self.head_size
        return nn.Sequential(
            HourEmbedding(encoding, size),
            MeanAttended(encoding.hours, size, self.heads, self.layers),
            nn.Dropout(self.dropout),
            nn.Linear(size, 1),
        )


class MeanAttended(nn.Module):
    def __init__(self, hours: int, size: int, heads: int, layers: int) -> None:
        super().__init__()
        self.position = nn.Parameter(0.1 * torch.randn(hours, size))
        self.layers = nn.Sequential(
            *(
                nn.TransformerEncoderLayer(
                    size, heads, 2 * size, dropout=0, batch_first=True, norm_first=True
                )
                for _ in range(layers)
            )
        )

    def forward(self, hours: Tensor) -> Tensor:
        attended: Tensor = self.layers(hours + self.position)
        return attended.mean(dim=1)


MODEL = Transformer
