"""`dbt build` by itself, as the README shows it, with every unit test; then its lineage docs."""

import json
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from dbt_project.settings import PROJECT
from flows.build import open_site
from flows.lineage_docs import describe_generated_columns, write_lineage_docs
from synthetic.generate import SOURCES, write_source

DBT = Path(sys.executable).with_name("dbt")


def dbt_build(folder, source, **settings):
    write_source(source, 40, 1, folder / "files")
    (folder / "site").mkdir(mode=0o755)
    variables = json.dumps({"source": source, "input": "files", "site": "site", **settings})
    project = ["--project-dir", PROJECT, "--profiles-dir", PROJECT]
    scratch = ["--target-path", folder / "target", "--log-path", folder / "logs"]
    command = [DBT, "build", *project, *scratch, "--vars", variables]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return folder


def undescribed(folder):
    manifest = json.loads((folder / "target" / "manifest.json").read_text())
    declared = manifest["nodes"] | manifest["sources"]
    keys = {(node["schema"], node["name"]): key for key, node in declared.items()}
    with duckdb.connect(folder / "site" / "warehouse.duckdb", read_only=True) as warehouse:
        tables = warehouse.sql("""
            select schema_name, table_name, list(column_name)
            from duckdb_columns() where not internal group by all
        """).fetchall()
    built = {keys[schema, table]: {"columns": columns} for schema, table, columns in tables}
    describe_generated_columns(manifest, {"nodes": built})
    return [key for key in built if not declared[key]["description"]] + [
        f"{key}.{column}"
        for key, table in built.items()
        for column in table["columns"]
        if not declared[key]["columns"].get(column, {}).get("description")
    ]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    options = {"features": "extended", "missingness_indicators": True}
    return dbt_build(tmp_path_factory.mktemp("alone"), "mimic_iv", **options)


def test_it_writes_every_task(built):
    written = sorted(file.stem for file in (built / "site" / "features").iterdir())
    assert written == ["sepsis_sofa", "sepsis_vitals", "weaning"]


def test_only_its_owner_can_enter_a_folder_that_was_open_before(built):
    assert (built / "site").stat().st_mode & 0o777 == 0o700


def test_every_model_and_column_is_described(built):
    assert undescribed(built) == []


def test_its_lineage_docs_open_offline(built, open_offline):
    page = open_offline(write_lineage_docs(open_site(built / "site")))
    page.get_by_text("An icufed site").wait_for()
    page.goto(page.url.partition("#")[0] + "#!/model/model.icufed.sepsis_vitals")
    page.get_by_text("x_heart_rate_lag0").first.wait_for()
    assert "The last heart_rate that became known" in page.content()


@pytest.mark.slow
@pytest.mark.parametrize("source", [source for source in SOURCES if source != "mimic_iv"])
def test_every_other_source_builds_and_is_described(source, tmp_path):
    assert undescribed(dbt_build(tmp_path, source)) == []
