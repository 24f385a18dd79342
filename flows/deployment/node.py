"""`icufed node`: one hospital. It connects to the hub, and answers until it is stopped."""

import json
import math
import time
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import grpc

from flows.deployment.address import checked_address
from flows.deployment.connection import Connection, connect
from flows.deployment.guard import Guard, Reply
from flows.deployment.keys import read_certificate, read_node_key
from flows.deployment.policy import Policy
from flows.deployment.site_work import STATE_FOLDER
from icufed.errors import IcufedError
from icufed.publishing import exclusive
from icufed.site import Site
from modeling.arms import Device
from modeling.devices import resolve_device

FORMAT_VERSION = 1
SENT_LOG = "sent.jsonl"
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.25, 4


def run_node(
    folder: Path,
    hub: str,
    key_file: Path,
    certificate_file: Path,
    policy: Policy,
    tell: Callable[[str], None],
    device: Device = "auto",
    give_up_seconds: float = math.inf,
) -> None:
    """The site's name in a study is that of its key file."""
    hub, log = checked_address(hub), Site.open(folder).folder / STATE_FOLDER / SENT_LOG
    certificate, key = read_certificate(certificate_file), read_node_key(key_file)
    guard = Guard(key_file.stem, folder, policy, resolve_device(device), tell)
    with exclusive(log):
        tell(f"Site {key_file.stem} is waiting for the hub at {hub}. What it sends is in {log}")
        lost_at = time.monotonic()
        while True:
            is_connected = False
            try:
                with connect(hub, certificate, key) as connection:
                    is_connected = True
                    tell("Connected")
                    _serve(connection, guard, log, tell)
            except grpc.RpcError as error:
                if is_connected:
                    lost_at = time.monotonic()
                    tell("The hub has gone. Waiting for it, or for the next study")
                if (waited := time.monotonic() - lost_at) >= give_up_seconds:
                    raise IcufedError(f"No hub answered at {hub} for {waited:.0f} s.") from error
                time.sleep(min(max(waited / 4, _FIRST_RETRY_SECONDS), _LAST_RETRY_SECONDS))


def _serve(connection: Connection, guard: Guard, log: Path, tell: Callable[[str], None]) -> None:
    while True:
        if message := connection.receive():
            reply = guard.reply(message)
            connection.send(reply.message, partial(_record, log, reply, tell))


def _record(log: Path, reply: Reply, tell: Callable[[str], None], size: int, digest: str) -> None:
    """Called before a reply is sent, so that none can leave without its line."""
    line = {
        "format_version": FORMAT_VERSION,
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "step": reply.step,
        "kind": reply.kind,
        "bytes": size,
        "sha256": digest,
    }
    with log.open("a", encoding="utf-8") as file:
        print(json.dumps(line), file=file)
    tell(f"Sent {reply.step!r} ({reply.kind}), {size:,} bytes")
