import duckdb
import polars as pl
import pytest

from dbt_project.feature_file import write_features
from icufed.database import connect


def test_the_queries_rows_follow_each_other_even_if_the_first_has_none(tmp_path):
    queries = [
        f"from range({first}, {end})" for first, end in ((0, 0), (0, 60_000), (60_000, 60_005))
    ]
    write_features(connect(), queries, tmp_path / "task.parquet")
    assert pl.read_parquet(tmp_path / "task.parquet")["range"].to_list() == list(range(60_005))


def test_a_failed_query_leaves_neither_a_short_file_nor_the_earlier_one(tmp_path):
    write_features(connect(), ["select 1"], tmp_path / "task.parquet")
    with pytest.raises(duckdb.Error, match="no memory"):
        write_features(
            connect(), ["select 1", "select error('no memory')"], tmp_path / "task.parquet"
        )
    assert list(tmp_path.iterdir()) == []
