"""A study from sites to predictions."""

import stat

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

from icufed.errors import InputError
from modeling.prediction import predict
from tests.training.sites import TASK, run, scores, two_sites, windows, write_site

TREES = {"rounds": 40, "learning_rate": 0.3, "colsample_bytree": 1}
NETWORK = {"rounds": 4, "learning_rate": 0.02}
ARMS = {
    "local": {"model": "xgboost", "training": "local", "params": TREES},
    "pooled": {"model": "xgboost", "training": "pooled", "params": TREES},
    "bagging": {"model": "xgboost", "training": "bagging", "params": TREES | {"rounds": 4}},
    "paper": {"model": "xgboost", "training": "paper_bagging", "params": TREES | {"rounds": 4}},
    "forest": {"model": "random_forest", "training": "pooled", "params": {"trees": 15}},
    "logistic": {"model": "logistic", "training": "federated", "params": NETWORK},
    "lstm": {"model": "lstm", "training": "fedprox", "params": NETWORK},
    "transformer": {"model": "transformer", "training": "local", "params": NETWORK},
}
LOGISTIC = {"model": "logistic", "training": "pooled", "params": NETWORK}
SMALL = {
    name: ARMS[name] | {"params": {"rounds": 2}}
    for name in ("local", "bagging", "paper", "logistic")
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    sites = two_sites(tmp_path_factory.mktemp("study"))
    return sites, *run(sites, ARMS | {"qsofa": {"model": "qsofa"}})


def auroc(predictions, arm):
    rows = predictions.filter(arm=arm, split="test", is_eligible=True)
    return roc_auc_score(rows["label"], rows["score"])


@pytest.mark.parametrize("arm", ARMS)
def test_every_model_finds_the_planted_signal(study, arm):
    _, summary, predictions = study
    assert auroc(predictions, arm) > 0.78
    assert set(list(summary[arm].importance)[:2]) == {"heart_rate", "lactate_last"}


@pytest.mark.parametrize("arm", ARMS)
def test_a_saved_model_gives_the_studys_scores(study, arm, tmp_path):
    sites, _, predictions = study
    predict(sites["b"].folder.parent / "models" / arm, sites["b"].folder, tmp_path / "out.parquet")
    again = pl.read_parquet(tmp_path / "out.parquet").filter(pl.col("split") != "train")
    np.testing.assert_allclose(again["score"], scores(predictions, arm, site="b"), atol=1e-6)


def test_predictions_hold_every_held_out_row_of_every_arm_and_stay_private(study):
    sites, _, predictions = study
    assert predictions.columns[:10] == [
        *("arm", "client", "person_id", "stay_id", "predicted_at"),
        *("split", "is_eligible", "label", "onset_at", "score"),
    ]
    others = ["local@a", "local@b", "transformer@a", "transformer@b", "paper@shared"]
    arms = [*ARMS, *others, "qsofa", "control_hours", "control_random"]
    assert dict(predictions["arm"].value_counts().rows()) == dict.fromkeys(arms, 2400)
    assert set(predictions["split"]) == {"validation", "test"}
    assert predictions["score"].is_finite().all()
    assert (predictions["client"] == predictions["site"]).all()
    assert stat.S_IMODE(sites["a"].predictions.stat().st_mode) == 0o600


def test_a_local_arms_rows_come_from_the_clients_own_model(study):
    _, _, predictions = study
    own = scores(predictions, "local", site="b")
    assert np.array_equal(own, scores(predictions, "local@b", site="b"))
    assert not np.array_equal(own, scores(predictions, "local@a", site="b"))


def test_the_summary_names_the_method_and_counts_its_traffic(study):
    _, summary, _ = study
    logistic = summary["logistic"]
    # The census, the moments, four rounds, and the validation of the last.
    assert (logistic.training, logistic.round_trips) == ("fedavg", 7)
    assert logistic.bytes_sent > 0 == summary["pooled"].bytes_sent
    assert [fit.client for fit in summary["local"].fits] == ["a", "b"]
    assert summary["lstm"].fits[0].params["mu"] == 0.01


def test_rules_keep_their_scale_and_the_random_control_knows_nothing(study):
    _, summary, predictions = study
    assert set(scores(predictions, "qsofa")) == {0, 1}
    assert not summary["qsofa"].is_probability
    assert auroc(predictions, "control_random") == pytest.approx(0.5, abs=0.06)


def test_one_seed_gives_one_result_whatever_the_order_of_sites_or_the_test_labels(study, tmp_path):
    flipped = pl.when(split="test").then(1 - pl.col("label_6h")).otherwise("label_6h")
    sites = two_sites(tmp_path, lambda rows: rows.with_columns(label_6h=flipped))
    _, again = run(dict(reversed(sites.items())), ARMS)
    for arm in [*ARMS, "control_hours", "control_random"]:
        assert np.array_equal(scores(again, arm, site="a"), scores(study[2], arm, site="a")), arm


def test_an_arm_may_have_its_own_seed_and_horizon(tmp_path):
    arms = {
        "one": LOGISTIC,
        "two": LOGISTIC | {"seed": 2},
        "long": LOGISTIC | {"horizon_hours": 12},
    }
    summary, predictions = run(two_sites(tmp_path), arms)
    assert not np.array_equal(scores(predictions, "one"), scores(predictions, "two"))
    long = predictions.filter(arm="long", site="b")
    held_out = windows(200, seed=2).filter(pl.col("split") != "train")
    assert long["label"].to_list() == held_out["label_12h"].to_list()
    assert set(long["horizon_hours"]) == {summary["long"].horizon_hours} == {12}


def test_rows_after_onset_are_scored_but_never_trained_on(tmp_path):
    def spoil(rows):
        return rows.with_columns(label_6h=pl.when("is_eligible").then("label_6h").otherwise(1))

    _, clean = run(two_sites(tmp_path / "clean"), {"arm": LOGISTIC})
    _, spoilt = run(two_sites(tmp_path / "spoilt", spoil), {"arm": LOGISTIC})
    assert np.array_equal(scores(clean, "arm"), scores(spoilt, "arm"))
    assert not clean["is_eligible"].all()


def test_the_hours_control_learns_a_risk_that_falls_and_rises_again(tmp_path):
    is_edge = ~pl.col("hours_since_admission").is_between(8, 13)
    sites = two_sites(tmp_path, lambda rows: rows.with_columns(label_6h=is_edge.cast(pl.Int8)))
    _, predictions = run(sites, {"news": {"model": "news"}})
    assert auroc(predictions, "control_hours") > 0.9


def test_folds_test_each_row_once_and_keep_persons_whole(tmp_path):
    summary, predictions = run(two_sites(tmp_path), {"arm": LOGISTIC}, folds=3)
    rows = predictions.filter(arm="arm", site="a")
    tested = rows.filter(split="test")
    assert tested.height == tested.n_unique(["stay_id", "predicted_at"]) == 4000
    assert tested.n_unique(["person_id", "fold"]) == 400
    assert rows.n_unique(["person_id", "fold", "split"]) == rows.n_unique(["person_id", "fold"])
    assert rows.filter(split="validation").height / (2 * 4000) == pytest.approx(0.1, abs=0.03)
    assert [fit.fold for fit in summary["arm"].fits] == [0, 1, 2]
    predict(tmp_path / "models" / "arm", tmp_path / "a", tmp_path / "out.parquet")
    again = scores(pl.read_parquet(tmp_path / "out.parquet"), "arm", split="test")
    np.testing.assert_allclose(again, scores(tested, "arm", fold=0), atol=1e-6)


def test_simulated_clients_include_the_missing_value_and_survive_tiny_ones(tmp_path):
    rows = windows(150).with_columns(
        care_unit=pl.when(person_id=0)
        .then(pl.lit("no positives"))
        .when(person_id=4)
        .then(pl.lit("../test only"))
        .otherwise("care_unit"),
        label_6h=pl.when(person_id=0).then(0).otherwise("label_6h"),
    )
    site = write_site(tmp_path / "a", rows)
    summary, predictions = run({"a": site}, SMALL, clients="care_unit")
    clients = {"a/MICU", "a/SICU", "a/(missing)", "a/no positives", "a/../test only"}
    assert set(predictions["client"]) == clients - {"a/no positives"}
    assert predictions["score"].is_between(0, 1).all()
    assert sum("has no model" in note for note in summary["local"].notes) == 2
    predict(tmp_path / "models" / "local", site.folder, tmp_path / "out.parquet")
    again = pl.read_parquet(tmp_path / "out.parquet")
    assert set(again["client"]) == clients
    assert np.array_equal(
        scores(again, "local", split="test"), scores(predictions, "local", split="test")
    )


def test_a_single_client_trains_every_arm_on_all_sites_rows(tmp_path):
    arms = SMALL | {"pooled": SMALL["local"] | {"training": "pooled"}}
    _, predictions = run(two_sites(tmp_path), arms, clients="single")
    assert np.array_equal(scores(predictions, "local"), scores(predictions, "pooled"))
    assert not predictions["arm"].str.contains("@").any()


def test_weaning_has_one_label_no_onset_and_no_controls(tmp_path):
    rows = windows().rename({"label_6h": "label"}).drop("^label_.*$", "^rule_.*$", "onset_at")
    site = write_site(tmp_path / "a", rows, "weaning")
    summary, predictions = run({"a": site}, {"arm": LOGISTIC}, task="weaning")
    assert list(summary) == ["arm"]
    assert predictions["onset_at"].is_null().all()
    assert auroc(predictions, "arm") > 0.78


def test_without_validation_rows_the_last_round_is_kept_and_the_summary_says_so(tmp_path):
    sites = two_sites(tmp_path, lambda rows: rows.filter(pl.col("split") != "validation"))
    summary, _ = run(sites, SMALL, tuning_trials=3)
    for arm in SMALL:
        assert (summary[arm].fits[0].chosen_round, summary[arm].fits[0].validation_loss) == (
            2,
            None,
        )
        assert "validation rows lack a class" in summary[arm].notes[0]


def test_a_site_without_rows_does_no_harm(tmp_path):
    sites = two_sites(tmp_path)
    _, without = run(sites, SMALL)
    _, predictions = run(sites | {"c": write_site(tmp_path / "c", windows().clear())}, SMALL)
    for arm in SMALL:
        assert np.array_equal(scores(predictions, arm), scores(without, arm))


@pytest.mark.parametrize("training", ["local", "pooled", "federated"])
def test_training_without_positives_is_refused(tmp_path, training):
    sites = two_sites(tmp_path, lambda rows: rows.with_columns(label_6h=pl.lit(0, pl.Int8)))
    with pytest.raises(InputError, match=r"Arm 'arm': .* 0 positive .*label_6h"):
        run(sites, {"arm": {"model": "xgboost", "training": training}})
    assert not sites["a"].predictions.exists()


def test_a_rule_without_its_inputs_is_refused(tmp_path):
    with pytest.raises(InputError, match="Site 'a' lacks the inputs of the sofa score"):
        run(two_sites(tmp_path), {"sofa": {"model": "sofa"}})


def test_sites_with_different_inputs_are_refused(tmp_path):
    sites = two_sites(tmp_path)
    windows().drop("x_temp_lag2").write_parquet(sites["b"].features(TASK))
    with pytest.raises(InputError, match="'a' and 'b' have different inputs"):
        run(sites, {"arm": LOGISTIC})


def test_an_infinite_input_is_named(tmp_path):
    sites = two_sites(tmp_path, lambda rows: rows.with_columns(pl.col("x_temp_lag1") / 0))
    with pytest.raises(InputError, match="x_temp_lag1 holds an infinite value"):
        run(sites, {"arm": LOGISTIC})
