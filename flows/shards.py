"""Build a site as shards of its persons: read the files once, build each shard, and merge them."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from dbt_project.runner import BUILD, run_dbt
from flows.fingerprint import logic_fingerprint
from flows.terminal import Progress
from icufed.errors import InputError
from icufed.site import Site

# Persons part at `event_values`. A shard needs no counts of its own.
_READ = ("build", "--resource-type", "model", "seed", "--exclude", "event_values+")
_SHARD = ("run", "--select", "event_values+", "--exclude", "path:quality")
_MERGE = (*BUILD, "--exclude", "source_files")


class Shard(BaseModel):
    site: Site
    """The draft, whose warehouse holds what was read."""
    folder: Path
    index: int
    count: int
    logic: str

    @property
    def name(self) -> str:
        return f"shard {self.index + 1} of {self.count}"

    def run(self, progress: Progress) -> None:
        if self.logic != logic_fingerprint():
            raise InputError("A worker has another version of icufed. Install the same on all.")
        own = replace(self.site, folder=self.folder)
        shutil.copyfile(self.site.warehouse, own.warehouse)
        variables = {"shard": {"index": self.index, "count": self.count}}
        run_dbt(own, _SHARD, variables=variables, progress=progress)


RunShards = Callable[[Sequence[Shard], Progress], None]


def one_by_one(shards: Sequence[Shard], progress: Progress) -> None:
    for shard in shards:
        progress(shard.name)
        shard.run(progress)


def build_in_shards(
    draft: Site, input: Path, count: int, run_shards: RunShards, progress: Progress
) -> None:
    run_dbt(draft, _READ, input_folder=input, progress=progress)
    # A new name each time, so that a worker left over from a killed build finds nothing to write.
    with TemporaryDirectory(prefix="shards_", dir=draft.folder) as scratch:
        logic = logic_fingerprint()
        shards = [
            Shard(site=draft, folder=Path(scratch, str(i)), index=i, count=count, logic=logic)
            for i in range(count)
        ]
        for shard in shards:
            shard.folder.mkdir()
        run_shards(shards, progress)
        progress("merging the shards")
        folders = [shard.folder.relative_to(draft.folder).as_posix() for shard in shards]
        run_dbt(draft, _MERGE, variables={"shard_folders": folders}, progress=progress)
