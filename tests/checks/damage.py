import pyarrow.parquet

from icufed.database import connect


def rewrite(file, query):
    """Replace a Parquet file by a query of it, in which it is `features`."""
    with connect() as database, file.open("rb") as content:
        database.register("features", pyarrow.parquet.read_table(content))
        rows = database.sql(query).to_arrow_table()
    pyarrow.parquet.write_table(rows, file)
