import shutil

import pytest
from typer.testing import CliRunner

from flows.cli import app
from flows.deployment.address import checked_address
from flows.deployment.hub import listening, run_hub
from flows.deployment.keys import read_node_key, read_registered
from flows.deployment.policy import Policy
from icufed.errors import InputError
from tests.deployment.rig import FEDAVG, study


def icufed(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


@pytest.fixture
def keys(tmp_path):
    folder = tmp_path / "keys"
    icufed("keys", "hub", "--host", "127.0.0.1", "--host", "hub.example.org", "--out", folder)
    assert "north.pub" in icufed("keys", "node", "north", "--out", folder)
    return folder


def test_keys_are_private_and_never_overwritten(keys):
    before = {file.name: file.read_bytes() for file in keys.iterdir()}
    assert sorted(before) == ["hub.crt", "hub.pem", "north.key", "north.pub"]
    assert {file.stat().st_mode & 0o77 for file in (keys, *keys.iterdir())} == {0}
    for words in (["hub", "--host", "other"], ["node", "north"]):
        with pytest.raises(InputError, match="no key is overwritten"):
            icufed("keys", *words, "--out", keys)
    assert {file.name: file.read_bytes() for file in keys.iterdir()} == before


def test_wrong_names_and_files_get_a_message(keys):
    shutil.copy(keys / "north.pub", keys / "twin.pub")
    for attempt, message in [
        (lambda: icufed("keys", "node", "../x", "--out", keys), "cannot name a site"),
        (lambda: icufed("keys", "hub", "--host", "hub:9092", "--out", keys), "without a port"),
        (lambda: read_node_key(keys / "north.pub"), "as a node's private key"),
        (lambda: read_registered(keys, ["south"]), "the public key of site 'south'"),
        (lambda: read_registered(keys, ["north", "twin"]), "have the same key"),
        (lambda: Policy(min_patients=9), "cannot be below 10"),
        (lambda: Policy(min_sites=2), "--allow-unmasked"),
    ]:
        with pytest.raises(InputError, match=message):
            attempt()


def test_an_address_is_a_host_and_a_port_and_nothing_else():
    assert checked_address("hub.example.org") == "hub.example.org:9092"
    assert checked_address("[::1]:443") == "[::1]:443"
    for text in ("", ":9092", "https://hub", "hub:99999", "unix:file"):
        with pytest.raises(InputError, match="HOST:PORT"):
            checked_address(text)


def test_a_port_in_use_gets_a_message(keys):
    plan = study({"averaged": FEDAVG}, ["north"])
    with (
        listening(plan, keys, "127.0.0.1:0", print) as (_, address),
        pytest.raises(InputError, match="Cannot listen"),
        listening(plan, keys, address, print),
    ):
        pass


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"training": "pooled", "params": {}}, "pooled training needs every site's rows"),
        ({"clients": "care_unit"}, "each node is one client"),
        ({"stress": {"membership": True}}, "simulates an attack"),
    ],
)
def test_a_hub_refuses_arms_that_need_one_machine(keys, tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        run_hub(
            study({"arm": FEDAVG | change}, ["north"]), tmp_path / "out", keys, "127.0.0.1:0", print
        )
    assert not (tmp_path / "out").exists()
