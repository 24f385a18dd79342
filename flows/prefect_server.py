"""A quiet Prefect server of our own, on loopback, in a thread: it cannot outlive the command."""

import atexit
import contextvars
import logging
import os
import shutil
import socket
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from flows.deployment.address import LOOPBACK
from icufed.errors import IcufedError


@contextmanager
def private_server() -> Iterator[None]:
    """Flows in the block use this server, whatever the user's own Prefect settings are.

    Enter it before anything imports Prefect. Only the first use in a process is slow.
    """
    home = _quiet_home()
    import uvicorn
    from prefect.events.worker import EventsWorker
    from prefect.server.api.server import create_app
    from prefect.settings import temporary_settings

    with socket.create_server((LOOPBACK, 0)) as listener:
        settings = {
            "api.url": f"http://{LOOPBACK}:{listener.getsockname()[1]}/api",
            "server.database.connection_url": f"sqlite+aiosqlite:///{home}/prefect.db",
            "server.ui.enabled": False,
            "server.register_blocks_on_start": False,
            "logging.to_api.enabled": False,
        }
        with temporary_settings(settings):
            server = uvicorn.Server(
                uvicorn.Config(create_app(ephemeral=True), log_config=None, access_log=False)
            )
            thread = threading.Thread(
                target=contextvars.copy_context().run, args=(server.run, [listener]), daemon=True
            )
            thread.start()
            try:
                while not server.started:
                    thread.join(0.05)
                    if not thread.is_alive():
                        raise IcufedError(f"Prefect's server did not start. Is {home} writable?")
                yield
            finally:
                # Events that are still queued would fail, loudly, once the server has gone.
                logging.getLogger("EventsWorker").setLevel(logging.ERROR)
                EventsWorker.drain_all()
                server.should_exit = True
                thread.join()


@cache
def _quiet_home() -> str:
    home = tempfile.mkdtemp(prefix="icufed-prefect-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    not_proxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    os.environ.update(
        PREFECT_HOME=home,
        PREFECT_LOGGING_LEVEL="CRITICAL",
        PREFECT_LOGGING_INTERNAL_LEVEL="CRITICAL",
        PREFECT_SERVER_LOGGING_LEVEL="CRITICAL",
        no_proxy=",".join(filter(None, [not_proxied, LOOPBACK])),
    )
    os.environ.pop("PREFECT_PROFILE", None)
    return home
