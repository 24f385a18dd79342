import shutil
from dataclasses import replace

import pytest

from flows.build import build_site
from tests.checks.marked_source import write_marked_source


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    return write_marked_source(tmp_path_factory.mktemp("marked") / "files")


@pytest.fixture(scope="session")
def honest(files, tmp_path_factory):
    """A synthetic site of the unmodified project. No test may change it."""
    return build_site("mimic_iv", files, tmp_path_factory.mktemp("honest") / "site")


@pytest.fixture
def site(honest, tmp_path):
    """A copy to change."""
    return replace(honest, folder=shutil.copytree(honest.folder, tmp_path / "it's [a] site"))
