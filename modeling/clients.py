"""Who trains: a site, a part of a site that plays a hospital of its own, or all sites as one."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import polars as pl

from icufed.site import Site
from modeling.arms import Partition, Settings
from modeling.selection import Mask

MISSING = "(missing)"


class Part(Settings):
    """The stays of a site that have one value in one column, or all of its stays."""

    column: str | None = None
    value: str | None = None

    def holds(self, windows: pl.DataFrame) -> Mask:
        if self.column is None:
            return np.ones(windows.height, dtype=bool)
        return windows[self.column].cast(pl.String).eq_missing(self.value).to_numpy()


class Client(Settings):
    name: str
    folders: tuple[Path, ...]
    """The site folders that it may read: one, except when rows are pooled."""
    part: Part = Part()


def pooled_client(sites: Mapping[str, Site]) -> Client:
    return Client(name="pooled", folders=tuple(sites[name].folder for name in sorted(sites)))


def clients_of(sites: Mapping[str, Site], task: str, partition: Partition) -> list[Client]:
    """Clients that each lie within one site, and together hold every row."""
    clients = []
    for name, site in sorted(sites.items()):
        if partition in ("site", "single"):
            clients.append(Client(name=name, folders=(site.folder,)))
            continue
        column = pl.scan_parquet(site.features(task), glob=False).select(partition).collect()
        for value in column[partition].cast(pl.String).unique().sort(nulls_last=True):
            label = f"{name}/{MISSING if value is None else value}"
            part = Part(column=partition, value=value)
            clients.append(Client(name=label, folders=(site.folder,), part=part))
    return clients
