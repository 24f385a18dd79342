"""`icufed hub`, `icufed node` and `icufed keys`. Each imports what it needs when it runs."""

import math
import signal
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from flows.help_text import examples
from icufed.errors import InputError

_HUB_KEYS = "icufed keys hub --host hub.example.org --out keys"
_NODE_KEYS = "icufed keys node north --out keys"

app = Typer()
keys = Typer(
    no_args_is_help=True,
    help="Make the keys of a hub or a node.",
    epilog=examples(_HUB_KEYS, _NODE_KEYS),
)
app.add_typer(keys, name="keys")

KeyFolder = Annotated[Path, Option(metavar="DIR", help="The folder to write them in.")]


@keys.command("hub", epilog=examples(_HUB_KEYS))
def hub_keys(
    host: Annotated[list[str], Option(help="A name or IP address by which nodes reach the hub.")],
    out: KeyFolder,
) -> None:
    """Make the hub's TLS key and certificate."""
    from flows.deployment.keys import make_hub_keys

    certificate = make_hub_keys(out, host)
    print(f"Send {certificate} to every site, and put each site's .pub file in {out}.")


@keys.command("node", epilog=examples(_NODE_KEYS))
def node_keys(name: str, out: KeyFolder) -> None:
    """Make a node's key, at its own hospital. NAME is the site's name in the study file."""
    from flows.deployment.keys import make_node_keys

    private, public = make_node_keys(out, name)
    print(f"Send {public} to the hub's operator. Keep {private} here.")


@app.command(epilog=examples("icufed hub study.yml --keys keys --out out/study --listen 0.0.0.0"))
def hub(
    study: Annotated[Path, Argument(metavar="STUDY.yml")],
    keys: Annotated[
        Path, Option(metavar="DIR", help="The hub's keys, and a NAME.pub for each site.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write, or to resume from.")],
    listen: Annotated[
        str, Option(metavar="HOST:PORT", help="Where nodes connect.")
    ] = "127.0.0.1:9092",
) -> None:
    """Coordinate a study between hospitals' nodes. The study file need only name its sites."""
    from flows.deployment.hub import run_hub
    from flows.study import StudyPlan
    from flows.terminal import progress
    from flows.yaml_file import load_yaml_model

    with progress() as show:
        outcome = run_hub(load_yaml_model(study, StudyPlan), out, keys, listen, show)
    print(outcome)


@app.command(
    epilog=examples(
        "icufed node site --hub hub.example.org --key keys/north.key --hub-certificate hub.crt"
    )
)
def node(
    site: Annotated[Path, Argument(metavar="SITE")],
    hub: Annotated[str, Option(metavar="HOST:PORT", help="The hub to connect to.")],
    key: Annotated[Path, Option(metavar="FILE", help="This node's NAME.key.")],
    hub_certificate: Annotated[Path, Option(metavar="FILE", help="The hub's hub.crt.")],
    allow_unmasked: Annotated[
        bool, Option("--allow-unmasked", help="Let the hub see this site's own sums and weights.")
    ] = False,
    min_patients: Annotated[int, Option(help="The fewest that a figure may rest on.")] = 10,
    min_sites: Annotated[int, Option(help="The fewest in a masked sum.")] = 3,
    epsilon_limit: Annotated[
        float | None,
        Option(
            help="Train only private arms, up to this budget over all studies. Evaluation is "
            "outside it."
        ),
    ] = None,
    delta_limit: Annotated[float, Option(help="The delta of that budget.")] = 1e-4,
    device: Annotated[Literal["auto", "cpu", "cuda"], Option(help="Where to train.")] = "auto",
    give_up_after: Annotated[
        float | None, Option(metavar="SECONDS", help="Stop when no hub answers for this long.")
    ] = None,
) -> None:
    """Serve one site to a hub, until stopped."""
    from pydantic import ValidationError

    from flows.deployment.node import run_node
    from flows.deployment.policy import Policy
    from modeling.arms import Privacy

    try:
        limit = None if epsilon_limit is None else Privacy(epsilon=epsilon_limit, delta=delta_limit)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"--{fault['loc'][0]}-limit: {fault['msg']}.") from error
    policy = Policy(allow_unmasked, min_patients, min_sites, limit)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    patience = math.inf if give_up_after is None else give_up_after
    run_node(site, hub, key, hub_certificate, policy, _log, device, patience)


def _log(line: str) -> None:
    print(f"{datetime.now():%Y-%m-%d %H:%M:%S}  {line}", file=sys.stderr, flush=True)
