"""Time each trainer on the CPU and on a GPU, and give its mean test AUROC over the sites.

python -m benchmarks.devices sites/a sites/b

A time covers reading the features, training, scoring every row and saving the model.
"""

import argparse
import time
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.metrics import roc_auc_score

from icufed.site import Site
from modeling.arms import Arm, TrainingPlan
from modeling.training import train_study


def stand_in(folder: Path, scratch: Path) -> Site:
    """The site's features, in a folder that may be given predictions."""
    site = replace(Site.open(folder), folder=scratch / folder.name)
    site.folder.mkdir()
    (site.folder / "features").symlink_to(folder.resolve() / "features")
    site.save()
    return site


def auroc_at(site: Site) -> float:
    rows = pl.read_parquet(site.predictions).filter(arm="arm", split="test", is_eligible=True)
    return float(roc_auc_score(rows["label"], rows["score"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sites", type=Path, nargs="+")
    parser.add_argument("--task", default="sepsis_vitals")
    parser.add_argument(
        "--models", nargs="+", default=["xgboost", "logistic", "lstm", "transformer"]
    )
    parser.add_argument("--trainings", nargs="+", default=["pooled", "federated"])
    parser.add_argument("--devices", nargs="+", default=["cpu", "cuda"])
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        sites = {folder.name: stand_in(folder, Path(scratch)) for folder in options.sites}
        for model, training, device in product(options.models, options.trainings, options.devices):
            arms = {"arm": Arm(model=model, training=training)}
            plan = TrainingPlan(task=options.task, arms=arms, device=device)
            started = time.perf_counter()
            train_study(sites, plan, Path(scratch, "models"))
            seconds, auroc = time.perf_counter() - started, mean(map(auroc_at, sites.values()))
            print(f"{model:12}{training:10}{device:5}{seconds:7.1f} s  {auroc:.4f}", flush=True)


if __name__ == "__main__":
    main()
