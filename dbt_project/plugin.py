"""A dbt-duckdb plugin that manages the site folder, so that `dbt build` needs no other step."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.adapters.duckdb.utils import TargetConfig
from dbt.flags import get_flags
from duckdb import DuckDBPyConnection

from dbt_project.feature_file import write_features
from icufed.site import MANIFEST, SYNTHETIC_MARKER, WAREHOUSE, lie_in_synthetic_data

_COMMANDS_THAT_WRITE = ("build", "retry", "run", "seed")


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        site = Path(plugin_config["site"])
        site.mkdir(mode=0o700, parents=True, exist_ok=True)
        (site / "features").mkdir(exist_ok=True)
        self.threads, self.shard_folders = plugin_config["threads"], plugin_config["shard_folders"]
        if get_flags().WHICH in _COMMANDS_THAT_WRITE:
            site.chmod(0o700)
            # It would describe an earlier build. The next icufed command describes this one.
            (site / MANIFEST).unlink(missing_ok=True)
        if folder := plugin_config["input"]:
            (site / SYNTHETIC_MARKER).unlink(missing_ok=True)
            if lie_in_synthetic_data([Path(folder)]):
                (site / SYNTHETIC_MARKER).write_text("These patients are simulated.\n", "utf-8")

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        self.warehouse = conn
        if self.threads:
            conn.execute(f"set threads = {int(self.threads)}")
        for number, folder in enumerate(self.shard_folders, start=1):
            conn.execute(f"attach '{folder}/{WAREHOUSE}' as shard_{number} (read_only)")

    def store(self, target_config: TargetConfig) -> None:
        with self.warehouse.cursor() as cursor:
            cursor.execute("set TimeZone = 'UTC'; set enable_progress_bar = false")
            file = Path(target_config.location.path)
            write_features(cursor, target_config.config["queries"], file)
