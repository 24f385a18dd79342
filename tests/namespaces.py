"""Run a command in Linux namespaces of its own, which end with it."""

import shutil
import subprocess

import pytest

UNSHARE = ["unshare", "--map-root-user", "--mount", "--net"]


def isolated(setup):
    """The start of a command line. Only loopback exists, and the shell's `setup` has been run."""
    if not shutil.which("unshare"):
        pytest.skip("needs Linux's unshare")
    prefix = [*UNSHARE, "sh", "-ec", f'ip link set lo up; {setup}; exec "$@"', "-"]
    tried = subprocess.run([*prefix, "true"], capture_output=True, text=True)
    if tried.returncode:
        pytest.skip(f"cannot set up namespaces here: {tried.stderr.strip()}")
    return prefix
