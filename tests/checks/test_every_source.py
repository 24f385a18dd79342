"""The unmodified project passes every check, the rebuild proof included."""

import pytest

from expectations.gate import check_site, require_passed
from flows.build import build_site
from synthetic.generate import SOURCES, write_source

pytestmark = pytest.mark.slow


def assert_passes(site):
    results = check_site(site, deep=True).results
    proofs = [result for result in results if result.check.category in ("lineage", "rebuild")]
    assert [result.status for result in proofs] == ["passed"] * (1 + 4 * len(site.tasks))
    for task in site.tasks:
        require_passed(site, task)


@pytest.mark.parametrize("source", SOURCES)
def test_a_synthetic_layout(source, tmp_path, monkeypatch):
    monkeypatch.setattr("expectations.rebuild.ROWS_PER_SITUATION", 10)
    write_source(source, 30, 1, tmp_path / "files")
    is_extended = source in ("physionet2019", "hirid")
    settings = {"features": "extended", "missingness_indicators": True} if is_extended else {}
    assert_passes(build_site(source, tmp_path / "files", tmp_path / "site", [], settings))


@pytest.mark.parametrize(
    ("source", "folder", "features"),
    [("mimic_iv", "mimic-iv-demo-2.2", "extended"), ("eicu", "eicu-crd-demo-2.0.1", "paper")],
)
def test_a_real_demo(source, folder, features, real_data, tmp_path):
    settings = {"features": features}
    assert_passes(build_site(source, real_data / folder, tmp_path / "site", [], settings))


def test_physionet_2019(challenge_2019, tmp_path):
    assert_passes(build_site("physionet2019", challenge_2019 / "training_setB", tmp_path / "site"))
