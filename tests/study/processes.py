"""Commands that run beside a test."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

BIN = Path(sys.executable).parent
STUDY = """\
task: sepsis_vitals
device: cpu
evaluation: {bootstrap_draws: 100}
sites: {a: {source: physionet2019, input: files}}
arms: {pooled: {model: xgboost, training: pooled, params: {rounds: 5}}}
"""


@contextmanager
def running(command, folder, environment):
    with (
        (folder / f"{Path(command[0]).name}.log").open("w") as log,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for(find, process):
    for _ in range(900):
        assert process.poll() is None
        with suppress(httpx.TransportError):
            if found := find():
                return found
        time.sleep(1)
    pytest.fail("it never happened")
