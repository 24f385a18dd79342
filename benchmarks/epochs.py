"""Time an LSTM and a Transformer epoch beside a plain DataLoader loop: same model, batch and rows.

    python benchmarks/epochs.py --rows 110000 --device cpu

The rows are made up, in the shape of the sepsis paper's inputs. The default is the size of the
training sample of PhysioNet 2019's hospitals A and B together. Both loops get encoded rows.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.utils.data import DataLoader, TensorDataset

from modeling.devices import resolve_device
from modeling.models.lstm import Lstm
from modeling.models.transformer import Transformer
from modeling.networks.descent import Descent, NetworkModel
from modeling.networks.encoding import moments
from modeling.rows import Dataset, Rows

INPUTS = tuple(f"x_v{variable}_lag{lag}" for variable in range(39) for lag in range(6))
# The profiler's records take far more memory than training does.
PROFILED_ROWS = 20_000


def made_up(rows: int) -> Dataset:
    generator = np.random.default_rng(0)
    x = generator.standard_normal((rows, len(INPUTS)), dtype=np.float32)
    x[generator.random(x.shape, dtype=np.float32) < 0.7] = np.nan
    y = (generator.random(rows) < 0.1).astype(np.float32)
    train = Rows(x, y, np.ones_like(y), np.arange(rows))
    return Dataset(INPUTS, train, train[:0])


def descent_on(model: NetworkModel, data: Dataset, device: str) -> Descent:
    network = model.untrained(INPUTS, moments(data.train.x), data.census, seed=0)
    return Descent(model, network.to(device), data, seed=0)


def plain_epoch(descent: Descent, device: str) -> Callable[[], None]:
    model, network = descent.model, descent.network
    rows = TensorDataset(descent.x.cpu(), descent.y.cpu(), descent.weight.cpu())

    def epoch() -> None:
        optimizer = torch.optim.AdamW(
            network.parameters(), model.learning_rate, weight_decay=model.weight_decay
        )
        for batch in DataLoader(rows, model.batch_size, shuffle=True):
            x, y, weight = (tensor.to(device) for tensor in batch)
            optimizer.zero_grad()
            binary_cross_entropy_with_logits(network(x), y, weight).backward()
            optimizer.step()

    return epoch


def seconds(epoch: Callable[[], None], device: str) -> float:
    started = time.perf_counter()
    epoch()
    if device == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - started


def kernel_share(descent: Descent) -> float:
    """Of a profiled CPU epoch, the share spent inside torch's operators. Profiling lowers it."""
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        elapsed = seconds(lambda: descent.run_round(1), "cpu")
    operators = [event for event in profile.key_averages() if event.key.startswith("aten::")]
    return float(sum(event.self_cpu_time_total for event in operators) / 1e6 / elapsed)


def compare(model: NetworkModel, data: Dataset, device: str, repeats: int) -> str:
    descent = descent_on(model, data, device)
    epochs = [lambda: descent.run_round(1), plain_epoch(descent, device)]
    timings = [[seconds(epoch, device) for epoch in epochs] for _ in range(repeats)]
    ours, plain = np.min(timings, axis=0)
    line = f"icufed {ours:.2f} s, DataLoader {plain:.2f} s: {plain / ours:.1f} times as fast"
    if device == "cpu":
        share = kernel_share(descent_on(model, made_up(PROFILED_ROWS), device))
        line += f"; {share:.0%} of icufed's epoch is in torch's kernels"
    return line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=110_000)
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    data, device = made_up(options.rows), resolve_device(options.device)
    print(f"{options.rows:,} rows on {device}, torch threads: {torch.get_num_threads()}")
    for model in (Lstm(), Transformer()):
        print(f"{type(model).__name__}: {compare(model, data, device, options.repeats)}")


if __name__ == "__main__":
    main()
