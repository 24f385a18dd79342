"""A simulated client that scales its updates. Only the in-process grid can run it."""

from flwr.app import Context, Message
from flwr.clientapp import ClientApp

from modeling.arms import Stress
from modeling.federation.messages import arrays_of, content, settings_of


def poisoned(honest: ClientApp, stress: Stress) -> ClientApp:
    """The client trains as usual, and reports its size and its validation loss truthfully."""
    app = ClientApp()

    @app.train()
    def run_step(message: Message, context: Context) -> Message:
        reply = honest(message, context)
        arrays, settings = arrays_of(reply), settings_of(reply)
        if settings["client"] == stress.client and "update" in arrays:
            scaled = {"update": stress.update_scale * arrays["update"]}
            reply.content = content(arrays | scaled, **settings)
        return reply

    return app
