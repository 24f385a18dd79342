"""What a Flower message holds here: text settings and numeric arrays, and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, Self

from flwr.app import Array, ArrayRecord, ConfigRecord, Message, RecordDict

from modeling.learning import Arrays


@dataclass(frozen=True)
class Request:
    step: str
    arrays: Arrays = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, message: Message) -> Self:
        settings = settings_of(message)
        return cls(settings.pop("step"), arrays_of(message), settings)

    def content(self) -> RecordDict:
        return content(self.arrays, **self.settings, step=str(self.step))


class Clients(Protocol):
    """All clients of a job, however they are reached."""

    def ask(self, request: Request) -> dict[str, Arrays]:
        """The replies, in the order of client names."""

    def total(self, request: Request) -> Arrays: ...


def content(arrays: Arrays, **settings: str) -> RecordDict:
    record = ArrayRecord({name: Array(values) for name, values in arrays.items()})
    return RecordDict({"arrays": record, "settings": ConfigRecord(dict(settings))})


def arrays_of(message: Message) -> Arrays:
    return {name: array.numpy() for name, array in message.content.array_records["arrays"].items()}


def settings_of(message: Message) -> dict[str, str]:
    return {name: str(text) for name, text in message.content.config_records["settings"].items()}
