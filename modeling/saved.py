"""Models on disk: a manifest beside plain weights, and never a pickle.

An arm with one model is one such folder. An arm whose clients have models of their own is a folder
with a manifest and no weights, and holds one complete model folder per client, and `shared`.
"""

import hashlib
import json
import shutil
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Self
from urllib.parse import quote

import icufed
from icufed.errors import InputError
from icufed.site import Setting, Site
from modeling.arms import ParamValue, Settings
from modeling.clients import Client, Part
from modeling.fitting import SHARED, Constant, Trained
from modeling.jobs import Job
from modeling.learning import Predictor
from modeling.privacy.guarantee import guarantee_of
from modeling.summary import Guarantee

FORMAT_VERSION = 1
MANIFEST = "model.json"
LIBRARIES = ("flwr", "opacus", "scikit-learn", "torch", "xgboost")


class TrainingSite(Settings):
    source: str
    settings: dict[str, Setting]
    is_synthetic: bool
    fingerprint: str
    versions: dict[str, str]


class Weights(Settings):
    file: str
    sha256: str


class Member(Settings):
    """A client with a model of its own, or with a constant score in place of one."""

    client: str
    site: str
    part: Part
    constant: float | None


class Manifest(Settings):
    format_version: int = FORMAT_VERSION
    arm: str
    """As in the predictions: `pooled`, `local` or `local@a`."""
    job: Job
    """The model, its hyperparameters, its inputs in order, and the rows that it was trained on."""
    privacy: Guarantee | None = None
    """Of the weights. The threshold and the sites' fingerprints here are outside it."""
    weights: Weights | None = None
    members: tuple[Member, ...] = ()
    threshold: float | None = None
    alert_rate: float | None = None
    is_synthetic: bool
    sites: dict[str, TrainingSite]
    versions: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            content = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
            if content["format_version"] > FORMAT_VERSION:
                raise InputError(f"{folder} was saved by a later icufed. Upgrade to use it.")
            return cls.model_validate(content)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{folder} is not a saved model: it has no valid {MANIFEST}. Give a folder that "
                "`icufed run` wrote, such as models/pooled."
            ) from error

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")


def member_folder(arm_folder: Path, name: str) -> Path:
    return arm_folder / quote(name, safe=" ()").replace(".", "%2E")


def remove_arm(folder: Path) -> None:
    """Remove what an earlier run saved under this name, so that it cannot pass for this run's."""
    if (folder / MANIFEST).exists():
        shutil.rmtree(folder)
    elif folder.exists():
        raise InputError(f"{folder} exists and is not a saved model. Move it, or rename the arm.")


def save_arm(
    folder: Path, trained: Trained, clients: Sequence[Client], sites: Mapping[str, Site]
) -> None:
    if leaks := trained.job.selection.leaks.names:
        raise InputError(f"Arm '{folder.name}' leaks ({', '.join(leaks)}), and cannot be saved.")
    manifest = Manifest(
        arm=folder.name,
        job=trained.job,
        privacy=guarantee_of(trained.job),
        is_synthetic=any(site.is_synthetic for site in sites.values()),
        sites={
            name: TrainingSite.model_validate(site, from_attributes=True)
            for name, site in sites.items()
        },
        versions={"icufed": icufed.__version__} | {name: version(name) for name in LIBRARIES},
    )
    params = {fit.client: fit.params for fit in trained.fits}
    remove_arm(folder)
    if trained.shared is not None and not trained.own:
        _save_model(folder, manifest, trained.shared, params[None])
        return
    site_names = {site.folder: name for name, site in sites.items()}
    members = [
        Member(
            client=client.name,
            site=site_names[client.folders[0]],
            part=client.part,
            constant=model.value if isinstance(model, Constant) else None,
        )
        for client in clients
        if (model := trained.own.get(client.name)) is not None
    ]
    folder.mkdir(mode=0o700, parents=True)
    manifest.model_copy(update={"members": tuple(members)}).write(folder)
    for name, model in {SHARED: trained.shared, **trained.own}.items():
        if model is not None and not isinstance(model, Constant):
            named = manifest.model_copy(update={"arm": f"{folder.name}@{name}"})
            _save_model(member_folder(folder, name), named, model, params.get(name) or params[None])


def _save_model(
    folder: Path, manifest: Manifest, predictor: Predictor, params: dict[str, ParamValue]
) -> None:
    dumped = predictor.dump()
    weights = Weights(file=predictor.file_name, sha256=hashlib.sha256(dumped).hexdigest())
    recipe = manifest.job.recipe.model_copy(update={"params": params})
    job = manifest.job.model_copy(update={"recipe": recipe})
    folder.mkdir(mode=0o700, parents=True)
    manifest.model_copy(update={"job": job, "weights": weights}).write(folder)
    (folder / weights.file).write_bytes(dumped)


def load_predictor(folder: Path) -> Predictor:
    """The one model in this folder, on the CPU."""
    manifest = Manifest.read(folder)
    if manifest.weights is None:
        raise InputError(f"{folder} holds a model per client. Give one of the folders in it.")
    file = folder / manifest.weights.file
    dumped = file.read_bytes() if file.is_file() else b""
    if hashlib.sha256(dumped).hexdigest() != manifest.weights.sha256:
        raise InputError(f"{file} is missing or has changed since training. Copy the model again.")
    return manifest.job.recipe.learner().load(dumped, manifest.job.inputs, "cpu")


def record_threshold(models_folder: Path, arm: str, threshold: float, alert_rate: float) -> None:
    """Store the alert threshold that evaluation fixed for `arm`, named as in the predictions.

    An arm that has no saved model, such as a rule or a leaky arm, is passed over.
    """
    name, _, suffix = arm.partition("@")
    folder = member_folder(models_folder / name, suffix) if suffix else models_folder / name
    if (folder / MANIFEST).exists():
        update = {"threshold": float(threshold), "alert_rate": float(alert_rate)}
        Manifest.read(folder).model_copy(update=update).write(folder)
