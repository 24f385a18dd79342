"""Time federated boosting beside pooled XGBoost, and beside XGBoost 3.2's federated plugin.

    python benchmarks/boosting.py out/two/sites/{a,b} [--clients care_unit]
    python benchmarks/boosting.py out/two/sites/{a,b} --plugin PYTHON

Every method trains on the first of five folds, with the rows already read. The plugin listens on
every address, so it runs in a Linux network namespace that has nothing but loopback. It grows as
many trees as pooled training kept, and so pays for neither validation nor early stopping.
"""

import argparse
import json
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import numpy as np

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


def show(method: str, **figures: float | None) -> None:
    rounded = {name: value and round(value, 1) for name, value in figures.items()}
    print(json.dumps({"method": method, **rounded}), flush=True)


def time_plugin(python: str, parts: list[Rows], trees: int) -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for rank, rows in enumerate(parts):
            np.savez(folder / f"{rank}.npz", rows.x, rows.y, rows.weight)
        job = {"workers": len(parts), "trees": trees, "params": XGBoost().booster_params(0, "cpu")}
        (folder / "job.json").write_text(json.dumps(job))
        script = Path(__file__).with_name("federated_plugin.py")
        subprocess.run(["unshare", "--map-root-user", "--net", python, script, folder], check=True)
        show("plugin", trees=trees, **json.loads((folder / "figures.json").read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sites", type=Path, nargs="+")
    parser.add_argument("--clients", choices=get_args(Partition), default="site")
    parser.add_argument("--target", choices=get_args(Target), default="graded")
    parser.add_argument("--plugin", metavar="PYTHON", help="a Python that has XGBoost 3.2")
    options = parser.parse_args()

    sites = {folder.name: Site.open(folder) for folder in options.sites}
    plan = TrainingPlan(
        task=TASK, folds=5, target=options.target, negatives_per_positive=5, arms=ARMS
    )
    selection = Selection.per_fold(plan, ARMS["pooled"])[0]
    reader, everyone = Reader(), pooled_client(sites)
    reader.load(everyone.folders, selection)
    clients = clients_of(sites, TASK, options.clients)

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
        parts = [reader.dataset(client, selection).train for client in clients]
        time_plugin(options.plugin, parts, kept["pooled"])


if __name__ == "__main__":
    main()
