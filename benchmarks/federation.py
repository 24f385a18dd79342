"""A deployed study against the same one in a single process, on PhysioNet 2019.

    sudo .venv/bin/python benchmarks/federation.py DATA OUT

DATA holds training_setA and training_setB. Hospital A and two halves of B each get a node with its
own user id and network namespace, whose only link leads to the hub's. The namespaces end with this
script, and the machine's own network is not touched. Needs Linux, root, util-linux and iproute2.
Sites that are already in OUT/sites are used again. If other users cannot run this Python, give
--python another of the same version.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import polars as pl

TASK = "sepsis_vitals"
SHARES = {
    "a": ("training_setA", 0, 1),
    "b1": ("training_setB", 0, 2),
    "b2": ("training_setB", 1, 2),
}
STUDY = {
    "task": TASK,
    "device": "cpu",
    "sites": list(SHARES),
    "arms": {
        "fedavg": {"model": "logistic", "training": "fedavg"},
        "boosting": {"model": "xgboost", "training": "federated"},
    },
}
USERS = {name: 61000 + index for index, name in enumerate(["hub", *SHARES])}
TOLERANCE = 0.002


def build_sites(data: Path, sites: Path) -> None:
    from flows.build import build_site

    sites.mkdir(mode=0o700, parents=True, exist_ok=True)
    for name, (hospital, first, step) in SHARES.items():
        if not (sites / name).exists():
            files = sites / f"{name}-files"
            files.mkdir(exist_ok=True)
            for file in sorted((data / hospital).rglob("*.psv"))[first::step]:
                shutil.copyfile(file, files / file.name)
            build_site("physionet2019", files, sites / name, [TASK])
            shutil.rmtree(files)


def in_one_process(out: Path) -> None:
    from flows.study import StudyPlan
    from icufed.site import Site
    from modeling.evaluation.across_sites import evaluate
    from modeling.evaluation.at_site import SiteEvaluator
    from modeling.training import train_study

    study = StudyPlan.model_validate(STUDY)
    sites = {name: Site.open(out / "sites" / name) for name in SHARES}
    train_study(sites, study, out / "sites" / "models", print)
    evaluators = {
        name: SiteEvaluator(pl.scan_parquet(site.predictions), study.evaluation, has_onsets=True)
        for name, site in sites.items()
    }
    evaluate(evaluators, study.evaluation).write(out / "sites")


def hand_out(out: Path) -> None:
    """Give each party a folder that it alone can read, with its own site and keys."""
    from flows.deployment.keys import make_hub_keys, make_node_keys

    shutil.rmtree(out / "parties", ignore_errors=True)
    hub = out / "parties" / "hub"
    certificate = make_hub_keys(hub, [hub_address(name) for name in SHARES])
    (hub / "study.yml").write_text(json.dumps(STUDY))
    for name in SHARES:
        home = hub.with_name(name)
        shutil.copy(make_node_keys(home, name)[1], hub)
        shutil.copy(certificate, home)
        without_results = shutil.ignore_patterns("predictions.parquet")
        shutil.copytree(out / "sites" / name, home / "site", ignore=without_results)
    for name, user in USERS.items():
        run("chown", "-R", f"{user}:{user}", hub.with_name(name))


def hub_address(site: str) -> str:
    return f"10.77.{USERS[site] % 100}.1"


@contextmanager
def started(*command: object, log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with (
        log.open("ab") as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=output) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True)


def as_user(name: str, out: Path) -> list[str]:
    ids, home = [f"--re{kind}={USERS[name]}" for kind in ("uid", "gid")], out / "parties" / name
    return [
        "setpriv",
        *ids,
        "--clear-groups",
        "env",
        f"--chdir={home}",
        f"HOME={home}",
        f"USER={name}",
    ]


def own_network(name: str, stack: ExitStack, log: Path) -> list[str]:
    """Returns the words that start a command in a new namespace, joined to this one alone."""
    holder = stack.enter_context(started("unshare", "--net", "sleep", "infinity", log=log))
    while Path(f"/proc/{holder.pid}/ns/net").readlink() == Path("/proc/self/ns/net").readlink():
        time.sleep(0.05)
    inside, gateway = ["nsenter", f"--target={holder.pid}", "--net"], hub_address(name)
    run("ip", "link", "add", f"to-{name}", "type", "veth", "peer", "to-hub", "netns", holder.pid)
    for prefix, device, address in (
        ([], f"to-{name}", gateway),
        (inside, "to-hub", f"{gateway[:-1]}2"),
    ):
        run(*prefix, "ip", "address", "add", f"{address}/30", "dev", device)
        run(*prefix, "ip", "link", "set", device, "up")
    return inside


def readable_sites(prefix: list[str], out: Path) -> list[str]:
    files = {
        name: out / "parties" / name / "site" / "features" / f"{TASK}.parquet" for name in SHARES
    }
    files |= {f"the original of {name}": out / "sites" / name / "site.json" for name in SHARES}
    return [
        name
        for name, file in files.items()
        if subprocess.run([*prefix, "test", "-r", str(file)]).returncode == 0
    ]


def deploy(data: Path, out: Path, python: str) -> None:
    """Runs in the hub's namespace, with the source files hidden."""
    run("mount", "-t", "tmpfs", "none", data)
    parties = out / "parties"
    packages = f"PYTHONPATH={Path(__file__).resolve().parents[1]}:{sysconfig.get_path('purelib')}"
    icufed = [packages, python, "-c", "from flows.cli import main; main()"]
    with ExitStack() as stack:
        for name in SHARES:
            log = parties / f"{name}.log"
            prefix = [*own_network(name, stack, log), *as_user(name, out)]
            assert readable_sites(prefix, out) == [name]
            options = ["--hub", hub_address(name), "--key", f"{name}.key", "--device", "cpu"]
            node = [*icufed, "node", "site", *options, "--hub-certificate", "hub.crt"]
            stack.enter_context(started(*prefix, "OMP_NUM_THREADS=1", *node, log=log))
        assert readable_sites(as_user("hub", out), out) == []
        options = ["--keys", ".", "--out", "out", "--listen", "0.0.0.0"]
        run(*as_user("hub", out), *icufed, "hub", "study.yml", *options)


def compare(out: Path) -> bool:
    def figures(folder: Path) -> pl.DataFrame:
        overall = pl.read_parquet(folder / "details.parquet").filter(view="overall")
        both = pl.concat([pl.read_parquet(folder / "metrics.parquet"), overall], how="diagonal")
        return both.filter(~pl.col("arm").str.starts_with("control")).select(*keys, "value")

    keys = ["metric", "arm", "site"]
    table = (
        figures(out / "sites")
        .join(figures(out / "parties" / "hub" / "out"), on=keys, suffix="_deployed", how="left")
        .filter(pl.col("metric").is_in(["auroc", "auprc", "alert_rate", "detection_rate"]))
        .with_columns(difference=pl.col("value_deployed") - pl.col("value"))
        .sort(keys)
    )
    print(table.write_csv(separator="\t", float_precision=6))
    for name in SHARES:
        sent = pl.read_ndjson(out / "parties" / name / "site" / "federation" / "sent.jsonl")
        print(f"{name} sent {sent.height} messages, {sent['bytes'].sum() / 1e6:.1f} MB")
    gaps = table.filter(metric="auroc")["difference"].abs()
    return bool((gaps < TOLERANCE).all(ignore_nulls=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=lambda text: Path(text).resolve())
    parser.add_argument("out", type=lambda text: Path(text).resolve())
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    data, out = arguments.data, arguments.out
    if arguments.inside:
        return deploy(data, out, arguments.python)
    if out.is_relative_to(data):
        sys.exit("OUT cannot lie in DATA, which is hidden from the nodes.")
    build_sites(data, out / "sites")
    in_one_process(out)
    hand_out(out)
    before = os.times()
    run("unshare", "--net", "--mount", sys.executable, *sys.argv, "--inside")
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])
    print(f"Deployed: {after.elapsed - before.elapsed:.0f} s, and {cpu:.0f} s of CPU in all")
    sys.exit(0 if compare(out) else f"An AUROC differs by {TOLERANCE} or more.")


if __name__ == "__main__":
    main()
