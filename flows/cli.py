"""The `icufed` command. Each subcommand imports what it needs, so that --help is instant."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
import typer.core
from typer import Argument, Option

from flows.deployment import commands as deployment
from flows.help_text import examples
from icufed import __version__
from icufed.errors import IcufedError, InputError
from icufed.site import Setting

# Where Rich is installed, Typer escapes even plain help for it, and prints "\[required]".
typer.core.HAS_RICH = False

app = typer.Typer(
    suggest_commands=False,  # Click suggests one itself.
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=examples("icufed demo --out out/demo", "icufed build --help")
    + "\n\nExit status: 0 done, 2 a wrong file or setting, 3 a failed check, 130 interrupted, "
    "1 anything else.",
)

SiteFolder = Annotated[Path, Argument(metavar="SITE")]
OutFolder = Annotated[Path, Option(metavar="DIR", help="The folder to write.")]
StudyFile = Annotated[Path, Argument(metavar="STUDY.yml")]
CronZone = Annotated[str, Option(metavar="ZONE", help="The time zone of --cron.")]
WorkPool = Annotated[
    str | None, Option(metavar="NAME", help="Build on this work pool of your Prefect server.")
]
Retries = Annotated[int, Option(min=0, help="How often a scheduled run is tried again.")]


def main() -> None:
    try:
        app()
    except (IcufedError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, IcufedError) else 1)


@app.callback(invoke_without_command=True)
def icufed(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Leakage-checked ICU features from OMOP CDM, and federated sepsis and weaning models."""
    if version:
        print(f"icufed {__version__}")
        raise typer.Exit


@app.command(epilog=examples("icufed demo --out out/demo"))
def demo(
    out: OutFolder, stays: Annotated[int, Option(min=100, help="Stays at each hospital.")] = 500
) -> None:
    """Run both studies on five simulated hospitals."""
    from flows.demo import run_demo
    from flows.terminal import progress

    with progress() as show:
        outcomes = run_demo(out, stays, show)
    for title, outcome in zip(("Sepsis", "Weaning"), outcomes, strict=True):
        print(f"\n{title}, on synthetic patients\n{outcome}")


@app.command(epilog=examples("icufed synth eicu --stays 500 --seed 1 --out data/eicu"))
def synth(
    source: str,
    out: OutFolder,
    stays: Annotated[int, Option(help="How many ICU stays.")] = 500,
    seed: Annotated[int, Option(help="One seed is one cohort, in every layout.")] = 2026,
) -> None:
    """Write simulated patients in a source's own file layout.

    SOURCE is any that `icufed build --source` takes.
    """
    from synthetic.generate import write_source

    write_source(source, stays, seed, out)
    print(f"Wrote {stays:,} synthetic stays to {out}")


@app.command(
    epilog=examples(
        "icufed build --source mimic_iv --input data/mimic-iv-3.1 --out sites/mimic",
        "icufed build --source csv --input export --out sites/ours --set date_order=day_first",
        "icufed build --source eicu --input eicu --out sites/eicu --shards 4 --work-pool icu",
    )
)
def build(
    source: Annotated[str, Option(help="physionet2019, mimic_iv, eicu, hirid, aumc, omop or csv.")],
    input: Annotated[Path, Option(metavar="DIR", help="The folder of the source's files.")],
    out: Annotated[Path, Option(metavar="SITE", help="The site folder to write.")],
    task: Annotated[
        list[str] | None,
        Option(help="sepsis_vitals, sepsis_sofa or weaning. By default, all that are supported."),
    ] = None,
    set_: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="A definition, such as features=extended, or how files were saved: date_order, "
            "decimal_mark, encoding or time_zone. May be repeated.",
        ),
    ] = None,
    shards: Annotated[
        int, Option(min=1, max=256, help="Build the patients in this many parts, and merge them.")
    ] = 1,
    work_pool: WorkPool = None,
    cron: Annotated[
        str | None, Option(metavar="EXPR", help="Build on this schedule, as `schedule` does.")
    ] = None,
    cron_zone: CronZone = "UTC",
    retries: Retries = 2,
) -> None:
    """Build one site: OMOP, labels, features and their checks."""
    from flows.build import build_site
    from flows.site_summary import site_summary
    from flows.terminal import progress

    settings = _settings(set_)
    if cron is None and work_pool is None:
        with progress() as show:
            site = build_site(source, input, out, task or [], settings, show, shards)
        print(site_summary(site))
        return
    from flows.schedule import ScheduledBuild, serve
    from flows.work_pool import Build

    paths = {"input": input.resolve(), "out": out.resolve()}
    job = Build(source=source, tasks=task or [], settings=settings, shards=shards, **paths)
    if cron is not None:
        serve(ScheduledBuild(build=job, work_pool=work_pool), cron, cron_zone, retries)
        return
    with progress() as show:
        site = job.run(show, work_pool)
    print(site_summary(site))


@app.command(epilog=examples("icufed check sites/mimic --deep"))
def check(
    site: SiteFolder,
    deep: Annotated[bool, Option("--deep", help="Add the rebuild proof.")] = False,
    athena: Annotated[
        Path | None, Option(metavar="DIR", help="Verify every concept against this vocabulary.")
    ] = None,
) -> None:
    """Run a site's leakage and quality checks again."""
    from expectations.gate import check_site
    from flows.build import open_site
    from flows.terminal import progress
    from flows.vocabulary import verify_concepts

    opened = open_site(site)
    if athena:
        verification = verify_concepts(athena, opened)
        verification.require_passed()
        print(verification)
    with progress() as show:
        results = check_site(opened, deep=deep, progress=show)
    print(results)


@app.command(epilog=examples("icufed docs sites/mimic"))
def docs(site: SiteFolder) -> None:
    """Write a site's dbt lineage docs, as one offline page."""
    from flows.build import open_site
    from flows.lineage_docs import write_lineage_docs

    print(f"Lineage docs: {write_lineage_docs(open_site(site))}")


@app.command(epilog=examples("icufed explain sites/mimic 30057454"))
def explain(
    site: SiteFolder,
    stay: str,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The page to write. By default, in the site.")
    ] = None,
) -> None:
    """Show why one stay got its labels, with a timeline.

    STAY is the source's id of an ICU stay, or ours.
    """
    from flows.build import open_site
    from flows.explain import explain_stay

    print(explain_stay(open_site(site), stay, out))


@app.command(epilog=examples("icufed export sites/mimic --out cdm --format csv"))
def export(
    site: SiteFolder,
    out: OutFolder,
    format: Annotated[str, Option(help="parquet or csv.")] = "parquet",
) -> None:
    """Write a site's OMOP tables as files, for OHDSI tools."""
    from flows.build import open_site
    from flows.export import export_cdm

    tables = export_cdm(open_site(site), out, format)
    print(f"Wrote {len(tables)} tables with {sum(tables.values()):,} rows to {out}")


@app.command(
    epilog=examples(
        "icufed run studies/physionet2019.yml --out out/physionet2019",
        "icufed run study.yml --out out/study --deploy local",
    )
)
def run(
    study: StudyFile,
    out: OutFolder,
    deploy: Annotated[
        Literal["local"] | None, Option(help="Use a real hub and node processes, on loopback.")
    ] = None,
    work_pool: WorkPool = None,
) -> None:
    """Run a study: build, check, train, evaluate and report."""
    from flows.run import run_study
    from flows.study import load_study
    from flows.terminal import progress

    with progress() as show:
        outcome = run_study(
            load_study(study), out, show, is_deployed=deploy == "local", work_pool=work_pool
        )
    print(outcome)


@app.command(epilog=examples("icufed schema > study.schema.json"))
def schema() -> None:
    """Print the JSON Schema of study files, for an editor."""
    from flows.study_schema import study_schema

    print(study_schema())


@app.command(epilog=examples("icufed schedule study.yml --cron '0 3 * * 1'"))
def schedule(
    study: StudyFile,
    cron: Annotated[str, Option(metavar="EXPR", help="When to run it.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="By default, out/STUDY beside the study file.")
    ] = None,
    cron_zone: CronZone = "UTC",
    retries: Retries = 2,
) -> None:
    """Run a study on a schedule, until stopped.

    It is served as a deployment on the Prefect server at PREFECT_API_URL.
    """
    from flows.schedule import ScheduledStudy, serve

    folder = out or study.parent / "out" / study.stem
    serve(ScheduledStudy(study=study.absolute(), out=folder.resolve()), cron, cron_zone, retries)


@app.command(epilog=examples("icufed evaluate scores.csv --out out/scores --alert-rate 0.02"))
def evaluate(
    predictions: Path,
    out: OutFolder,
    alert_rate: Annotated[
        float | None, Option(metavar="A", help="The share of windows that alert. By default 0.05.")
    ] = None,
    set_: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="A CSV's date_order, decimal_mark or encoding."),
    ] = None,
) -> None:
    """Evaluate any model's scores.

    PREDICTIONS is a Parquet or CSV file with stay_id, predicted_at, split, label and score.
    """
    from flows.evaluate import evaluate_file
    from modeling.evaluation.plan import DEFAULT_ALERT_RATE

    rate = DEFAULT_ALERT_RATE if alert_rate is None else alert_rate
    print(evaluate_file(predictions, out, rate, _settings(set_)))


@app.command(
    epilog=examples("icufed predict out/study/models/federated sites/new --out new.parquet")
)
def predict(
    model: Path,
    site: SiteFolder,
    out: Annotated[Path, Option(metavar="FILE", help="The Parquet or CSV file to write.")],
) -> None:
    """Score a site with a saved model.

    MODEL is an arm's folder under a run's models/.
    """
    from expectations.gate import require_passed
    from flows.build import open_site
    from modeling.prediction import predict as score_site

    scored = score_site(model, open_site(site).folder, out, require_passed)
    alerts = "" if scored.alerts is None else f", of which {scored.alerts:,} alert"
    synthetic = " The model or the site is synthetic." if scored.is_synthetic else ""
    print(f"{scored.arm} scored {scored.rows:,} rows{alerts}. Wrote {out}.{synthetic}")
    if scored.split_settings:
        wanted = " ".join(f"--set {name}={value}" for name, value in scored.split_settings.items())
        print(
            "`split` is empty, since this build could put training patients in its test set. "
            f"To evaluate these scores, build the site with `{wanted}`."
        )


def _settings(pairs: list[str] | None) -> dict[str, Setting]:
    settings: dict[str, Setting] = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, as in date_order=day_first, not '{pair}'.")
        settings[name.strip()] = value.strip()
    return settings


app.add_typer(deployment.app)
