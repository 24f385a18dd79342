"""dbt's lineage documentation for one site, as a single page that opens offline."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dbt_project.runner import run_dbt
from icufed.database import connect
from icufed.site import Site


def write_lineage_docs(site: Site) -> Path:
    connect(site.warehouse).close()  # a plain message if another program is writing to it
    with TemporaryDirectory() as scratch:
        target = Path(scratch)
        run_dbt(site, ["docs", "generate", "--no-compile"], target=target)
        page = (target / "index.html").read_text(encoding="utf-8")
        catalog = json.loads((target / "catalog.json").read_bytes())
    manifest = json.loads((site.dbt_artifacts / "manifest.json").read_bytes())
    describe_generated_columns(manifest, catalog)
    # Chromium would try to load the unfilled templates of the page's icons as files.
    page = page.replace('<use xlink:href="{{', '<use xlink:href="" ng-attr-xlink:href="{{')
    page = page.replace("${require('./assets/favicons/favicon.ico')}", "data:,")
    data = {"MANIFEST": manifest, "CATALOG": catalog}
    page = re.sub(
        r'"(MANIFEST|CATALOG)\.JSON INLINE DATA"',
        lambda slot: json.dumps(data[slot[1]]).replace("<", r"\u003c"),
        page,
    )
    file = site.dbt_artifacts / "index.html"
    file.write_text(page, encoding="utf-8")
    return file


def describe_generated_columns(manifest: dict[str, Any], catalog: dict[str, Any]) -> None:
    """YAML cannot loop, so a model describes its 936 similar columns with a few patterns."""
    for key, built in catalog["nodes"].items():
        model = manifest["nodes"].get(key, {})
        for pattern, template in model.get("meta", {}).pop("generated_columns", {}).items():
            for column in built["columns"]:
                if column not in model["columns"] and (found := re.fullmatch(pattern, column)):
                    model["columns"][column] = {
                        "name": column,
                        "description": found.expand(template),
                    }
