"""`icufed run --deploy local`: a hub, and a node process for each site, on loopback."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from flows.deployment.address import LOOPBACK
from flows.deployment.hub import federate, listening
from flows.deployment.keys import HUB_CERTIFICATE, make_hub_keys, make_node_keys
from flows.deployment.site_work import STATE_FOLDER
from flows.outcome import Outcome
from flows.results_folder import ResultsFolder
from flows.steps import Sites
from flows.study import Study
from flows.terminal import Progress
from icufed.errors import IcufedError
from icufed.site import Site
from modeling.arm_training import ArmTraining
from modeling.devices import resolve_device
from modeling.reading import Reader

_OUTPUT = "node.log"
# So that no node outlives a hub that was killed.
_GIVE_UP_SECONDS = 15
_POOLED = "Pooling needs every site's rows, so this arm was trained outside the federation."


def run_locally(study: Study, sites: Sites, results: ResultsFolder, progress: Progress) -> Outcome:
    pooled = _train_pooled(study, sites, progress)
    nodes: dict[str, subprocess.Popen[bytes]] = {}
    with ExitStack() as stack:
        keys = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="icufed-keys-")))
        make_hub_keys(keys, [LOOPBACK])
        key_files = {name: make_node_keys(keys, name)[0] for name in sites}
        watch = partial(_require_running, nodes)
        link, hub = stack.enter_context(listening(study, keys, f"{LOOPBACK}:0", progress, watch))
        for name, site in sites.items():
            nodes[name] = stack.enter_context(_node(study, site, hub, key_files[name]))
        try:
            return federate(study, link, results, progress, pooled)
        except IcufedError as error:
            output = next(iter(sites.values())).folder.parent / "*" / STATE_FOLDER / _OUTPUT
            error.args = (f"{error}\nThe nodes' output is in {output}",)
            raise


@contextmanager
def _node(study: Study, site: Site, hub: str, key: Path) -> Iterator[subprocess.Popen[bytes]]:
    """Whoever runs this operates every node, so each allows what the study needs unmasked."""
    command = [
        *(sys.executable, "-P", "-c", "from flows.cli import main; main()"),
        *("node", str(site.folder.absolute()), "--hub", hub, "--key", str(key)),
        *("--hub-certificate", str(key.with_name(HUB_CERTIFICATE)), "--allow-unmasked"),
        *("--device", study.device, "--give-up-after", str(_GIVE_UP_SECONDS)),
    ]
    # Nodes compute at the same time, and threads that outnumber the cores slow them all.
    threads = str(max(1, (os.cpu_count() or 1) // len(study.sites)))
    environment = {"OMP_NUM_THREADS": threads, **os.environ, "no_grpc_proxy": LOOPBACK}
    (site.folder / STATE_FOLDER).mkdir(exist_ok=True)
    with (site.folder / STATE_FOLDER / _OUTPUT).open("wb") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, env=environment
        )
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def _require_running(nodes: Mapping[str, subprocess.Popen[bytes]]) -> None:
    for name in (name for name, process in nodes.items() if process.poll() is not None):
        raise IcufedError(
            f"The node of site '{name}' stopped. Give the same command to resume the study."
        )


def _train_pooled(study: Study, sites: Sites, progress: Progress) -> dict[str, ArmTraining]:
    arms, reader = {}, Reader()
    for name, arm in study.arms.items():
        if arm.training == "pooled":
            progress(f"Training {name}")
            arms[name] = training = ArmTraining(name, arm, sites, study)
            for selection in training.selections:
                training.train(selection, reader, resolve_device(study.device))
            training.summary = replace(training.summary, notes=[*training.summary.notes, _POOLED])
    return arms
