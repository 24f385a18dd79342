"""Write a simulated cohort as a source's own files."""

import shutil
from pathlib import Path
from typing import Literal

from icufed.errors import InputError, unknown_name
from icufed.publishing import exclusive, replacing
from icufed.site import SYNTHETIC_MARKER
from synthetic.layouts import aumc, csv_export, eicu, hirid, mimic_iv, omop, physionet2019
from synthetic.layouts.files import Files
from synthetic.layouts.scribe import Scribe
from synthetic.simulation.cohort import simulate

_LAYOUTS = {
    "physionet2019": physionet2019.LAYOUT,
    "mimic_iv": mimic_iv.LAYOUT,
    "eicu": eicu.LAYOUT,
    "hirid": hirid.LAYOUT,
    "aumc": aumc.LAYOUT,
    "csv": csv_export.LAYOUT,
    "omop": omop.LAYOUT,
}
SOURCES = tuple(_LAYOUTS)
_LIST_HEADING = "\nThe next `icufed synth` into this folder replaces or removes:\n"


def write_source(
    source: str,
    stays: int,
    seed: int,
    out: Path,
    *,
    is_clean: bool = False,
    monitor_minutes: int = 15,
    hirid_format: Literal["parquet", "csv"] = "parquet",
) -> None:
    """Write the first `stays` stays of the cohort that `seed` stands for into the folder `out`.

    `is_clean` writes the cohort's own events and nothing else, so that all layouts agree.
    `monitor_minutes` is the time between monitor rows in eICU, HiRID and AmsterdamUMCdb.
    """
    if source not in _LAYOUTS:
        raise unknown_name("source", source, SOURCES)
    for name, value, least in (
        ("number of stays", stays, 1),
        ("seed", seed, 0),
        ("time between monitor rows", monitor_minutes, 1),
    ):
        if value < least:
            raise InputError(f"The {name} must be {least} or more, not {value}.")
    layout = _LAYOUTS[source]
    scribe = Scribe(source, seed, is_clean=is_clean, monitor_minutes=monitor_minutes)
    with exclusive(out), replacing(out, SYNTHETIC_MARKER) as draft:
        with Files(draft, source, layout.encoding, part_format=hirid_format) as files:
            for cohort in simulate(stays, seed, is_clean=is_clean):
                layout.write(cohort, scribe, files)
        written = sorted(entry.name for entry in draft.iterdir())
        (draft / SYNTHETIC_MARKER).write_text(
            "These patients are simulated. None is real, and no result on them is clinical.\n"
            f"Layout {source}, {stays} stays, seed {seed}{', clean' if is_clean else ''}.\n"
            + _LIST_HEADING
            + "".join(f"{name}\n" for name in written),
            encoding="utf-8",
        )
        _remove_stale(out, written)


def source_stay_id(source: str, stay: int) -> str:
    """The id under which a layout holds the cohort's stay number `stay`, counted from 0."""
    return _LAYOUTS[source].stay_id(stay)


def _remove_stale(out: Path, written: list[str]) -> None:
    """Remove what only the previous run wrote, which publishing would keep as the user's own."""
    marker = out / SYNTHETIC_MARKER
    if not marker.exists():
        return
    listed = marker.read_text(encoding="utf-8").partition(_LIST_HEADING)[2].splitlines()
    stale = set(listed) - set(written)
    for entry in list(out.iterdir()):
        if entry.name in stale and entry.is_dir():
            shutil.rmtree(entry)
        elif entry.name in stale:
            entry.unlink()
