from dbt_project.loading.load import load_source


def model(dbt, session):
    return load_source(session, dbt.config.meta_get("source"), dbt.config.meta_get("input"))
