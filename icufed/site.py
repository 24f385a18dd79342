"""The layout of a site folder, and the manifest that says how it was built."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from icufed.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "site.json"
WAREHOUSE = "warehouse.duckdb"
# A source folder that holds this file was simulated, and every output made from it says so.
SYNTHETIC_MARKER = "SYNTHETIC.txt"
# A site's name in a study also names its folder and its key files.
NAME_PATTERN = r"\w[\w .+-]{0,79}(?<![ .])"

# These say how a site's files were saved, so sites that differ in them can still be compared.
READING_SETTINGS = frozenset({"date_order", "decimal_mark", "encoding", "time_zone"})

Setting = str | int | float | bool


def lie_in_synthetic_data(folders: Iterable[Path]) -> bool:
    above = {one for folder in map(Path.resolve, folders) for one in (folder, *folder.parents)}
    return any((folder / SYNTHETIC_MARKER).exists() for folder in above)


@dataclass(frozen=True)
class Site:
    folder: Path
    source: str
    tasks: list[str]
    settings: dict[str, Setting]
    """Every build setting, defaults included."""
    is_synthetic: bool
    fingerprint: str
    """Changes when the source files, the settings or the project's logic do. Empty for a site that
    dbt built alone."""
    versions: dict[str, str]
    omop_fingerprint: str = ""
    """The same for the OMOP tables, which few settings bear on."""

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(
                f"{folder} is not a site: it has no readable {MANIFEST}. Make one with "
                "`icufed build`."
            ) from error
        if manifest.pop("format_version") > FORMAT_VERSION:
            raise InputError(f"{folder} was built by a later icufed. Upgrade to open it.")
        return cls(folder=folder, **manifest)

    def save(self) -> None:
        manifest = {"format_version": FORMAT_VERSION, **asdict(self)}
        del manifest["folder"]
        (self.folder / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")

    @property
    def warehouse(self) -> Path:
        return self.folder / WAREHOUSE

    @property
    def dbt_artifacts(self) -> Path:
        """dbt's manifest.json for this build, with the compiled SQL."""
        return self.folder / "dbt"

    @property
    def predictions(self) -> Path:
        return self.folder / "predictions.parquet"

    def features(self, task: str) -> Path:
        if task not in self.tasks:
            raise InputError(
                f"{self.folder} has no '{task}' features, only {', '.join(self.tasks)}. "
                f"Build it with `--task {task}`."
            )
        return self.folder / "features" / f"{task}.parquet"
