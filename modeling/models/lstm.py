"""An LSTM over the hours of the window, read out at the latest hour."""

from typing import Annotated

from pydantic import PositiveInt
from torch import Tensor, nn

from modeling.learning import Search
from modeling.networks.descent import Dropout, NetworkModel
from modeling.networks.encoding import Encoding, HourEmbedding


class Lstm(NetworkModel):
    hidden_size: Annotated[PositiveInt, Search(16, 128)] = 32
    layers: PositiveInt = 1
    dropout: Dropout = 0.2

    def body(self, encoding: Encoding) -> nn.Module:
        return nn.Sequential(
            HourEmbedding(encoding, self.hidden_size),
            LastState(self.hidden_size, self.layers),
            nn.Dropout(self.dropout),
            nn.Linear(self.hidden_size, 1),
        )


class LastState(nn.Module):
    def __init__(self, size: int, layers: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size, layers, batch_first=True)

    def forward(self, hours: Tensor) -> Tensor:
        states: Tensor = self.lstm(hours)[0]
        return states[:, -1]


MODEL = Lstm
