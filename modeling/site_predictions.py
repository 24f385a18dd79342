"""Write a site's predictions: every arm's scores for its validation and test rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import pyarrow.parquet as pq
from numpy.typing import NDArray

from icufed.publishing import private_draft
from icufed.site import Site
from modeling.baselines import Baseline
from modeling.clients import Client
from modeling.fitting import Trained
from modeling.scoring import Route, Scores, prediction_rows
from modeling.selection import Mask, Selection, Split


@dataclass(frozen=True)
class Run:
    """One arm in one fold."""

    arm: str
    selection: Selection
    clients: Sequence[Client]
    scorer: Trained | Baseline


def write_predictions(site: Site, windows: pl.DataFrame, runs: Sequence[Run]) -> None:
    routes = [_routes(run, site, windows) for run in runs]
    file = site.features(runs[0].selection.task)
    scores = Scores(file, (route for by_arm in routes for route in by_arm.values()))

    def frames() -> Iterator[pl.DataFrame]:
        for run, by_arm in zip(runs, routes, strict=True):
            if not isinstance(run.scorer, Trained):
                yield _frame(run.arm, run, site, windows, run.scorer(windows))
            for arm, route in by_arm.items():
                yield _frame(arm, run, site, windows, scores.along(route, windows.height))

    tables = (frame.to_arrow() for frame in frames())
    first = next(tables)
    with (
        private_draft(site.predictions) as draft,
        pq.ParquetWriter(draft, first.schema, compression="zstd") as writer,
    ):
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def _members(run: Run, site: Site, windows: pl.DataFrame) -> dict[str, Mask]:
    """The site's clients, and the rows of each."""
    here = (client for client in run.clients if site.folder in client.folders)
    return {client.name: client.part.holds(windows) for client in here}


def _routes(run: Run, site: Site, windows: pl.DataFrame) -> dict[str, Route]:
    """By the name that they get in the predictions: the arm's scores, then its other models'."""
    if not isinstance(trained := run.scorer, Trained):
        return {}
    is_held_out = run.selection.splits(windows) != Split.train
    members = _members(run, site, windows)
    used = [(trained.used_by(client), rows & is_held_out) for client, rows in members.items()]
    others = trained.other_models().items()
    return {run.arm: used} | {f"{run.arm}@{name}": [(model, is_held_out)] for name, model in others}


def _frame(
    arm: str, run: Run, site: Site, windows: pl.DataFrame, scores: NDArray[np.float64]
) -> pl.DataFrame:
    selection, members = run.selection, _members(run, site, windows)
    splits = selection.splits(windows)
    owners = np.zeros(windows.height, dtype=int)
    for index, rows in enumerate(members.values()):
        owners[rows] = index
    kept = np.flatnonzero(splits != Split.train)
    return prediction_rows(
        selection.labelled(windows[kept]),
        selection.label,
        selection.horizon_hours,
        arm=pl.lit(arm),
        client=pl.Series(list(members), dtype=pl.String).gather(owners[kept]),
        split=Split.names(splits[kept]),
        score=pl.Series(scores[kept]),
        site=pl.lit(next(iter(members), "").partition("/")[0]),
        is_leaky=pl.lit(bool(selection.leaks.names)),
        **({"fold": pl.lit(selection.fold.index, pl.Int16)} if selection.fold else {}),
    )
