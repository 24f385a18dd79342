"""Both studies, end to end, on five simulated hospitals in five layouts."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from expectations.gate import load_checks
from flows.build import build_site
from flows.outcome import Outcome
from flows.prefect_server import private_server
from flows.run import run_study
from flows.steps import site_folder
from flows.study import load_study
from flows.terminal import Progress
from icufed.errors import InputError
from icufed.publishing import exclusive, replacing
from icufed.site import WAREHOUSE
from synthetic.generate import write_source

STUDIES = Path(__file__).with_name("demo_studies")


def run_demo(out: Path, stays: int, progress: Progress) -> list[Outcome]:
    """The sepsis study's results go to `out`, and the weaning study's to `out`/weaning."""
    sepsis, weaning = (load_study(_copied(name, out)) for name in ("sepsis.yml", "weaning.yml"))

    def prepare(seed: int, name: str) -> None:
        site, folder = sepsis.sites[name], site_folder(out, name)
        progress(f"Site {name}: simulating {stays} stays as {site.source} files")
        write_source(site.source, stays, seed, site.input)
        # One build serves both studies, which then find their sites unchanged.
        build_site(
            site.source,
            site.input,
            folder,
            [sepsis.task, weaning.task],
            sepsis.build_settings(name),
            lambda step: progress(f"Site {name}: {step}"),
        )
        twin = site_folder(out / "weaning", name)
        with exclusive(twin), replacing(twin, WAREHOUSE) as draft:
            results = shutil.ignore_patterns("predictions.parquet")
            shutil.copytree(folder, draft, ignore=results, dirs_exist_ok=True)

    with ThreadPoolExecutor(max_workers=3) as pool:
        prepared = pool.map(prepare, range(1, len(sepsis.sites) + 1), sepsis.sites)
        # Prefect's slow first start overlaps the builds. It follows the checks' imports, since two
        # threads must not import SQLAlchemy at once.
        load_checks()
        with private_server():
            list(prepared)
    return [run_study(sepsis, out, progress), run_study(weaning, out / "weaning", progress)]


def _copied(study: str, out: Path) -> Path:
    """The study file beside its data, for the user to edit and run again."""
    copy = out / study
    if copy.exists() and copy.read_bytes() != (STUDIES / study).read_bytes():
        raise InputError(
            f"{copy} is not the demo's own. Run it with `icufed run`, or choose another --out."
        )
    out.mkdir(parents=True, exist_ok=True)
    return shutil.copyfile(STUDIES / study, copy)
