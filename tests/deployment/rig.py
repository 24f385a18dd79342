"""A hub in the test's own process, and its nodes in threads or processes, all on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from unittest import mock

import polars as pl

from flows.deployment.address import LOOPBACK
from flows.deployment.connection import connect
from flows.deployment.guard import Guard
from flows.deployment.hub import listening, run_hub
from flows.deployment.keys import make_hub_keys, make_node_keys
from flows.deployment.node import run_node
from flows.deployment.policy import Policy
from flows.study import StudyPlan
from icufed.site import Site
from modeling.training import train_study

TASK = "sepsis_vitals"
NAMES = ("a", "b", "c")
ID_OFFSETS = {"person_id": 7_310_000_000, "stay_id": 8_420_000_000}
ICUFED = [sys.executable, "-c", "from flows.cli import main; main()"]
BOOSTING = {"model": "xgboost", "training": "federated", "params": {"rounds": 3, "patience": 3}}
FEDAVG = {"model": "logistic", "training": "fedavg", "params": {"rounds": 3}}


def study(arms, sites=NAMES, **settings):
    defaults = {"task": TASK, "device": "cpu", "evaluation": {"bootstrap_draws": 100}}
    return StudyPlan.model_validate(defaults | {"sites": list(sites), "arms": arms} | settings)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Over(Exception):
    """Ends a node's thread."""


class Rig(ExitStack):
    def __init__(self, built, folder):
        super().__init__()
        self.folder, self.keys, self.out = folder, folder / "keys", folder / "out"
        self.sites = {
            name: Site.open(shutil.copytree(built / name, folder / name)) for name in NAMES
        }
        self.certificate = make_hub_keys(self.keys, [LOOPBACK])
        self.key_files = {name: make_node_keys(self.keys, name)[0] for name in NAMES}
        # Bound but not listening, so that the port stays ours while no hub is on it.
        reserved = self.enter_context(socket.socket())
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind((LOOPBACK, 0))
        self.address = f"{LOOPBACK}:{reserved.getsockname()[1]}"
        self.hub_said, self.nodes_said = [], []

    def hub(self, plan, on_progress=lambda line: None):
        def progress(line):
            self.hub_said.append(line)
            on_progress(line)

        return run_hub(plan, self.out, self.keys, self.address, progress)

    def link(self, plan):
        """A hub that listens, for a test to send what it likes."""
        return self.enter_context(listening(plan, self.keys, self.address, self.hub_said.append))[0]

    def threads(self, names=NAMES, **policy):
        """Call it before `link`, since a node stops only once its hub has gone."""
        is_over, turn, reply = threading.Event(), threading.Lock(), Guard.reply

        def connect_until_over(*arguments):
            if is_over.is_set():
                raise Over
            return connect(*arguments)

        def reply_in_turn(guard, message):
            """Threads share torch's generator, and would draw each other's batches."""
            with turn:
                return reply(guard, message)

        self.enter_context(mock.patch.object(Guard, "reply", reply_in_turn))
        self.enter_context(mock.patch("flows.deployment.node.connect", connect_until_over))
        for name in names:
            thread = threading.Thread(target=self._node, args=[name, policy], daemon=True)
            thread.start()
            self.callback(thread.join)
        self.callback(is_over.set)

    def _node(self, name, policy):
        folder, key = self.sites[name].folder, self.key_files[name]
        with suppress(Over):
            run_node(
                folder, self.address, key, self.certificate, Policy(**policy),
                self.nodes_said.append, "cpu",
            )  # fmt: skip

    def node_command(self, name, key=None, certificate=None):
        return [
            *(*ICUFED, "node", str(self.sites[name].folder), "--hub", self.address),
            *("--key", str(key or self.key_files[name]), "--device", "cpu"),
            *("--hub-certificate", str(certificate or self.certificate)),
        ]

    def process(self, command, **variables):
        environment = os.environ | {"OMP_NUM_THREADS": "1"} | variables
        process = self.enter_context(subprocess.Popen(command, env=environment))
        self.callback(process.kill)
        return process

    def sent(self, name):
        log = self.sites[name].folder / "federation" / "sent.jsonl"
        lines = log.read_text().splitlines(keepends=True) if log.exists() else []
        return [json.loads(line) for line in lines if line.endswith("\n")]

    def predictions(self, names=NAMES):
        return pl.concat(pl.read_parquet(self.sites[name].predictions) for name in names)

    def in_process(self, plan, names=NAMES):
        """The predictions of the same study in one process. It overwrites the nodes' own."""
        train_study({name: self.sites[name] for name in names}, plan, self.folder / "models")
        return self.predictions(names)


def largest_difference(first, second):
    """Over the rows of `first`, all of which `second` must have."""
    both = first.join(second, on=["arm", "client", "stay_id", "predicted_at"], validate="1:1")
    assert 0 < both.height == first.height
    return (both["score"] - both["score_right"]).abs().max()
