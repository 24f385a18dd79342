"""Writing a folder: the same bytes each time, and nobody else's files harmed."""

import subprocess
import sys

import pytest

from icufed.errors import InputError
from icufed.site import SYNTHETIC_MARKER
from synthetic.generate import SOURCES, write_source


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("source", SOURCES)
def test_a_seed_always_gives_the_same_bytes(source, tmp_path):
    for name in ("first", "second"):
        write_source(source, 12, 5, tmp_path / name)
    written = contents(tmp_path / "first")
    assert SYNTHETIC_MARKER in written
    assert written == contents(tmp_path / "second")
    gzip_times = {data[4:8] for name, data in written.items() if name.endswith(".gz")}
    assert gzip_times <= {bytes(4)}


@pytest.mark.parametrize("source", SOURCES)
def test_one_stay_is_enough_for_every_file(source, tmp_path):
    write_source(source, 1, 0, tmp_path / "out")
    assert all(contents(tmp_path / "out").values())


def test_a_rerun_removes_its_own_stale_files_and_keeps_the_users(tmp_path):
    out = tmp_path / "out"
    write_source("mimic_iv", 2, 1, out)
    (out / "notes.txt").write_text("mine")
    write_source("physionet2019", 3, 1, out)
    write_source("physionet2019", 2, 1, out)
    assert set(contents(out)) == {"p000001.psv", "p000002.psv", "notes.txt", SYNTHETIC_MARKER}


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "p000001.psv").write_text("real")
    with pytest.raises(InputError, match="already holds other files"):
        write_source("physionet2019", 2, 1, out)
    assert contents(out) == {"p000001.psv": b"real"}


@pytest.mark.parametrize(
    ("source", "stays", "seed", "message"),
    [
        ("mimic", 5, 1, "Did you mean 'mimic_iv'"),
        ("eicu", 0, 1, "number of stays must be 1 or more"),
        ("eicu", 5, -1, "seed must be 0 or more"),
    ],
)
def test_bad_arguments_are_named(source, stays, seed, message, tmp_path):
    with pytest.raises(InputError, match=message):
        write_source(source, stays, seed, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_our_own_mappings_are_never_used(tmp_path):
    """Polars opens files unseen by Python, so the package's text is searched as well."""
    script = """
import pathlib, sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append(str(args[0])))
from synthetic import generate
for source in generate.SOURCES:
    generate.write_source(source, 1, 1, pathlib.Path(sys.argv[1]) / source)
code = [path.read_text() for path in pathlib.Path(generate.__file__).parent.rglob("*.py")]
print(*opened, *sys.modules, *code)
"""
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path], capture_output=True, text=True, check=True
    )
    assert "def write_source" in run.stdout
    assert "omop_mappings" not in run.stdout
    assert "dbt_project" not in run.stdout
