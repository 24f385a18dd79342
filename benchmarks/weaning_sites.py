"""Compare the XGBoost arms on five synthetic sites with the weaning paper's sizes and prevalences.

    python benchmarks/weaning_sites.py --out out/weaning_sites

The episodes are drawn directly as features, 39 variables by 24 hours: `icufed synth` cannot set a
prevalence, and would need over 200,000 stays. They imitate no hospital or patient.
Six hidden states drive the variables and the outcome. Each site has its own offsets, charting
habits and prevalence, and a part of its rule for success is its own.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from scipy.optimize import brentq
from scipy.special import expit

from dbt_project.settings import validated
from icufed.site import Site
from modeling.arms import Arm, TrainingPlan
from modeling.evaluation.across_sites import evaluate
from modeling.evaluation.at_site import SiteEvaluator
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.results import MEAN_OF_SITES, Key
from modeling.training import train_study

# Episodes and successes at the paper's eICU-CRD, MIMIC-IV, UKA, HiRID and AmsterdamUMCdb.
SIZES = {
    "site 1": (17_466, 6_169),
    "site 2": (11_367, 5_196),
    "site 3": (8_973, 3_587),
    "site 4": (126_539, 22_471),
    "site 5": (58_932, 11_579),
}
EPISODES_PER_PERSON = 9
HOURS, STATES = 24, 6
OWN_RULE = 0.25
SETTINGS = validated("csv", {})
VARIABLES = str(SETTINGS["weaning_variables"]).split()
# Vital signs, then ventilator settings and the coma scale, then laboratory values.
HOURS_BETWEEN_VALUES = np.array([1] * 7 + [4] * 10 + [16] * 22)
ARMS = ("federated", "pooled", "local", "paper_bagging")


def episodes(size: int, successes: int, seed: int) -> pl.DataFrame:
    common, own = np.random.default_rng(0), np.random.default_rng(seed)
    person = np.arange(size) // EPISODES_PER_PERSON
    now = 0.7 * own.normal(size=(person[-1] + 1, STATES))[person]
    now += 0.7 * own.normal(size=now.shape)
    change = own.normal(0, 0.5, now.shape)

    inputs = {}
    for index, (name, hours) in enumerate(zip(VARIABLES, HOURS_BETWEEN_VALUES, strict=True)):
        state, loading = index % STATES, common.uniform(0.4, 1)
        level = own.normal(0, 0.25) + own.normal(0, 0.5, person[-1] + 1)[person]
        charted = own.uniform(0.6, 1) / hours
        for lag in range(HOURS):
            values = level + loading * (now[:, state] - change[:, state] * lag / HOURS)
            values = (values + own.normal(0, 0.5, size)).round(1).astype(np.float32)
            inputs[f"x_{name}_lag{lag}"] = np.where(own.random(size) < charted, values, np.nan)

    terms = np.column_stack([now, change, np.abs(now), now * np.roll(now, 1, axis=1)])
    effects = common.normal(0, 0.4, terms.shape[1]) + own.normal(0, 0.4 * OWN_RULE, terms.shape[1])
    margins = terms @ effects
    shift = brentq(lambda shift: expit(margins + shift).sum() - successes, -20, 20)
    draws = own.random(person[-1] + 1)[person]
    return pl.DataFrame(inputs, nan_to_null=True).with_columns(
        person_id=pl.Series(person),
        stay_id=pl.Series(person),
        predicted_at=pl.datetime(2100, 1, 1) + pl.duration(days=pl.row_index() % 365),
        split=pl.Series(["train", "validation", "test"]).gather(np.digitize(draws, [0.7, 0.8])),
        is_eligible=True,
        label=pl.Series(own.random(size) < expit(margins + shift)).cast(pl.Int8),
        **dict.fromkeys(["hours_since_admission", "age_years"], pl.lit(None, pl.Float32)),
        **dict.fromkeys(["care_unit", "sex"], pl.lit(None, pl.String)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--scale", type=float, default=1, help="Multiplies every site's size.")
    options = parser.parse_args()

    sites = {}
    for seed, (name, counts) in enumerate(SIZES.items(), start=1):
        sites[name] = site = Site(options.out / name, "csv", ["weaning"], SETTINGS, True, name, {})
        site.features("weaning").parent.mkdir(parents=True, exist_ok=True)
        site.save()
        size, successes = (round(count * options.scale) for count in counts)
        episodes(size, successes, seed).write_parquet(site.features("weaning"))

    arms = {training: Arm(model="xgboost", training=training) for training in ARMS}
    plan, judged = TrainingPlan(task="weaning", arms=arms), EvaluationPlan()
    summary = train_study(sites, plan, options.out / "models", print)
    evaluators = {
        name: SiteEvaluator(pl.scan_parquet(site.predictions), judged, has_onsets=False)
        for name, site in sites.items()
    }
    evaluation = evaluate(evaluators, judged)
    evaluation.write(options.out, synthetic_sites=sites)

    print("AUROC on synthetic episodes, then its paired difference from pooled and from local")
    for arm in (*ARMS, "federated@shared"):
        for place in (*sites, MEAN_OF_SITES):
            found = [evaluation.differences.get((Key(arm, place), ref)) for ref in ARMS[1:3]]
            figures = [evaluation.result(arm, place, "auroc"), *(d["auroc"] for d in found if d)]
            shown = (f"{one.value:.4f} ({one.low:.4f}, {one.high:.4f})" for one in figures)
            print(f"{arm:17}{place:16}", *shown)
    for name, trained in summary.arms.items():
        print(name, "trees:", [fit.trees for fit in trained.fits], "trips:", trained.round_trips)


if __name__ == "__main__":
    main()
