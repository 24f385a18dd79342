import shutil
from dataclasses import replace

import polars as pl
import pytest

from expectations import record, summary
from flows.build import build_site
from synthetic.generate import write_source
from tests.deployment.rig import ID_OFFSETS, NAMES, TASK, Rig

SPLITS = pl.Series(["train", "train", "validation", "test"])


def deal(whole, folder):
    """Three sites, with few inputs, many test patients, and ids that are easy to find in bytes."""
    rows, checked = pl.read_parquet(whole.features(TASK)), record.Record.read(whole)
    described = summary.Summary.read(whole)
    inputs = rows.select("^x_(heart_rate|temp|resp|lactate).*$").columns
    described.tasks[TASK].inputs = inputs
    rows = rows.select(pl.exclude("^x_.*$"), *inputs)
    place = rows["person_id"].rank("dense")
    rows = rows.with_columns(
        *(pl.col(key).rank("dense").cast(pl.Int64) + at for key, at in ID_OFFSETS.items()),
        split=SPLITS.gather(place % len(SPLITS)),
    )
    for index, name in enumerate(NAMES):
        site = replace(whole, folder=folder / name, fingerprint=f"fingerprint-{name}")
        shutil.copytree(whole.folder, site.folder)
        site.save()
        rows.filter(place % len(NAMES) == index).write_parquet(site.features(TASK))
        (site.folder / summary.FILE).write_text(described.model_dump_json())
        digests = {TASK: record.digest(site.features(TASK))}
        passed = checked.model_copy(update={"digests": digests, "fingerprint": site.fingerprint})
        (site.folder / record.FILE).write_text(passed.model_dump_json())


@pytest.fixture(scope="session")
def built_sites(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sites")
    write_source("physionet2019", 1200, 1, folder / "files")
    deal(build_site("physionet2019", folder / "files", folder / "whole", [TASK]), folder)
    return folder


@pytest.fixture
def rig(built_sites, tmp_path):
    with Rig(built_sites, tmp_path) as opened:
        yield opened
