import shutil
import subprocess

import pytest

from synthetic.generate import write_source
from tests.study.processes import BIN, STUDY


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    write_source("physionet2019", 150, 1, folder / "files")
    (folder / "study.yml").write_text(STUDY)
    command = [BIN / "icufed", "run", "study.yml", "--out", "out"]
    subprocess.run(command, cwd=folder, check=True)
    (folder / "out" / "notes.txt").write_text("mine")
    return folder


@pytest.fixture
def finished(first_run, tmp_path):
    """A folder with study.yml, its `files`, and in `out` its results and a note of the user's."""
    return shutil.copytree(first_run, tmp_path / "study")


@pytest.fixture
def contents():
    def visible_files(folder):
        paths = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
        return {
            path.as_posix(): (folder / path).read_bytes()
            for path in paths
            if not path.name.endswith(".lock")
        }

    return visible_files
