"""One study on three node processes, one of which is killed in the middle of a masked sum."""

import json
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from flows.deployment.fleet import Fleet
from flows.deployment.link import Link
from modeling.evaluation.aggregates import SiteAggregates
from modeling.evaluation.metrics import COUNTS
from modeling.evaluation.pooled_auroc import NegativeScores
from modeling.evaluation.thresholds import ValidationScores
from modeling.federation.masking import stage_of
from modeling.federation.messages import arrays_of, settings_of
from modeling.federation.packing import unpack
from modeling.prediction import predict
from tests.deployment.rig import BOOSTING, FEDAVG, NAMES, TASK, Rig, largest_difference, study
from tests.deployment.wire import Wire, leaks

LOCAL = {"model": "xgboost", "training": "local", "params": {"rounds": 3}}
PLAN = study({"boosted": BOOSTING, "averaged": FEDAVG, "local": LOCAL})


def listening_ports(pid):
    links = []
    for entry in Path(f"/proc/{pid}/fd").iterdir():
        # A node that has lost its hub keeps opening and closing connections.
        with suppress(FileNotFoundError):
            links.append(str(entry.readlink()))
    tables = [Path(f"/proc/{pid}/net/{name}") for name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables if table.exists() for line in table.open()]
    return [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in links]


@pytest.fixture(scope="module")
def run(built_sites, tmp_path_factory):
    with (
        Rig(built_sites, tmp_path_factory.mktemp("run")) as rig,
        pytest.MonkeyPatch.context() as mp,
    ):
        nodes = {name: rig.process(rig.node_command(name)) for name in NAMES}
        wire, sums, killed = Wire(mp), [], []
        exchange, pull = Link.send_and_receive, Fleet.PullMessages

        def counting(link, messages):
            messages = list(messages)
            if stage_of(messages[0]) == "collect_masked_vectors":
                sums.append(settings_of(messages[0])["step"])
            return exchange(link, messages)

        def killing(fleet, request, context):
            response = pull(fleet, request, context)
            is_b = fleet.nodes[request.node.node_id].site == "b"
            if is_b and response.messages_list and sums.count("descend") == 2 and not killed:
                killed.append(nodes["b"])
                nodes["b"].kill()
                nodes["b"].wait()
                nodes["b"] = rig.process(rig.node_command("b"))
            return response

        mp.setattr(Link, "send_and_receive", counting)
        mp.setattr(Fleet, "PullMessages", killing)
        rig.hub(PLAN)
        ports = [port for node in nodes.values() for port in listening_ports(node.pid)]
    found = leaks(wire.all_but_masked_vectors, rig.sites.values())
    return SimpleNamespace(
        rig=rig, wire=wire, killed=killed, ports=ports, scores=rig.predictions(), leaks=found
    )


def sent_record(run, site, step, kind):
    [line] = [line for line in run.rig.sent(site) if line["step"] == step]
    return unpack(arrays_of(run.wire.reply(line["sha256"])), kind)


def test_the_killed_node_resumes_and_every_score_is_that_of_one_process(run):
    assert [process.returncode for process in run.killed] == [-9]
    assert "Site b is back" in run.rig.hub_said
    assert "refusal: masking_lost" in {line["kind"] for line in run.rig.sent("b")}
    assert largest_difference(run.scores, run.rig.in_process(PLAN)) < 1e-6


def test_the_hub_has_the_report_and_shared_models_and_the_nodes_keep_the_rest(run, tmp_path):
    out, site = run.rig.out, run.rig.sites["a"].folder
    metrics = pl.read_parquet(out / "metrics.parquet").filter(arm="boosted", site="a")
    reported = dict(metrics.select("metric", "value").rows())
    test = run.scores.filter(arm="boosted", client="a", split="test", is_eligible=True)
    assert reported["auroc"] == pytest.approx(roc_auc_score(test["label"], test["score"]))
    assert "Federated evaluation." in (out / "report.html").read_text()
    assert {path.name for path in out.iterdir() if path.is_dir()} == {"models"}
    assert {path.name for path in (out / "models").iterdir()} == {"boosted", "averaged"}
    assert (site / "models" / "local" / "a" / "xgboost.json").exists()
    assert (
        json.loads((site / "models/boosted/model.json").read_text())["threshold"]
        == (reported["threshold"])
    )
    assert predict(out / "models" / "boosted", site, tmp_path / "scores.parquet").alerts > 0
    shared = run.scores.filter(arm="boosted@shared", client="a")
    again = pl.read_parquet(tmp_path / "scores.parquet").with_columns(
        arm=pl.lit("boosted@shared"), client=pl.lit("a")
    )
    assert largest_difference(shared, again) == 0


def test_a_node_listens_on_no_port(run):
    assert run.ports == []


def test_each_log_lists_exactly_what_arrived_and_no_sum_went_unmasked(run):
    lines = [line for name in NAMES for line in run.rig.sent(name)]
    assert {line["sha256"] for line in lines} == run.wire.replies
    is_plain = {
        line["step"] for line in lines if not line["kind"].startswith(("masked", "refusal"))
    }
    assert is_plain == {"describe", "propose", "score", "validate", "bin_negatives", "evaluate"}


def test_no_id_row_or_prediction_reaches_the_hub(run):
    assert len(run.wire.all_but_masked_vectors) > 1e5
    assert run.leaks == set()


def test_masked_vectors_are_forty_bits_of_noise(run):
    numbers = np.concatenate([vector.ravel() for vector in run.wire.masked_vectors])
    shares = [np.mean(numbers >> bit & 1) for bit in range(64)]
    assert shares[:40] == pytest.approx([0.5] * 40, abs=4 / np.sqrt(len(numbers)))
    assert not any(shares[40:])


@pytest.mark.parametrize("form", ["binary", "single precision", "text"])
def test_the_search_finds_what_is_planted(run, form):
    site = run.rig.sites["a"]
    rows = pl.read_parquet(site.features(TASK))
    temperatures = rows["x_temperature_lag0"].drop_nulls().head(50).to_numpy()
    planted = {
        "id": rows["stay_id"].head(1).to_numpy(),
        "row": rows["x_temperature_lag0"].head(500).to_numpy()
        if "single" in form
        else temperatures,
        "prediction": pl.read_parquet(site.predictions)["score"].head(9).to_numpy(),
    }
    sent = b"abc"
    for kind, values in planted.items():
        width = "i8" if kind == "id" else "f4" if "single" in form else "f8"
        sent += str(values.tolist()).encode() if form == "text" else values.astype(width).tobytes()
    assert leaks(sent, [site]) == set(planted)


@pytest.mark.parametrize("site", NAMES)
def test_every_bin_that_arrived_holds_ten_patients_and_no_count_is_small(run, site):
    validation = sent_record(run, site, "validate", ValidationScores)
    tested = sent_record(run, site, "evaluate", SiteAggregates)
    negatives = sent_record(run, site, "bin_negatives", NegativeScores)
    assert len(validation) == len(tested) == 6
    for arm, sent in tested.items():
        rows = run.scores.filter(arm=arm, client=site).sort("score")
        for histogram, held, groups in (
            (validation[arm, 0], rows.filter(split="validation"), ["bin"]),
            (negatives[arm], rows.filter(split="test", is_eligible=True, label=0), ["bin"]),
            (sent.scores, rows.filter(split="test", is_eligible=True), ["bin", "label"]),
        ):
            bins = np.repeat(np.arange(len(histogram.counts)), histogram.counts.astype(int))
            patients = held.with_columns(bin=bins).group_by(groups).agg(pl.n_unique("person_id"))
            assert patients["person_id"].min() >= 10
        totals = [item for view in sent.views.values() for item in view.totals.items()]
        assert not [name for name, total in totals if name in COUNTS and 0 < total.value < 10]
