"""DuckDB's SQL as sqlglot trees."""

from functools import lru_cache

from sqlglot import exp
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.errors import SqlglotError
from sqlglot.parsers.duckdb import DuckDBParser

from expectations.project import Model, Project


class UnverifiableError(Exception):
    """The SQL holds something whose effect the proof does not know."""


# To us `map` is a column, the mean arterial pressure, and neither a type nor a constructor.
class _Tokenizer(DuckDB.Tokenizer):
    KEYWORDS = {word: token for word, token in DuckDB.Tokenizer.KEYWORDS.items() if word != "MAP"}  # noqa: RUF012


class _Parser(DuckDBParser):
    NO_PAREN_FUNCTION_PARSERS = {  # noqa: RUF012
        name: parse
        for name, parse in DuckDBParser.NO_PAREN_FUNCTION_PARSERS.items()
        if name != "MAP"
    }


def query_of(model: Model) -> exp.Query:
    if model.sql is None:
        raise UnverifiableError("is not a compiled SQL model")
    return _parsed(model.sql)


@lru_cache(maxsize=256)
def _parsed(sql: str) -> exp.Query:
    dialect = DuckDB()
    try:
        statements = _Parser(dialect=dialect).parse(_Tokenizer(dialect).tokenize(sql), sql)
    except SqlglotError as error:
        raise UnverifiableError("has SQL that sqlglot cannot parse") from error
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise UnverifiableError("is not one query")
    return statements[0]


def model_of(table: exp.Table, project: Project) -> Model:
    model = project.models.get((table.db.lower(), table.name.lower()))
    if model is None:
        raise UnverifiableError(f"reads {excerpt(table)}, which is no model of the project")
    return model


def parents_of(model: Model, project: Project) -> list[Model]:
    """What the SQL reads, whether or not through `ref`."""
    tables = query_of(model).find_all(exp.Table)
    return [model_of(table, project) for table in tables if table.db]


def excerpt(node: exp.Expr, length: int = 70) -> str:
    text = node.sql("duckdb", comments=False)
    return text if len(text) <= length else text[:length] + "..."
