"""The results of an evaluation, and the files that hold them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import polars as pl

from modeling.evaluation.aggregates import OVERALL, View
from modeling.evaluation.curves import Curve
from modeling.evaluation.estimates import Result
from modeling.evaluation.plan import EvaluationPlan
from modeling.evaluation.thresholds import SharedThresholds

# These stand where a site's name would.
MEAN_OF_SITES = "(mean of sites)"
MEAN_OF_CLIENTS = "(mean of clients)"
POOLED = "(pooled)"
ONLY_SITE = "all"
"""The site of scores that name none."""

FILES = ("details.parquet", "differences.parquet", "curves.parquet", "metrics.parquet")
_RESULT_COLUMNS = {"value": pl.Float64, "low": pl.Float64, "high": pl.Float64, "reason": pl.String}
_NOT_EVALUATED = Result(None, reason="the arm was not evaluated there")


class Key(NamedTuple):
    arm: str
    site: str
    view: View = OVERALL


@dataclass(frozen=True)
class Evaluation:
    plan: EvaluationPlan
    arms: list[str]
    sites: list[str]
    has_onsets: bool
    leaky_arms: set[str]
    thresholds: SharedThresholds
    results: Mapping[Key, Mapping[str, Result]]
    differences: Mapping[tuple[Key, str], Mapping[str, Result]]
    """An arm's result less a reference arm's, for the pairs that had the same test rows."""
    curves: Mapping[Key, Mapping[str, Curve]]
    auroc_rounding_bound: float
    """The most that the rounding of histograms can have moved any pooled AUROC."""
    min_patients: int
    """The highest of the sites' floors, below which they withheld a figure. 0 if all was given."""

    def result(self, arm: str, site: str, metric: str, view: View = OVERALL) -> Result:
        return self.results.get(Key(arm, site, view), {}).get(metric, _NOT_EVALUATED)

    def write(self, folder: Path, synthetic_sites: Collection[str] = ()) -> None:
        """metrics.parquet holds each site's overall results and nothing else."""
        results = _frame(
            ["arm", "site", "view", "level", "metric"],
            [
                (arm, site, *view, metric, *result)
                for (arm, site, view), by_metric in self.results.items()
                for metric, result in by_metric.items()
            ],
        )
        differences = _frame(
            ["arm", "reference", "site", "view", "level", "metric"],
            [
                (arm, reference, site, *view, metric, *result)
                for ((arm, site, view), reference), by_metric in self.differences.items()
                for metric, result in by_metric.items()
            ],
        )
        is_plain = (pl.col("view") == OVERALL.kind) & pl.col("site").is_in(self.sites)
        plain = results.filter(is_plain).drop("view", "level")
        frames = results.filter(~is_plain), differences, self._curve_points(), plain
        real_sites = [site for site in self.sites if site not in synthetic_sites]
        for name, frame in zip(FILES, frames, strict=True):
            frame.with_columns(
                is_leaky=pl.any_horizontal(pl.col("^arm|reference$").is_in(list(self.leaky_arms))),
                is_synthetic=~pl.col("site").is_in(real_sites) & bool(synthetic_sites),
            ).write_parquet(folder / name)

    def _curve_points(self) -> pl.DataFrame:
        points = [
            (key.arm, key.site, name, x, y)
            for key, by_name in self.curves.items()
            for name, curve in by_name.items()
            for x, y in zip(curve.x.tolist(), curve.y.tolist(), strict=True)
        ]
        names = pl.Schema(dict.fromkeys(["arm", "site", "curve"], pl.String))
        return pl.DataFrame(points, {**names, "x": pl.Float64, "y": pl.Float64}, orient="row")


def _frame(names: list[str], rows: list[tuple[object, ...]]) -> pl.DataFrame:
    return pl.DataFrame(rows, {**dict.fromkeys(names, pl.String), **_RESULT_COLUMNS}, orient="row")
