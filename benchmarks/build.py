"""Time `icufed build` as a whole process, with a peer's command beside it in the same run.

python -m benchmarks.build --peer COMMAND -- --source mimic_iv --input DIR --task sepsis_sofa
"""

import argparse
import json
from collections import Counter
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.cost import ICUFED, cost_of, summary


def seconds_by_stage(site: Path, total: float) -> Counter[str]:
    """Models that run at the same time share it equally."""
    nodes = json.loads((site / "dbt/manifest.json").read_bytes())["nodes"]
    spans = []
    for result in json.loads((site / "dbt/run_results.json").read_bytes())["results"]:
        node = nodes[result["unique_id"]]
        stage = "dbt tests" if node["resource_type"] == "test" else node["schema"]
        start = datetime.fromisoformat(result["timing"][0]["started_at"]).timestamp()
        end = start + result["execution_time"]
        spans.append((start, end, "reading" if node["name"] == "source_files" else stage))
    stages = Counter[str]()
    for begin, finish in pairwise(sorted({moment for span in spans for moment in span[:2]})):
        running = [stage for start, end, stage in spans if start <= begin < end]
        for stage in running:
            stages[stage] += (finish - begin) / len(running)
    stages["start-up and checks"] = total - sum(stages.values())
    return stages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--peer", help="a shell command that does the same job")
    parser.add_argument("--keep", type=Path, help="a new folder for the last site")
    parser.add_argument("build", nargs="+", help="the options of `icufed build`, less --out")
    options = parser.parse_args()
    ours, peers, stages = [], [], []
    for repeat in range(1, options.repeats + 1):
        with TemporaryDirectory() as scratch:
            site = (repeat == options.repeats and options.keep) or Path(scratch) / "site"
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
