"""The time of any shell command, and the peak memory of all its processes together.

python -m benchmarks.cost 'icufed check sites/mimic'
"""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

ICUFED = Path(sys.executable).with_name("icufed")
SAMPLE_SECONDS = 0.5


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


def cost_of(command: list[str]) -> Cost:
    started, kibibytes = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True) as process:
        listing = ["ps", "-o", "rss=", "--sid", str(process.pid)]
        try:
            while process.returncode is None:
                sizes = subprocess.run(listing, capture_output=True).stdout.split()
                kibibytes = max(kibibytes, sum(map(int, sizes)))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SAMPLE_SECONDS)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGINT)
            raise
    if process.returncode:
        sys.exit(f"Failed: {' '.join(command)}")
    return Cost(time.perf_counter() - started, kibibytes * 1024 / 1e9)


def summary(name: str, costs: list[Cost]) -> str:
    seconds, gigabytes = zip(*costs, strict=True)
    spread = f"{min(seconds):.1f} to {max(seconds):.1f}"
    return f"{name:22}{median(seconds):7.1f} s ({spread}), {median(gigabytes):.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("commands", nargs="+")
    options = parser.parse_args()
    for command in options.commands:
        print(summary(command, [cost_of(["sh", "-c", command]) for _ in range(options.repeats)]))


if __name__ == "__main__":
    main()
