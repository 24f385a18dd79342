"""The demo from an installed copy, with no network but loopback, and with every attempt traced."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from ipaddress import ip_address
from pathlib import Path

import polars as pl
import pytest

from tests.namespaces import isolated

CHECKOUT = Path(__file__).parents[1]
# Without these, a resolver's socket in /run could answer a look-up, unseen and from outside.
NO_RESOLVER = "mount --bind /dev/null /etc/resolv.conf; mount -t tmpfs tmpfs /run"
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^"}]*"([^"]+)"')
DNS_PORT = 53
# The address and the name are reserved for examples.
PLANTED = """
import socket
from contextlib import suppress

with socket.create_server(("127.0.0.1", 0)) as harmless:
    socket.create_connection(harmless.getsockname())
socket.socket().connect_ex(("192.0.2.1", 443))
with suppress(socket.gaierror):
    socket.getaddrinfo("planted.invalid", 443)
"""


@pytest.fixture
def trace(tmp_path):
    if not shutil.which("strace"):
        pytest.skip("needs strace on the PATH")
    log = tmp_path / "network.log"
    strace = ["strace", "-f", "--seccomp-bpf", "-qq", "-o", log]
    strace += ["-e", "trace=connect,sendto,sendmsg,sendmmsg", "-e", "signal=none"]
    closed = isolated(f"{NO_RESOLVER}; strace -o /dev/null true")

    def run_traced(*command):
        """Its output, and each address and port that it or any descendant tried to reach."""
        # A proxy on loopback would hide where a request was meant to go.
        kept = {
            k: v for k, v in os.environ.items() if not re.fullmatch("(?i).*_proxy|PYTHONPATH", k)
        }
        said = subprocess.check_output(
            [*closed, *strace, *command], cwd=tmp_path, env=kept, text=True
        )
        return said, {(host, int(port)) for port, host in ADDRESS.findall(log.read_text())}

    return run_traced


def outward(attempts):
    return {
        (host, port)
        for host, port in attempts
        if port == DNS_PORT or not ip_address(host.removeprefix("::ffff:")).is_loopback
    }


def test_a_connection_and_a_look_up_by_a_child_process_would_be_seen(trace):
    _, attempts = trace("sh", "-c", '"$0" -c "$1"; true', sys.executable, PLANTED)
    assert outward(attempts) == {("192.0.2.1", 443), ("127.0.0.1", DNS_PORT)}
    assert len(attempts) == 3


def installed(folder, requirement):
    """A new environment with our package in it. It borrows the dependencies of this one."""
    venv.create(folder, with_pip=True)
    subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-deps", requirement], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return packages


def product_files(packages):
    return {
        file.relative_to(packages)
        for file in packages.rglob("*")
        if not {"__pycache__", "direct_url.json"} & set(file.parts)
    }


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "build", "-w", "-o", folder, CHECKOUT], check=True)
    return folder / "venv/bin/icufed", installed(folder / "venv", next(folder.glob("*.whl")))


@pytest.mark.slow
def test_a_git_url_installs_what_the_wheel_does(from_wheel, tmp_path):
    from_git = installed(tmp_path, f"git+{CHECKOUT.as_uri()}")
    assert product_files(from_git) == product_files(from_wheel[1])


@pytest.mark.slow
def test_the_demo_runs_from_a_wheel_and_reaches_for_nothing_outside(
    trace, from_wheel, tmp_path, open_offline
):
    said, attempts = trace(from_wheel[0], "demo", "--out", "demo", "--stays", "200")
    assert attempts, "not even the connections to our own Prefect server were traced"
    assert outward(attempts) == set()
    assert "synthetic" in said
    for results in (tmp_path / "demo", tmp_path / "demo/weaning"):
        metrics = pl.read_parquet(results / "metrics.parquet")
        assert set("abcde") <= set(metrics.filter(arm="federated", metric="auroc")["site"])
        assert "synthetic" in open_offline(results / "report.html").inner_text("body").lower()
