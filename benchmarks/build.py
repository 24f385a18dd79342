"""Time `icufed build` as a whole process, with a peer's command beside it in the same run.

    python benchmarks/build.py --peer COMMAND -- --source mimic_iv --input DIR --task sepsis_sofa

Memory is the peak of the command's largest process.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

ICUFED = Path(sys.executable).with_name("icufed")


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def cost_of(command: list[str]) -> Cost:
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9)


def seconds_by_stage(site: Path, total: float) -> Counter[str]:
    nodes = json.loads((site / "dbt/manifest.json").read_bytes())["nodes"]
    stages = Counter[str]()
    for result in json.loads((site / "dbt/run_results.json").read_bytes())["results"]:
        node = nodes[result["unique_id"]]
        stage = "dbt tests" if node["resource_type"] == "test" else node["schema"]
        stages["reading" if node["name"] == "source_files" else stage] += result["execution_time"]
    stages["start-up and checks"] = total - sum(stages.values())
    return stages


def summary(name: str, costs: list[Cost]) -> str:
    seconds, gigabytes = zip(*costs, strict=True)
    spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
    return f"{name:22}{median(seconds):7.1f} s ({spread}), {median(gigabytes):.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer", help="a shell command that does the same job")
    parser.add_argument("build", nargs="+", help="the options of `icufed build`, less --out")
    options = parser.parse_args()
    ours, peers, stages = [], [], []
    for _ in range(options.repeats):
        with TemporaryDirectory() as scratch:
            site = Path(scratch) / "site"
            ours.append(cost_of([str(ICUFED), "build", *options.build, "--out", str(site)]))
            stages.append(seconds_by_stage(site, ours[-1].seconds))
        if options.peer:
            peers.append(cost_of(["sh", "-c", options.peer]))
    print(summary("icufed", ours))
    for stage in stages[0]:
        print(f"  {stage:20}{median(run[stage] for run in stages):7.1f} s")
    if peers:
        print(summary("peer", peers))
        ratio = median(cost.seconds for cost in ours) / median(cost.seconds for cost in peers)
        print(f"icufed takes {ratio:.2f} times the peer's time")


if __name__ == "__main__":
    main()
