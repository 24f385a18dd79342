"""Time federated boosting beside pooled XGBoost, and beside XGBoost 3.2's federated plugin.

    python benchmarks/boosting.py out/two/sites/{a,b} [--clients care_unit]
    python benchmarks/boosting.py out/two/sites/{a,b} --plugin

Every method trains on the first of five folds, with the rows already read. The plugin listens on
every address, so it runs in a Linux network namespace that has nothing but loopback. It grows as
many trees as pooled training kept, and so pays for neither validation nor early stopping.
"""

import argparse
import json
import multiprocessing
import os
import socket
import subprocess
import sys
import time
from fcntl import ioctl
from pathlib import Path
from struct import pack
from typing import NoReturn, get_args

import xgboost
from xgboost.federated import FederatedTracker

from icufed.site import Site
from modeling.arms import Arm, Partition, Target, Task, TrainingPlan
from modeling.clients import clients_of, pooled_client
from modeling.fitting import Trainer
from modeling.jobs import Job, Recipe
from modeling.models.xgboost import XGBoost
from modeling.reading import Reader, input_names
from modeling.rows import Rows
from modeling.selection import Selection

TASK: Task = "sepsis_vitals"
ARMS = {
    "pooled": Arm(model="xgboost", training="pooled"),
    "shared only": Arm(model="xgboost", training="federated", params={"own_share": 0}),
    "federated": Arm(model="xgboost", training="federated"),
}
PORT = 9091
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def show(method: str, **figures: float | None) -> None:
    rounded = {name: value and round(value, 1) for name, value in figures.items()}
    print(json.dumps({"method": method, **rounded}), flush=True)


def plugin_worker(rank: int, workers: int, rows: Rows, trees: int) -> tuple[float, float]:
    """Its wall and CPU seconds, from when every worker has connected."""
    model = XGBoost()
    with (
        xgboost.config_context(nthread=max(1, (os.cpu_count() or 1) // workers)),
        xgboost.collective.CommunicatorContext(
            dmlc_communicator="federated",
            federated_server_address=f"127.0.0.1:{PORT}",
            federated_world_size=workers,
            federated_rank=rank,
        ),
    ):
        xgboost.collective.broadcast("connected", 0)
        wall, cpu = time.perf_counter(), time.process_time()
        xgboost.train(model.booster_params(0, "cpu"), model.matrix(rows), trees)
        return time.perf_counter() - wall, time.process_time() - cpu


def time_plugin(parts: list[Rows], trees: int) -> NoReturn:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The plugin needs a network namespace that has nothing but loopback.")
    with socket.socket() as handle:
        ioctl(handle, SIOCSIFFLAGS, pack("16sH22x", b"lo", IFF_UP))
    tracker = FederatedTracker(len(parts), PORT, secure=False)
    tracker.start()
    jobs = [(rank, len(parts), rows, trees) for rank, rows in enumerate(parts)]
    with multiprocessing.get_context("spawn").Pool(len(parts)) as pool:
        cpu = time.process_time()
        walls, cpus = zip(*pool.starmap(plugin_worker, jobs, chunksize=1), strict=True)
    sent = Path("/proc/net/dev").read_text().partition("lo:")[2].split()[0]
    show(
        "plugin",
        wall_seconds=max(walls),
        cpu_seconds=time.process_time() - cpu + sum(cpus),
        trees=trees,
        megabytes=int(sent) / 1e6,
    )
    # The tracker's server never stops, and an ordinary exit would wait for it.
    os._exit(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sites", type=Path, nargs="+")
    parser.add_argument("--clients", choices=get_args(Partition), default="site")
    parser.add_argument("--target", choices=get_args(Target), default="graded")
    parser.add_argument("--plugin", action="store_true")
    parser.add_argument("--only-plugin-trees", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()

    sites = {folder.name: Site.open(folder) for folder in options.sites}
    plan = TrainingPlan(
        task=TASK, folds=5, target=options.target, negatives_per_positive=5, arms=ARMS
    )
    selection = Selection.per_fold(plan, ARMS["pooled"])[0]
    reader, everyone = Reader(), pooled_client(sites)
    reader.load(everyone.folders, selection)
    clients = clients_of(sites, TASK, options.clients)
    if trees := options.only_plugin_trees:
        time_plugin([reader.dataset(client, selection).train for client in clients], trees)

    inputs = input_names(next(iter(sites.values())).features(TASK))
    kept = {}
    for name, arm in ARMS.items():
        job = Job.of(Recipe.of(arm), selection, inputs)
        wall, cpu = time.perf_counter(), time.process_time()
        trained = Trainer(reader, "cpu", 0).train(job, [everyone] if name == "pooled" else clients)
        kept[name] = trained.fits[0].trees
        show(
            name,
            wall_seconds=time.perf_counter() - wall,
            cpu_seconds=time.process_time() - cpu,
            trees=kept[name],
            round_trips=trained.round_trips,
            megabytes=trained.bytes_sent / 1e6,
        )
    if options.plugin:
        again = [sys.executable, *sys.argv, f"--only-plugin-trees={kept['pooled']}"]
        sys.exit(subprocess.call(["unshare", "--map-root-user", "--net", *again]))


if __name__ == "__main__":
    main()
