"""Six made-up patients, admitted at midnight, so that an hour of the stay is one of the clock."""

import stat
from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from flows.build import build_site
from flows.explain import explain_stay
from flows.explain.account import account_of
from flows.explain.record import read_stay
from icufed.errors import InputError
from synthetic.generate import source_stay_id, write_source

UNIT = "<b>$x$</b>"
# Per stay, (hour, item, value). Each item is named after its variable.
EVENTS = {
    "../septic": [
        (1, "heart_rate", 90),
        (20, "blood_culture", ""),
        (22, "vancomycin", ""),
        (24.5, "platelets", 60),
        *((hour, "invasive_ventilation", "") for hour in (0, 10, 20, 30)),
        *((hour, "peep", peep) for hour, peep in ((1, 10), (5, 8), (10, 12), (20, 5), (30, 5))),
    ],
    "mild": [
        *((hour, "blood_culture", "") for hour in (10, 40)),
        *((hour, "ceftriaxone", "") for hour in (11, 41)),
        (12, "platelets", 120),
    ],
    "uncultured": [(5, "ceftriaxone", "")],
    "arrived": [(-5, "blood_culture", ""), (-4, "meropenem", ""), (-3, "platelets", 40)],
    "arrived long after": [
        (-30, "blood_culture", ""),
        (-29, "meropenem", ""),
        (-3, "platelets", 40),
    ],
    "empty": [],
}


def at(hour):
    return f"{datetime(2024, 1, 1) + timedelta(hours=hour):%Y-%m-%d %H:%M}"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    events = [(stay, *event) for stay, events in EVENTS.items() for event in events]
    tables = {
        "stays": ["patient_id,stay_id,admitted_at,discharged_at,sex,age,care_unit"]
        + [f"{stay},{stay},{at(0)},{at(48)},F,61,{UNIT}" for stay in EVENTS],
        "events": ["stay_id,item,time,value"]
        + [f"{stay},{item},{at(hour)},{value}" for stay, hour, item, value in events],
        "mapping": ["item,variable", *{f"{item},{item}" for _, _, item, _ in events}],
    }
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="module")
def site(files, tmp_path_factory):
    settings = {"weaning_variables": "peep heart_rate"}
    return build_site("csv", files, tmp_path_factory.mktemp("site"), settings=settings)


def account(site, stay):
    return " ".join(" ".join(lines) for lines in account_of(read_stay(site, stay)).values())


@pytest.mark.parametrize(
    ("stay", "sentence"),
    [
        ("../septic", "Female, aged 61."),
        ("../septic", "suspected at hour 20.0: a blood culture at hour 20.0 and vancomycin from"),
        ("../septic", "Septic from hour 25.0 (2024-01-02 01:00)."),
        ("../septic", "above its baseline of 0. It was 2: coagulation 2 (platelets 60 "),
        ("../septic", "While the patient is intubated, the GCS counts as 15."),
        ("../septic", "Hours eligible for prediction: 19,"),
        ("../septic", "within 3 h in 3 of them, within 6 h in 6 and within 12 h in 12."),
        ("../septic", "8 cmH2O at hour 5.0: failure, PEEP rose again at hour 10.0. Left out of"),
        ("../septic", "Reduced from 12 to 5 cmH2O at hour 20.0: success."),
        ("arrived long after", "That was before admission, and SOFA was 3 on arrival"),
        ("mild", "SOFA was at most 1 above its baseline between hours -2.0 and 22.0"),
        ("mild", "suspected again later, but only the first counts"),
        ("uncultured", "since no blood culture goes with the antibiotics"),
        (
            "arrived",
            "sepsis on arrival, which cannot be predicted. No hour of this stay is eligible",
        ),
        ("empty", "since no systemic antibiotic is recorded"),
        ("empty", "No invasive ventilation is recorded"),
    ],
)
def test_the_account_says_why(site, stay, sentence):
    assert sentence in account(site, stay)


def test_the_page_opens_offline_in_the_site_and_only_for_its_owner(site, open_offline):
    text = explain_stay(site, "../septic")
    (file,) = (site.folder / "stays").iterdir()
    assert text.endswith(f"Timeline: {file}")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    page = open_offline(file)
    assert f"Admitted to {UNIT} at" in page.inner_text("main")
    drawn = page.locator("svg").first.text_content()
    assert all(label in drawn for label in ("vancomycin", "sepsis onset", "failed reduction"))
    assert "2: platelets 60 " in page.content()


def test_a_stay_with_no_data_is_found_by_our_id_and_written_where_asked(site, tmp_path):
    our_id = str(read_stay(site, "empty").stay["stay_id"])
    assert explain_stay(site, our_id, tmp_path / "é" / "a.html").startswith("Stay empty\n")
    assert [file.name for file in (tmp_path / "é").iterdir()] == ["a.html"]
    with pytest.raises(InputError, match="Cannot write"):
        explain_stay(site, our_id, site.warehouse)


def test_an_unknown_stay_is_refused_with_the_nearest(site):
    with pytest.raises(InputError, match=r"no stay 'Mild'. The nearest ids are mild,"):
        explain_stay(site, "Mild")


def test_a_task_that_the_site_lacks_is_left_out(site):
    assert "Septic" not in account(replace(site, tasks=["weaning"]), "../septic")
    assert "Left out" not in account(replace(site, tasks=["sepsis_sofa"]), "../septic")


@pytest.mark.slow
def test_a_site_built_for_weaning_alone_is_explained(files, tmp_path):
    text = explain_stay(build_site("csv", files, tmp_path / "site", ["weaning"]), "../septic")
    assert "12 to 5 cmH2O at hour 20.0: success" in text
    assert "Sepsis" not in text


@pytest.mark.slow
def test_a_source_without_sofa_is_explained_by_its_own_label(tmp_path):
    write_source("physionet2019", 60, 1, tmp_path / "files")
    site = build_site("physionet2019", tmp_path / "files", tmp_path / "site")
    text = explain_stay(site, source_stay_id("physionet2019", 0))
    assert "the source's own label" in text
    assert "this patient is simulated" in text
    assert "SOFA" not in text
