import json

import pytest

from flows.results_folder import results_folder
from icufed.errors import InputError


def publish(folder, text, names=("models/arm", "report.html"), command="run"):
    with results_folder(folder, command, names) as results:
        for name in names:
            (results.draft / name).parent.mkdir(exist_ok=True)
            (results.draft / name).write_text(text)
        results.retire_earlier_run()
        results.publish({})


def is_finished(folder):
    return json.loads((folder / "run.json").read_text())["is_finished"]


def test_a_new_run_replaces_our_results_and_nothing_else(tmp_path):
    (tmp_path / "models").mkdir()
    mine = [tmp_path / "notes.txt", tmp_path / "models" / "mine"]
    for path in mine:
        path.write_text("mine")
    publish(tmp_path, "first")
    publish(tmp_path, "second", ["report.html"])
    assert (tmp_path / "report.html").read_text() == "second"
    assert not (tmp_path / "models" / "arm").exists()
    assert [path.read_text() for path in mine] == ["mine", "mine"]


@pytest.mark.parametrize("name", ["report.html", "run.json"])
def test_a_file_that_we_did_not_write_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        publish(tmp_path, "ours")
    assert (tmp_path / name).read_text() == "mine"


def test_evaluate_does_not_replace_a_run(tmp_path):
    publish(tmp_path, "run")
    with pytest.raises(InputError, match="choose another --out"):
        publish(tmp_path, "evaluation", command="evaluate")


def test_an_early_failure_leaves_the_earlier_result_whole(tmp_path):
    publish(tmp_path, "first")
    with (
        pytest.raises(KeyboardInterrupt),
        results_folder(tmp_path, "run", ["report.html"]) as results,
    ):
        (results.draft / "report.html").write_text("half")
        raise KeyboardInterrupt
    assert (tmp_path / "report.html").read_text() == "first"
    assert is_finished(tmp_path)
    assert not results.draft.exists()


def test_a_late_failure_leaves_no_report_and_the_next_run_works(tmp_path):
    publish(tmp_path, "first")
    with results_folder(tmp_path, "run", ["report.html"]) as results:
        results.retire_earlier_run()
    assert not (tmp_path / "report.html").exists()
    assert not is_finished(tmp_path)
    publish(tmp_path, "second")
    assert is_finished(tmp_path)


def test_two_commands_cannot_write_one_folder(tmp_path):
    with results_folder(tmp_path, "run", []), pytest.raises(InputError, match="Another icufed"):
        publish(tmp_path, "second")
