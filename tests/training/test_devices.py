import pytest
import torch
from sklearn.metrics import roc_auc_score

from icufed.errors import InputError
from modeling.devices import resolve_device
from tests.training.sites import run, windows, write_site


@pytest.mark.parametrize(("has_gpu", "chosen"), [(True, "cuda"), (False, "cpu")])
def test_auto_takes_a_gpu_if_there_is_one(monkeypatch, has_gpu, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    assert (resolve_device("auto"), resolve_device("cpu")) == (chosen, "cpu")


def test_asking_for_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="no CUDA GPU"):
        resolve_device("cuda")


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU")
@pytest.mark.parametrize("training", ["pooled", "federated"])
@pytest.mark.parametrize("model", ["xgboost", "logistic", "lstm", "transformer"])
def test_cuda_and_the_cpu_agree(tmp_path, model, training):
    sites = {
        name: write_site(tmp_path / name, windows(3000, seed)) for seed, name in enumerate("ab")
    }
    aurocs = []
    for device in ("cpu", "cuda"):
        summary, predictions = run(
            sites, {"arm": {"model": model, "training": training}}, device=device
        )
        assert summary["arm"].device == device
        rows = predictions.filter(arm="arm", split="test")
        aurocs.append(roc_auc_score(rows["label"], rows["score"]))
    assert aurocs[0] == pytest.approx(aurocs[1], abs=0.005)
