"""Small sites whose risk is known: it rises with the latest heart rate and with lactate."""

from datetime import datetime

import numpy as np
import polars as pl

from icufed.site import Site
from modeling.arms import Arm, TrainingPlan
from modeling.clients import clients_of
from modeling.federation.apps import client_app
from modeling.federation.grid import InProcessGrid
from modeling.jobs import Job, Recipe
from modeling.reading import Reader, input_names
from modeling.selection import Selection
from modeling.training import train_study

TASK = "sepsis_vitals"
HOURS = 10
SETTINGS = {"features": "paper", "seed": 1, "sepsis_definition": "sepsis3", "peep_min_fall": 1.0}


def windows(persons=300, seed=0, intercept=-2.5):
    random = np.random.default_rng(seed)
    size = persons * HOURS
    person, hour = np.divmod(np.arange(size), HOURS)
    heart_rate = random.normal(85, 15, (3, size))
    lactate = random.normal(2, 1, size)
    risk = 1 / (1 + np.exp(-(intercept + (heart_rate[0] - 85) / 12 + (lactate - 2))))
    draw = random.random(size)
    inputs = {f"x_heart_rate_lag{lag}": heart_rate[lag] for lag in range(3)}
    for lag in range(3):
        is_missing = random.random(size) < 0.6
        inputs[f"x_temp_lag{lag}"] = np.where(is_missing, np.nan, random.normal(37, 1, size))
    inputs["x_lactate_last"] = lactate
    return pl.DataFrame(
        {
            "person_id": person,
            "stay_id": 2 * person + (hour >= HOURS // 2),
            "predicted_at": np.datetime64("2100-01-01", "us") + hour.astype("timedelta64[h]"),
            "split": np.array(["train"] * 3 + ["validation", "test"])[person % 5],
            "is_eligible": hour < HOURS - 1,
            "label_3h": (draw < risk / 2).astype(np.int8),
            "label_6h": (draw < risk).astype(np.int8),
            "label_12h": (draw < risk * 2).astype(np.int8),
            "rule_qsofa": (heart_rate[0] > 100).astype(np.int8),
            "hours_since_admission": hour + 6.0,
            "care_unit": [["MICU", "SICU", None][index % 3] for index in person],
            "age_years": 40.0 + person % 50,
            **{name: values.astype(np.float32) for name, values in inputs.items()},
        }
    ).with_columns(
        pl.col("^x_.*$").fill_nan(None),
        onset_at=pl.lit(datetime(2100, 1, 1, HOURS - 1)),
        rule_sofa=pl.lit(None, pl.Int8),
        rule_news=pl.lit(1, pl.Int8),
        admission_type=pl.lit(None, pl.String),
        hospital=pl.lit("general"),
        sex=pl.lit("female"),
    )


def write_site(folder, rows, task=TASK, **settings):
    (folder / "features").mkdir(parents=True)
    site = Site(folder, "csv", [task], SETTINGS | settings, True, folder.name, {})
    site.save()
    rows.write_parquet(site.features(task))
    return site


def two_sites(folder, change=lambda rows: rows):
    return {
        "a": write_site(folder / "a", change(windows(400, seed=1))),
        "b": write_site(folder / "b", change(windows(200, seed=2))),
    }


def run(sites, arms, task=TASK, **settings):
    """The summary, and all sites' predictions. Models are saved beside the sites."""
    plan = TrainingPlan(task=task, arms=arms, **{"device": "cpu"} | settings)
    summary = train_study(sites, plan, next(iter(sites.values())).folder.parent / "models")
    frames = [pl.read_parquet(site.predictions) for site in sites.values()]
    return summary.arms, pl.concat(frames)


def scores(predictions, arm, **where):
    return predictions.filter(arm=arm, **where)["score"].to_numpy()


def job_and_clients(sites, model, training, **params):
    job = Job(
        recipe=Recipe.of(Arm(model=model, training=training, params=params)),
        selection=Selection(task=TASK, horizon_hours=6, seed=1),
        inputs=input_names(next(iter(sites.values())).features(TASK)),
    )
    return job, clients_of(sites, TASK, "site")


def federate(job, clients):
    return InProcessGrid(client_app(Reader()), clients, "cpu").run_job(job)
