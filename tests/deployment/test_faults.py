"""Nodes that stay away, fail or differ, and a hub that stops."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from expectations import record
from flows.deployment import guard
from flows.deployment.federation import Federation
from flows.deployment.link import Away, Link
from icufed.errors import CheckError, InputError
from modeling.federation.averaging import FedAvg
from modeling.saved import load_predictor
from tests.deployment.rig import FEDAVG, TASK, largest_difference, study
from tests.deployment.wire import Wire, leaks

PLAN = study({"averaged": FEDAVG})
WAIT = {"wait_seconds": 300}


@pytest.fixture(autouse=True)
def no_importance(monkeypatch):
    """It takes most of a small study's time."""
    monkeypatch.setattr("flows.deployment.site_scoring.importance", lambda *_: {})
    monkeypatch.setattr("modeling.arm_training.importance", lambda *_: {})


def steps_sent(rig, name):
    return [line["step"] for line in rig.sent(name)]


def rebuilt(site, **changes):
    changed = replace(site, **changes)
    checked = record.Record.read(site).model_copy(update={"fingerprint": changed.fingerprint})
    (site.folder / record.FILE).write_text(checked.model_dump_json())
    changed.save()


def test_a_hub_that_stopped_asks_for_no_round_again_and_reaches_the_same_model(rig, monkeypatch):
    rig.threads("ab", allow_unmasked=True)
    plan, total = study({"averaged": FEDAVG}, "ab"), Federation.total

    def interrupted(federation, request):
        if request.step == "descend" and request.arrays["round"] == 3:
            raise KeyboardInterrupt
        return total(federation, request)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Federation, "total", interrupted)
        rig.hub(plan)
    assert steps_sent(rig, "a").count("descend") == 2
    assert not (rig.out / "report.html").exists()

    rig.hub(plan)
    assert steps_sent(rig, "a").count("descend") == 4
    assert not (rig.out / ".icufed-checkpoint").exists()
    assert largest_difference(rig.predictions("ab"), rig.in_process(plan, "ab")) == 0


@pytest.fixture
def b_stays_away(monkeypatch):
    """Its time runs out once the others have replied. A short wait could catch a slow node too."""
    advance, replied = Link._advance, set()

    def hastened(link, delivery):
        presence = link._fleet.nodes[delivery.message.metadata.dst_node_id]
        if presence.site == "b" and replied == {"a", "c"}:
            presence.seen_at -= WAIT["wait_seconds"]
        if has_replied := advance(link, delivery):
            replied.add(presence.site)
        return has_replied

    monkeypatch.setattr(Link, "_advance", hastened)


def test_a_node_that_stays_away_ends_the_run_by_name(rig, b_stays_away):
    rig.threads("ac")
    with pytest.raises(Away, match="Site 'b' has not connected in 300 s"):
        rig.hub(study({"averaged": FEDAVG}, federation=WAIT))


def test_a_study_that_allows_fewer_sites_is_that_of_the_sites_which_stayed(rig, b_stays_away):
    rig.threads("ac", allow_unmasked=True)
    plan = study({"averaged": FEDAVG}, federation=WAIT | {"min_sites": 2})
    outcome = rig.hub(plan)
    assert "Missing sites. b stayed away" in str(outcome)
    assert set(pl.read_parquet(rig.out / "metrics.parquet")["site"]) == {"a", "c"}
    rig.in_process(plan, "ac")
    x = pl.read_parquet(rig.sites["a"].features(TASK)).select("^x_.*$").head(50).to_numpy()
    deployed, alone = (load_predictor(at / "models" / "averaged") for at in (rig.out, rig.folder))
    assert deployed.score(x.astype("f4")).tolist() == alone.score(x.astype("f4")).tolist()


@pytest.mark.parametrize(
    ("part", "change", "asked", "message"),
    [
        ("settings", {"first_window_hour": 3}, {}, "first_window_hour is .* 3 at b"),
        ("versions", {"icufed": "0.0.1"}, {}, "same_icufed_version"),
        ("settings", {}, {"features": "extended"}, "'a' was built with features=paper"),
    ],
)
def test_sites_that_differ_are_refused_before_training(rig, part, change, asked, message):
    rebuilt(rig.sites["b"], **{part: getattr(rig.sites["b"], part) | change})
    rig.threads()
    with pytest.raises(CheckError, match=message):
        rig.hub(study({"averaged": FEDAVG}, **asked))
    assert steps_sent(rig, "a") == ["describe"]


def test_a_node_of_another_release_is_refused(rig, monkeypatch):
    monkeypatch.setattr(guard, "__version__", "0.0.1")
    rig.threads("a")
    with pytest.raises(InputError, match=r"Site 'a' .*another version of icufed"):
        rig.hub(study({"averaged": FEDAVG}, "a"))


def test_features_that_changed_since_their_checks_are_not_served(rig):
    file = rig.sites["a"].features(TASK)
    pl.read_parquet(file).head(-1).write_parquet(file)
    rig.threads("a")
    with pytest.raises(InputError, match=r"Site 'a' .*not_checked"):
        rig.hub(study({"averaged": FEDAVG}, "a"))


def test_a_site_that_is_built_again_during_a_study_ends_it(rig):
    def rebuild(line):
        if line.startswith("Training"):
            rebuilt(rig.sites["c"], fingerprint="new")

    rig.threads()
    with pytest.raises(InputError, match=r"Site 'c' .*site_changed"):
        rig.hub(PLAN, rebuild)


def test_a_failing_node_sends_a_code_and_keeps_the_text_that_quotes_its_rows(rig, monkeypatch):
    def fail(method, model, node, arrays):
        rows = node.data.train
        raise ValueError(f"Cannot use {rows.person_id[0]}: {rows.x[:50].tolist()}")

    monkeypatch.setattr(FedAvg, "_moments", fail)
    wire = Wire(monkeypatch)
    rig.threads()
    with pytest.raises(InputError, match=r"Arm 'averaged': Site '.' .*\(failed\)") as raised:
        rig.hub(PLAN)

    sites = rig.sites.values()
    assert leaks("\n".join(rig.nodes_said).encode(), sites) == {"id", "row"}
    assert leaks(wire.everything + str(raised.value).encode(), sites) == set()
    assert b"Cannot use" not in wire.everything
    assert "PushMessages" in wire.methods


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda sums: sums * np.nan, "not_finite"),
        (lambda sums: sums * 1e30, "too_large"),
        (lambda sums: sums[:, 1:], "misshapen"),
    ],
)
def test_a_spoilt_sum_is_refused_and_never_unmasked(rig, monkeypatch, spoil, code):
    moments = FedAvg._moments
    at_b = pl.read_parquet(rig.sites["b"].features(TASK))["person_id"]

    def spoilt(method, model, node, arrays):
        sums = moments(method, model, node, arrays)["moments"]
        return {"moments": spoil(sums) if node.data.train.person_id[0] in at_b else sums}

    monkeypatch.setattr(FedAvg, "_moments", spoilt)
    rig.threads()
    with pytest.raises(InputError, match=rf"Site 'b' .*\({code}\)"):
        rig.hub(PLAN)
    assert "masked: unmask" not in [
        one["kind"] for one in rig.sent("a") if one["step"] == "moments"
    ]


def test_a_failed_run_leaves_the_earlier_results(rig):
    rig.out.mkdir()
    (rig.out / "report.html").write_text("earlier")
    manifest = {"format_version": 1, "command": "hub", "results": ["report.html"]}
    (rig.out / "run.json").write_text(json.dumps(manifest))
    rig.threads("ab")
    with pytest.raises(InputError, match="unmasked"):
        rig.hub(study({"averaged": FEDAVG}, "ab"))
    assert (rig.out / "report.html").read_text() == "earlier"


def test_sites_too_small_to_tell_anything_still_get_a_report_with_no_figure_of_theirs(rig):
    for name in "ab":
        site = rig.sites[name]
        rows = pl.read_parquet(site.features(TASK))
        is_kept = (pl.col("split") == "train") | (pl.col("person_id").rank("dense") <= 20)
        rows.filter(is_kept).write_parquet(site.features(TASK))
        checked = record.Record.read(site)
        checked.digests[TASK] = record.digest(site.features(TASK))
        (site.folder / record.FILE).write_text(checked.model_dump_json())
    rig.threads("ab", allow_unmasked=True)
    rig.hub(study({"averaged": FEDAVG}, "ab"))
    metrics = pl.read_parquet(rig.out / "metrics.parquet")
    assert metrics.height and metrics.filter(pl.col("value") != 0).is_empty()
    assert "withheld" in (rig.out / "report.html").read_text()
