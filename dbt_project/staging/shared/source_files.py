from dbt_project.loading.load import load_source


def model(dbt, session):
    source, folder = dbt.config.meta_get("source"), dbt.config.meta_get("input")
    return load_source(session, source, folder, dbt.config.meta_get("reading"))
