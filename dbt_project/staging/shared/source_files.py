from typing import Any

from dbt_project.loading.load import load_source


def model(dbt: Any, session: Any) -> Any:
    source, folder = dbt.config.meta_get("source"), dbt.config.meta_get("input")
    return load_source(session, source, folder, dbt.config.meta_get("reading"))
