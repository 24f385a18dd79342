"""Faults of a hospital's export that must come through dbt's process intact."""

import pytest

from flows.build import build_site
from flows.explain import explain_stay
from flows.export import export_cdm
from flows.site_summary import site_summary
from icufed.database import connect
from icufed.errors import InputError

pytestmark = pytest.mark.slow

HOSTILE = "=1+1 {{ 1 / 0 }}'); drop table raw.stays; -- <script>alert(1)</script>"
FILES = {
    "stays": f"""patient_id|stay_id|admitted_at|discharged_at|care_unit
P1|1|2024-01-30 08:00|2024-02-02 09:00|{HOSTILE}
""",
    "events": f"""stay_id|item|time|value
1|{HOSTILE}|2024-01-30 09:00|10
1|{HOSTILE}|2024-01-30 18:00|5
1|Mode|2024-01-30 09:00|SIMV
""",
    "mapping": f"""item|variable
{HOSTILE}|peep
Mode|invasive_ventilation
""",
}


@pytest.fixture
def build(tmp_path):
    def build_changed(old="", new="", encoding="utf-8"):
        (folder := tmp_path / "export").mkdir()
        for name, text in FILES.items():
            (folder / f"{name}.csv").write_text(text.replace(old, new), encoding=encoding)
        return build_site("csv", folder, tmp_path / "site", ["weaning"])

    return build_changed


def test_a_message_keeps_the_advice_that_outer_layers_add(build):
    with pytest.raises(InputError, match=r"mapping\.csv is not UTF-8.*--set encoding="):
        build("Mode", "Modalité", "windows-1252")


def test_a_stay_of_a_century_is_refused(build, tmp_path):
    with pytest.raises(InputError, match="Stay 1 lasts longer than the limit of 5 years"):
        build("2024-02-02", "2124-02-02")
    assert not (tmp_path / "site").exists()


def test_a_hostile_unit_and_item_stay_text_from_the_files_to_the_export(build, tmp_path):
    site = build()
    with connect(site.warehouse) as warehouse:
        assert warehouse.sql("select care_unit from clinical.icu_stay").fetchall() == [(HOSTILE,)]
    assert "1 more PEEP reductions are left out" in site_summary(site)
    explain_stay(site, "1", tmp_path / "stay.html")
    assert "&lt;script&gt;alert" in (tmp_path / "stay.html").read_text()
    for page in (tmp_path / "stay.html", site.folder / "site_report.html"):
        assert "<script>alert" not in page.read_text()
    export_cdm(site, tmp_path / "cdm", "csv")
    assert f"'{HOSTILE}" in (tmp_path / "cdm" / "care_site.csv").read_text()
