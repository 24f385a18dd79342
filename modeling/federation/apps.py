"""The Flower apps that run any method. A message holds settings and arrays, and nothing else."""

from collections.abc import Callable

import numpy as np
from flwr.app import Array, ArrayRecord, ConfigRecord, Context, Message, MessageType, RecordDict
from flwr.clientapp import ClientApp
from flwr.serverapp import Grid, ServerApp

from icufed.errors import IcufedError, InputError
from modeling.clients import Client
from modeling.federation.method import Node
from modeling.jobs import Job
from modeling.learning import Arrays, Fit
from modeling.reading import Reader
from modeling.rows import Census

CENSUS_STEP = "census"


def server_app(deliver: Callable[[Fit], None]) -> ServerApp:
    """Runs the `Job` that the run's config holds as JSON under `job`."""
    app = ServerApp()

    @app.main()
    def coordinate(grid: Grid, context: Context) -> None:
        job = Job.model_validate_json(str(context.run_config["job"]))
        hub = GridHub(grid, job)
        job.require_both_classes(hub.census)
        deliver(job.recipe.method().coordinate(job.recipe.learner(), hub))

    return app


def client_app(reader: Reader) -> ClientApp:
    """Serves the `Client` that the node's own config holds as JSON under `client`, on `device`."""
    app = ClientApp()
    nodes: dict[int, tuple[Job, Node]] = {}

    @app.train()
    def run_step(message: Message, context: Context) -> Message:
        client = Client.model_validate_json(str(context.node_config["client"]))
        settings = message.content.config_records["settings"]
        job = Job.model_validate_json(str(settings["job"]))
        if context.node_id not in nodes or nodes[context.node_id][0] != job:
            data = reader.dataset(client, job.selection)
            if data.inputs != job.inputs:
                raise InputError(f"Client '{client.name}' has other inputs than the study.")
            device = str(context.node_config["device"])
            nodes[context.node_id] = job, Node(data, job.selection.seed, device)
        node = nodes[context.node_id][1]
        if settings["step"] == CENSUS_STEP:
            reply: Arrays = {"census": np.array(node.data.census)}
        else:
            step = job.recipe.method().steps()[str(settings["step"])]
            reply = step(job.recipe.learner(), node, _arrays(message))
        return Message(_content(reply, client=client.name), reply_to=message)

    return app


class GridHub:
    """A `Hub` on a Flower grid. Making one costs a round trip, for the census."""

    def __init__(self, grid: Grid, job: Job) -> None:
        self._grid, self._job = grid, job.model_dump_json()
        self.inputs, self.seed = job.inputs, job.selection.seed
        self.census = Census(*self.total(CENSUS_STEP, {})["census"].tolist())

    def ask(self, step: str, arrays: Arrays) -> dict[str, Arrays]:
        content = _content(arrays, job=self._job, step=step)
        messages = [Message(content, node, MessageType.TRAIN) for node in self._grid.get_node_ids()]
        replies = {
            str(reply.content.config_records["settings"]["client"]): _arrays(reply)
            for reply in self._grid.send_and_receive(messages)
            if reply.has_content()
        }
        if len(replies) < len(messages):
            raise IcufedError(
                f"Step '{step}' needs {len(messages)} clients with different names, and was "
                f"answered by: {', '.join(sorted(replies)) or 'none'}. See the other nodes' logs."
            )
        return dict(sorted(replies.items()))

    def total(self, step: str, arrays: Arrays) -> Arrays:
        replies = list(self.ask(step, arrays).values())
        return {name: np.sum([reply[name] for reply in replies], axis=0) for name in replies[0]}


def _content(arrays: Arrays, **settings: str) -> RecordDict:
    record = ArrayRecord({name: Array(values) for name, values in arrays.items()})
    return RecordDict({"arrays": record, "settings": ConfigRecord(dict(settings))})


def _arrays(message: Message) -> Arrays:
    return {name: array.numpy() for name, array in message.content.array_records["arrays"].items()}
