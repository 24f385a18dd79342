"""Who is let in, and what a hub can make a node do."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from flwr.app import Message, MessageType
from flwr.cli.build import build_fab_from_files
from flwr.supercore.fab import Fab

from flows.deployment.address import LOOPBACK
from flows.deployment.checkpoint import Checkpoint
from flows.deployment.federation import Federation
from flows.deployment.keys import make_hub_keys, make_node_keys
from flows.deployment.node import run_node
from flows.deployment.policy import Policy
from flows.deployment.records import Description, EvaluationOrder
from icufed.errors import InputError
from modeling.arms import Arm, Privacy, TrainingPlan
from modeling.federation.messages import Request
from modeling.federation.packing import pack
from modeling.federation.refusals import Code, Refusal
from modeling.jobs import Job, Recipe
from modeling.reading import input_names
from modeling.selection import Selection
from tests.deployment.rig import BOOSTING, FEDAVG, TASK, study, wait_until
from tests.deployment.wire import Wire

ONE_SITE = study({"averaged": FEDAVG}, "a")
PROJECT = """\
[project]
name = "bundle"
version = "1.0.0"
[tool.flwr.app]
publisher = "test"
[tool.flwr.app.components]
serverapp = "bundle:app"
clientapp = "bundle:app"
"""


def federation_of(rig):
    federation = Federation(rig.link(ONE_SITE), Checkpoint(rig.out), print)
    federation.fingerprints = {"a": rig.sites["a"].fingerprint}
    return federation


def job_settings(rig, arm):
    selection = Selection(task=TASK, horizon_hours=6, seed=1)
    job = Job.of(Recipe.of(Arm(**arm)), selection, input_names(rig.sites["a"].features(TASK)))
    return {"job": job.model_dump_json()}


def offer_bundle(link, marker):
    """Give the hub's run a bundle that leaves a file wherever it is imported."""
    code = f"open({str(marker)!r}, 'w').close()\n"
    content, _ = build_fab_from_files(
        {"pyproject.toml": PROJECT.encode(), "bundle.py": code.encode()}
    )
    run = link.state.run_ids[link.run.run_id].run
    run.fab_id, run.fab_version = "test/bundle", "1.0.0"
    run.fab_hash = link.state.store_fab(Fab(hashlib.sha256(content).hexdigest(), content, {}))


def test_an_unregistered_node_is_refused_and_told_why(rig):
    rig.link(ONE_SITE)
    stranger, _ = make_node_keys(rig.folder / "elsewhere", "a")
    ran = subprocess.run(rig.node_command("a", key=stranger), capture_output=True, text=True)
    assert ran.returncode == 2
    assert "its key is not registered" in ran.stderr and "Traceback" not in ran.stderr
    assert [line for line in rig.hub_said if line.startswith("Refused a node")]
    assert "Site a connected" not in rig.hub_said
    assert rig.sent("a") == []


def test_a_node_says_nothing_to_a_hub_with_another_certificate(rig, monkeypatch):
    wire = Wire(monkeypatch)
    rig.link(ONE_SITE)
    other = make_hub_keys(rig.folder / "elsewhere", [LOOPBACK])
    with pytest.raises(InputError, match="did not prove its identity"):
        folder, key = rig.sites["a"].folder, rig.key_files["a"]
        run_node(folder, rig.address, key, other, Policy(), print, "cpu", give_up_seconds=300)
    assert wire.calls == []


def test_a_bundle_from_the_hub_is_neither_fetched_nor_run(rig, monkeypatch):
    wire, federation, marker = Wire(monkeypatch), federation_of(rig), rig.folder / "ran"
    offer_bundle(federation.link, marker)
    rig.process(rig.node_command("a"))
    plan = TrainingPlan(task=TASK, arms={"control": Arm(model="random")})
    assert federation.call("describe", {"a": plan}, Description)["a"].name == "a"
    assert not marker.exists()
    assert "PullMessages" in wire.methods and not wire.methods & {"GetRun", "GetFab"}


@pytest.mark.slow
def test_a_stock_supernode_would_have_run_that_bundle(rig):
    link, marker, programs = rig.link(ONE_SITE), rig.folder / "ran", Path(sys.executable).parent
    offer_bundle(link, marker)
    command = [
        *(programs / "flower-supernode", "--superlink", rig.address),
        *(
            "--root-certificates",
            rig.certificate,
            "--auth-supernode-private-key",
            rig.key_files["a"],
        ),
        *("--clientappio-api-address", f"{LOOPBACK}:0"),
    ]
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    rig.process(command, FLWR_HOME=str(rig.folder / "flwr"), PATH=path)
    with pytest.raises(Refusal):
        link.send_and_receive([Message(Request("any").content(), *link.names, MessageType.TRAIN)])
    wait_until(marker.exists)


def test_a_node_refuses_what_its_own_settings_do_not_allow(rig):
    rig.threads("a", min_patients=20)
    federation, selection = federation_of(rig), Selection(task=TASK, horizon_hours=6, seed=1)
    averaging, boosting = job_settings(rig, FEDAVG), job_settings(rig, BOOSTING)
    bagging = job_settings(rig, {"model": "xgboost", "training": "bagging"})
    escaping = pack({"task": TASK, "arms": {"../../arm": {"model": "random"}}})
    no_model = {"job": averaging["job"].replace("logistic", "os")}
    no_task = pack(EvaluationOrder("../other", ONE_SITE.evaluation, {}, {}))
    refused = [
        (Request("census", {}, averaging), Code.UNMASKED),
        (Request("moments", {}, averaging), Code.UNMASKED),
        (Request("describe", {}, averaging), Code.UNMASKED),
        (Request("boost", {}, bagging), Code.UNMASKED),
        (Request("count_hours", pack(selection)), Code.UNMASKED),
        (Request("propose", {}, boosting), Code.BELOW_FLOOR),
        (Request("propose", {"size": np.array([np.nan])}, boosting), Code.BAD_REQUEST),
        (Request("census", {}, no_model), Code.BAD_REQUEST),
        (Request("describe", escaping), Code.BAD_REQUEST),
        (Request("validate", no_task), Code.BAD_REQUEST),
    ]
    for request, code in refused:
        with pytest.raises(Refusal) as raised:
            federation.ask(request)
        assert (request.step, raised.value.code) == (request.step, code)


def test_a_node_with_too_few_patients_does_not_train(rig):
    rig.threads("a", min_patients=5000, allow_unmasked=True)
    with pytest.raises(Refusal, match="too_few_patients"):
        federation_of(rig).ask(Request("census", {}, job_settings(rig, FEDAVG)))


def test_a_node_with_a_privacy_limit_trains_only_private_arms_within_it(rig):
    rig.threads("a", allow_unmasked=True, privacy_limit=Privacy(epsilon=3, delta=1e-4))
    federation = federation_of(rig)

    def census(**privacy):
        arm = {"model": "logistic", "training": "fedavg", **privacy}
        return federation.ask(Request("census", {}, job_settings(rig, arm)))["a"]["census"]

    assert census(privacy={"epsilon": 2}).tolist() == census(privacy={"epsilon": 2}).tolist()
    for privacy in ({}, {"privacy": {"epsilon": 1.5}}):
        with pytest.raises(Refusal, match="over_budget"):
            census(**privacy)
