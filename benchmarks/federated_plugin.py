"""Time XGBoost's federated plugin on the job that boosting.py wrote to a folder.

XGBoost 3.4 dropped the plugin, so this runs under a Python that has 3.2, and imports no icufed.
"""

import json
import multiprocessing
import os
import socket
import sys
import time
from fcntl import ioctl
from pathlib import Path
from struct import pack
from typing import Any

import numpy as np
import xgboost
from xgboost.federated import FederatedTracker

PORT = 9091
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def work(folder: Path, rank: int, job: dict[str, Any]) -> tuple[float, float]:
    """A worker's wall and CPU seconds, from when every worker has connected."""
    x, y, weight = np.load(folder / f"{rank}.npz").values()
    with (
        xgboost.config_context(nthread=max(1, (os.cpu_count() or 1) // job["workers"])),
        xgboost.collective.CommunicatorContext(
            dmlc_communicator="federated",
            federated_server_address=f"127.0.0.1:{PORT}",
            federated_world_size=job["workers"],
            federated_rank=rank,
        ),
    ):
        xgboost.collective.broadcast("connected", 0)
        wall, cpu = time.perf_counter(), time.process_time()
        rows = xgboost.QuantileDMatrix(x, y, weight=weight, max_bin=job["params"]["max_bin"])
        xgboost.train(job["params"], rows, job["trees"])
        return time.perf_counter() - wall, time.process_time() - cpu


def main() -> None:
    folder = Path(sys.argv[1])
    job = json.loads((folder / "job.json").read_bytes())
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The plugin needs a network namespace that has nothing but loopback.")
    with socket.socket() as handle:
        ioctl(handle, SIOCSIFFLAGS, pack("16sH22x", b"lo", IFF_UP))
    tracker = FederatedTracker(job["workers"], PORT, secure=False)
    tracker.start()
    with multiprocessing.get_context("spawn").Pool(job["workers"]) as pool:
        cpu = time.process_time()
        parts = [(folder, rank, job) for rank in range(job["workers"])]
        walls, cpus = zip(*pool.starmap(work, parts, chunksize=1), strict=True)
    sent = Path("/proc/net/dev").read_text().partition("lo:")[2].split()[0]
    figures = {
        "wall_seconds": max(walls),
        "cpu_seconds": time.process_time() - cpu + sum(cpus),
        "megabytes": int(sent) / 1e6,
    }
    (folder / "figures.json").write_text(json.dumps(figures))
    # The tracker's server never stops, and an ordinary exit would wait for it.
    os._exit(0)


if __name__ == "__main__":
    main()
