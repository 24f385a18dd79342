"""A dbt-duckdb plugin that prepares the site folder, so that `dbt build` needs no other step."""

from pathlib import Path
from typing import Any

from dbt.adapters.duckdb.plugins import BasePlugin
from duckdb import DuckDBPyConnection


class Plugin(BasePlugin):  # type: ignore[misc]
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        site = Path(plugin_config["site"])
        site.mkdir(mode=0o700, parents=True, exist_ok=True)
        (site / "features").mkdir(exist_ok=True)
        self.threads = plugin_config["threads"]

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        if self.threads:
            conn.execute(f"set threads = {int(self.threads)}")
