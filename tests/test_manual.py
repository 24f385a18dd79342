"""The commands that the README, the manual and --help show, taken from their text."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import polars as pl
import pytest
from typer.main import get_command

from dbt_project.settings import tasks_to_build, validated
from flows.cli import app
from synthetic.generate import write_source

CHECKOUT = Path(__file__).parents[1]
PAGES = {
    page.name: page.read_text(encoding="utf-8")
    for page in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
}
ICUFED = get_command(app)
OURS = ("icufed ", "dbt ")

# What the slow test leaves to others. Every other line of a shell block is run.
NOT_RUN = {
    r"make |\. \.venv|\.venv/bin/pytest": "these install and run the tests",
    r".*benchmarks[/.]": "they measure, on real data",
    r"icufed run studies/(?!physionet2019)": "the same command, on other files",
    r".*mimic-iv-3\.1|.*--athena": "they need a licence",
    r"prefect |export PREFECT|icufed schedule": "they never end; test_schedule runs them",
    r".*--work-pool": "test_work_pool runs it",
    r".*--deploy local": "test_deploy_local runs it",
    r"icufed check sites/mimic --deep": "the README's deep check is run",
}


def block_lines(page):
    blocks = re.findall(r"```sh\n(.*?)```", PAGES[page], re.DOTALL)
    return [line for block in blocks for line in block.replace("\\\n", "").splitlines() if line]


def mentions(page):
    prose = re.sub(r"```.*?```", "", PAGES[page], flags=re.DOTALL)
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]


def shown(find):
    return sorted({line for page in PAGES for line in find(page) if line.startswith(OURS)})


def commands(group=ICUFED):
    yield group
    for command in getattr(group, "commands", {}).values():
        yield from commands(command)


def parse(line):
    """Give the line to the real parser, and check the names in it, without running anything."""
    name, *words = shlex.split(line.partition(" > ")[0], comments=True)
    command = ICUFED
    if name == "dbt":
        from dbt.cli.main import cli as command
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        command = command.commands[words.pop(0)]
    with suppress(click.exceptions.Exit):
        given = command.make_context(name, [*words]).params
        if source := given.get("source"):
            tasks_to_build(source, given.get("task") or [])
            validated(source, dict(pair.split("=") for pair in given.get("set_") or []))
    for word in words:
        assert not word.startswith(("studies/", "benchmarks/")) or Path(word).exists()


@pytest.fixture(autouse=True)
def in_the_checkout(monkeypatch):
    monkeypatch.chdir(CHECKOUT)


@pytest.mark.parametrize("line", shown(block_lines))
def test_a_command_line_parses(line):
    parse(line)


@pytest.mark.parametrize("line", shown(mentions))
def test_a_command_in_a_sentence_or_table_parses_as_far_as_it_goes(line, monkeypatch):
    # dbt would look for a profile in the home folder.
    monkeypatch.setenv("DBT_PROFILES_DIR", "dbt_project")
    with suppress(click.MissingParameter, click.BadOptionUsage):
        parse(line)


@pytest.mark.parametrize("command", list(commands()), ids=lambda command: command.name)
def test_each_help_page_has_an_example_that_parses(command):
    examples = re.findall(r"(?m)^  (icufed .*)", command.epilog)
    assert examples
    for line in examples:
        parse(line)


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("icufed biuld", "biuld"),
        ("icufed export site --out cdm --formt csv", "--formt"),
        ("icufed export site", "out"),
        ("icufed build --source csv --input a --out b --set featurs=paper", "featurs"),
        ("icufed run studies/absent.yml --out out", "absent"),
        ("dbt build --project-dir dbt_projct", "dbt_projct"),
    ],
)
def test_a_line_that_had_drifted_would_not_parse(line, error):
    with pytest.raises(Exception, match=error):
        parse(line)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings_that_exist(page):
    folder = CHECKOUT if page == "README.md" else CHECKOUT / "docs"
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = folder / (path or page)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", PAGES[target.name].lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@pytest.mark.slow
def test_the_shell_blocks_run_on_synthetic_data(tmp_path):
    for seed, name in enumerate("AB"):
        write_source("physionet2019", 150, seed, tmp_path / f"data/training_set{name}")
    for folder in ("studies", "dbt_project", "omop_mappings"):
        shutil.copytree(
            CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("target")
        )
    (tmp_path / ".venv").symlink_to(sys.prefix)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def follow(page):
        for line in block_lines(page):
            if not any(re.match(pattern, line) for pattern in NOT_RUN):
                smaller = re.sub(r"--stays \d+", "--stays 60", line)
                subprocess.run(smaller, shell=True, cwd=tmp_path, env=environment, check=True)

    follow("README.md")
    follow("synthetic.md")
    # What the other pages take the reader to have.
    shutil.copytree(tmp_path / "out/physionet2019/sites/b", tmp_path / "sites/new")
    pl.read_parquet(tmp_path / "sites/new/predictions.parquet").filter(
        arm="xgboost_pooled"
    ).write_csv(tmp_path / "scores.csv")
    for page in sorted(PAGES.keys() - {"README.md", "synthetic.md"}):
        follow(page)

    for made in (
        "out/physionet2019/report.html",
        "out/scores/report.html",
        "cdm/person.csv",
        "new.parquet",
    ):
        assert (tmp_path / made).stat().st_size
