"""The Flower apps that run any method, on any grid."""

from collections import defaultdict
from collections.abc import Callable

from flwr.app import Context, Message, MessageType, RecordDict
from flwr.clientapp import ClientApp
from flwr.serverapp import Grid, ServerApp

from icufed.errors import IcufedError, InputError
from modeling.clients import Client
from modeling.federation.messages import Clients, Request, arrays_of, content, settings_of
from modeling.federation.method import Node
from modeling.federation.updates import require_alike, require_sound, summed
from modeling.jobs import CENSUS_STEP, Job
from modeling.learning import Arrays, Fit
from modeling.privacy.ledger import Ledger
from modeling.reading import Reader
from modeling.rows import Census


class GridClients:
    """Every node of a grid, with no mask. Each says its own name."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    def ask(self, request: Request) -> dict[str, Arrays]:
        asked = request.content()
        messages = [Message(asked, node, MessageType.TRAIN) for node in self._grid.get_node_ids()]
        replies = {
            settings_of(reply)["client"]: arrays_of(reply)
            for reply in self._grid.send_and_receive(messages)
            if reply.has_content()
        }
        if len(replies) < len(messages):
            raise IcufedError(
                f"Step '{request.step}' needs {len(messages)} clients with different names, and "
                f"was answered by: {', '.join(sorted(replies)) or 'none'}."
            )
        return dict(sorted(replies.items()))

    def total(self, request: Request) -> Arrays:
        return summed(self.ask(request))


class JobHub:
    """A `Hub` over any clients. Making one costs a round trip, for the census."""

    def __init__(self, clients: Clients, job: Job) -> None:
        self._clients, self._settings = clients, {"job": job.model_dump_json()}
        self.inputs, self.seed = job.inputs, job.selection.seed
        self.census = Census(*self.total(CENSUS_STEP, {})["census"].tolist())

    def ask(self, step: str, arrays: Arrays) -> dict[str, Arrays]:
        replies = self._clients.ask(Request(step, arrays, self._settings))
        for site, reply in replies.items():
            require_sound(reply, arrays, site)
        require_alike({site: frozenset(reply) for site, reply in replies.items()})
        return replies

    def total(self, step: str, arrays: Arrays) -> Arrays:
        return self._clients.total(Request(step, arrays, self._settings))


def run_job(grid: Grid, job: Job, reach: Callable[[Grid], Clients] = GridClients) -> Fit:
    """Run the server's app on the grid's clients."""
    app, fits = ServerApp(), []

    @app.main()
    def coordinate(grid: Grid, context: Context) -> None:
        hub = JobHub(reach(grid), job)
        job.require_both_classes(hub.census)
        fits.append(job.recipe.method().coordinate(job.recipe.learner(), hub))

    app(grid, Context(grid.run.run_id, 0, {}, RecordDict(), {}))
    return fits[0]


def client_app(reader: Reader, new_ledger: Callable[[], Ledger] = Ledger) -> ClientApp:
    """Serves the `Client` that the node's own config holds as JSON under `client`, on `device`."""
    app = ClientApp()
    nodes: dict[int, tuple[Job, Node]] = {}
    ledgers: dict[int, Ledger] = defaultdict(new_ledger)

    @app.train()
    def run_step(message: Message, context: Context) -> Message:
        client = Client.model_validate_json(str(context.node_config["client"]))
        request = Request.of(message)
        job = Job.model_validate_json(request.settings["job"])
        if context.node_id not in nodes or nodes[context.node_id][0] != job:
            data = reader.dataset(client, job.selection)
            if data.inputs != job.inputs:
                raise InputError(f"Client '{client.name}' has other inputs than the study.")
            device = str(context.node_config["device"])
            nodes[context.node_id] = job, Node(data, job.selection.seed, device)
        node, ledger = nodes[context.node_id][1], ledgers[context.node_id]
        reply = job.run_step(request.step, node, request.arrays, ledger)
        require_sound(reply, request.arrays, client.name)
        return Message(content(reply, client=client.name), reply_to=message)

    return app
