"""Run the Flower apps in this process, and count what would have crossed the network."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from uuid import uuid4

from flwr.app import Context, Message, RecordDict
from flwr.clientapp import ClientApp
from flwr.serverapp import Grid
from flwr.supercore.run import Run

from modeling.clients import Client
from modeling.federation.apps import run_job
from modeling.jobs import Job
from modeling.learning import Fit


class InProcessGrid(Grid):
    def __init__(self, app: ClientApp, clients: Sequence[Client], device: str) -> None:
        self._app, self._run = app, Run.create_empty(0)
        self._contexts = {
            node: Context(
                0, node, {"client": client.model_dump_json(), "device": device}, RecordDict(), {}
            )
            for node, client in enumerate(clients, start=1)
        }
        self._replies: dict[str, Message] = {}
        self.round_trips = 0
        self.bytes_sent = 0

    def run_job(self, job: Job) -> Fit:
        return run_job(self, job)

    def set_run(self, run: Run) -> None:
        self._run = run

    @property
    def run(self) -> Run:
        return self._run

    def create_message(
        self,
        content: RecordDict,
        message_type: str,
        dst_node_id: int,
        group_id: str,
        ttl: float | None = None,
    ) -> Message:
        return Message(content, dst_node_id, message_type, ttl=ttl, group_id=group_id)

    def get_node_ids(self) -> list[int]:
        return list(self._contexts)

    def push_messages(self, messages: Iterable[Message]) -> list[str]:
        self.round_trips += 1
        replies = {uuid4().hex: self._deliver(message) for message in messages}
        self._replies |= replies
        return list(replies)

    def pull_messages(self, message_ids: Iterable[str]) -> list[Message]:
        return [self._replies.pop(message_id) for message_id in message_ids]

    def send_and_receive(
        self, messages: Iterable[Message], *, timeout: float | None = None
    ) -> list[Message]:
        return self.pull_messages(self.push_messages(messages))

    def _deliver(self, message: Message) -> Message:
        context = self._contexts[message.metadata.dst_node_id]
        return self._carry(self._app(self._carry(message), context))

    def _carry(self, message: Message) -> Message:
        self.bytes_sent += sum(record.count_bytes() for record in message.content.values())
        return deepcopy(message)
