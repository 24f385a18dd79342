"""Choose between the CPU and a GPU."""

from icufed.errors import InputError
from modeling.arms import Device


def resolve_device(requested: Device) -> str:
    """`cpu` or `cuda`, a name that torch and XGBoost both take."""
    if requested == "cpu":
        return "cpu"
    import torch

    if torch.cuda.is_available():
        return "cuda"
    if requested == "cuda":
        raise InputError("`device: cuda` is set, but no CUDA GPU is usable. Use `auto` or `cpu`.")
    return "cpu"
