"""Score a site with a saved model."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from icufed.errors import InputError
from icufed.publishing import private_draft
from icufed.setting_roles import Role, role_of
from icufed.site import Setting, Site
from modeling.clients import Part
from modeling.fitting import SHARED, Constant
from modeling.learning import Predictor
from modeling.reading import input_names, read_windows
from modeling.saved import MANIFEST, Manifest, load_predictor, member_folder
from modeling.scoring import Scores, prediction_rows
from modeling.selection import Mask, Split

SPLIT_SETTINGS = {"seed", "stratify_splits"}


@dataclass(frozen=True)
class PredictionSummary:
    arm: str
    rows: int
    threshold: float | None
    alerts: int | None
    is_synthetic: bool
    """Whether the model or the site comes from simulated patients."""
    split_settings: dict[str, Setting]
    """What to build the site with for its `split` to be the model's. Empty if it is."""


def predict(
    model: Path, site: Path, out: Path, gate: Callable[[Site, str], None] = lambda site, task: None
) -> PredictionSummary:
    """Write a score for every row of the site, as Parquet or, if `out` ends in .csv, as CSV.

    Where an arm has a model per client, a site that it was trained on gets its clients' own, and
    any other site gets the shared one. `gate` may refuse the site's features for the model's task.
    """
    folder = model.parent if model.name == MANIFEST else model
    manifest, opened = Manifest.read(folder), Site.open(site)
    selection = manifest.job.selection
    file = opened.features(selection.task)
    if out.resolve().parent == file.resolve().parent or out.is_dir():
        raise InputError(f"Cannot write scores to {out}. Name a file outside {file.parent}.")
    _require_same_definitions(manifest, opened)
    _require_same_inputs(manifest, file)
    gate(opened, selection.task)

    windows = read_windows(file)
    clients = _own_models(folder, manifest, opened, windows)
    if not clients:
        if manifest.members:
            folder = _shared_folder(folder)
            manifest = Manifest.read(folder)
        clients = {site.resolve().name: (load_predictor(folder), Part().holds(windows))}
    route = list(clients.values())
    scores = Scores(file, [route]).along(route, windows.height)
    names = np.empty(windows.height, dtype=object)
    for name, (_, mask) in clients.items():
        names[mask] = name

    is_synthetic = manifest.is_synthetic or opened.is_synthetic
    resplit = {} if selection.fold else _other_split_settings(manifest, opened)
    rows = prediction_rows(
        selection.labelled(windows),
        selection.label,
        selection.horizon_hours,
        arm=pl.lit(manifest.arm),
        client=pl.Series(names, dtype=pl.String),
        # A model of one fold was trained on that fold's persons, not on the build's.
        split=pl.lit(None, pl.String) if resplit else Split.names(selection.splits(windows)),
        score=pl.Series(scores),
        is_alert=pl.lit(pl.Series(scores)) >= pl.lit(manifest.threshold, pl.Float64),
        is_synthetic=pl.lit(is_synthetic),
    )
    with private_draft(out) as draft:
        if out.suffix.lower() == ".csv":
            _for_spreadsheets(rows).write_csv(draft)
        else:
            rows.write_parquet(draft)
    alerts = None if manifest.threshold is None else int(rows["is_alert"].sum())
    return PredictionSummary(
        manifest.arm, rows.height, manifest.threshold, alerts, is_synthetic, resplit
    )


def _own_models(
    folder: Path, manifest: Manifest, site: Site, windows: pl.DataFrame
) -> dict[str, tuple[Predictor, Mask]]:
    """By client, its model and its rows. Empty unless the arm was trained on this very build."""
    same = [name for name, known in manifest.sites.items() if known.fingerprint == site.fingerprint]
    clients: dict[str, tuple[Predictor, Mask]] = {}
    for member in manifest.members:
        if site.fingerprint and [member.site] == same[:1]:
            predictor = (
                load_predictor(member_folder(folder, member.client))
                if member.constant is None
                else Constant(member.constant, manifest.job.inputs)
            )
            clients[member.client] = predictor, member.part.holds(windows)
    return clients


def _other_split_settings(manifest: Manifest, site: Site) -> dict[str, Setting]:
    """The site may hold the training patients, and would then call some of them `test`."""
    return {
        name: known.settings[name]
        for known in manifest.sites.values()
        for name in SPLIT_SETTINGS & known.settings.keys()
        if known.source == site.source and known.settings[name] != site.settings.get(name)
    }


def _shared_folder(folder: Path) -> Path:
    if not (shared := member_folder(folder, SHARED)).exists():
        choices = ", ".join(str(file.parent) for file in sorted(folder.glob(f"*/{MANIFEST}")))
        raise InputError(
            f"{folder} holds a model per client, and none was trained on this build of the site. "
            f"Choose one: {choices}."
        )
    return shared


def _require_same_definitions(manifest: Manifest, site: Site) -> None:
    """The site must be built like at least one of those that the model was trained on."""
    differences = [
        {
            name: value
            for name, value in known.settings.items()
            if role_of(name, manifest.job.selection.task) in (Role.SEPSIS_RULE, Role.DEFINITION)
            and site.settings.get(name) != value
        }
        for known in manifest.sites.values()
    ]
    if fewest := min(differences, key=len):
        built = ", ".join(f"{name}={site.settings.get(name)}" for name in fewest)
        wanted = " ".join(f"--set {name}={value}" for name, value in fewest.items())
        raise InputError(
            f"{site.folder} was built with other definitions than the model was trained on "
            f"({built}). Build it with `{wanted}`."
        )


def _require_same_inputs(manifest: Manifest, file: Path) -> None:
    if differing := sorted(set(input_names(file)) ^ set(manifest.job.inputs)):
        raise InputError(
            f"{file} has other inputs than the model: {len(differing)} are in only one of them, "
            f"such as {differing[0]}. Build the site with icufed {manifest.versions['icufed']} "
            f"and the settings in the model's {MANIFEST}."
        )


def _for_spreadsheets(rows: pl.DataFrame) -> pl.DataFrame:
    """A spreadsheet would run text that starts like a formula."""
    return rows.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1"))
