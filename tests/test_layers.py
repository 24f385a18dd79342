"""Imports run one way, as docs/architecture.md lists them."""

import ast
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
MAY_IMPORT = {
    "icufed": set(),
    "omop_mappings": {"icufed"},
    "synthetic": {"icufed"},
    "modeling": {"icufed"},
    "dbt_project": {"icufed", "omop_mappings"},
    "expectations": {"icufed", "omop_mappings", "dbt_project"},
}
ONLY_IN = {"prefect": "flows", "dbt": "dbt_project", "great_expectations": "expectations"}


def imports(package):
    for file in (CHECKOUT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text())):
            if isinstance(node, ast.Import):
                yield from ((file, name.name.partition(".")[0]) for name in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield file, node.module.partition(".")[0]


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(package):
    others = {*MAY_IMPORT, "flows"} - MAY_IMPORT[package] - {package}
    barred = others | {library for library, owner in ONLY_IN.items() if owner != package}
    assert [(file, name) for file, name in imports(package) if name in barred] == []
