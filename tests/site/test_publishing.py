import pytest

from icufed.errors import InputError
from icufed.publishing import exclusive, replacing


def publish(folder, text):
    with exclusive(folder), replacing(folder, "result") as draft:
        (draft / "result").write_text(text)


def test_a_new_result_replaces_the_old_and_keeps_the_users_files(tmp_path):
    publish(tmp_path / "out", "old")
    (tmp_path / "out" / "notes.txt").write_text("mine")
    publish(tmp_path / "out", "new")
    contents = {file.name: file.read_text() for file in (tmp_path / "out").iterdir()}
    assert contents == {"result": "new", "notes.txt": "mine"}


def test_a_folder_of_other_files_is_refused(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match="already holds other files"):
        publish(tmp_path, "new")
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


def test_a_second_writer_is_refused(tmp_path):
    with exclusive(tmp_path / "out"), pytest.raises(InputError, match="Another icufed command"):
        publish(tmp_path / "out", "new")


def test_a_swap_that_a_kill_cut_short_is_undone(tmp_path):
    publish(tmp_path / "out", "old")
    (tmp_path / "out").rename(tmp_path / ".out.previous")
    with exclusive(tmp_path / "out"):
        assert (tmp_path / "out" / "result").read_text() == "old"
