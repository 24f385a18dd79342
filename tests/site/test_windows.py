"""Windows, labels and splits of random patients, against a plain reading of the definitions."""

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from dbt_project.loading.layout import declared_tables
from flows.build import build_site

COLUMNS = list(declared_tables("physionet2019")[0].types)[1:]
PATIENTS = 400


def random_patient(number):
    random = np.random.default_rng(number)
    length, first_hour = int(random.integers(1, 40)), int(random.choice([1, 1, 1, 4, 30]))
    first_positive = random.integers(0, length) if random.random() < 0.3 else length

    def sparse(low, high, share):
        return np.where(random.random(length) < share, random.integers(low, high, length), np.nan)

    return pl.DataFrame(dict.fromkeys(COLUMNS, np.full(length, np.nan))).with_columns(
        hr=sparse(50, 150, 0.8),
        lactate=sparse(1, 9, 0.2),
        age=pl.lit(random.integers(20, 90)),
        iculos=np.arange(length) + first_hour,
        sepsislabel=(np.arange(length) >= first_positive).astype(int),
    )


def features_of(folder, numbers, **settings):
    (folder / "files").mkdir()
    for number in numbers:
        random_patient(number).write_csv(folder / "files" / f"p{number:06}.psv", separator="|")
    site = build_site("physionet2019", folder / "files", folder / "site", settings=settings)
    return pl.read_parquet(site.features("sepsis_vitals"))


def expected_windows(patient):
    positive = patient.filter(sepsislabel=1)["iculos"]
    onset = positive[0] if len(positive) else np.inf
    for row in range(5, len(patient)):
        hour = patient["iculos"][row]
        yield {
            "hours_since_admission": hour,
            "is_eligible": bool(hour < onset),
            **{f"label_{ahead}h": int(hour < onset <= hour + ahead) for ahead in (3, 6, 12)},
            **{f"x_heart_rate_lag{lag}": patient["hr"][row - lag] for lag in range(6)},
            **{f"x_lactate_lag{lag}": patient["lactate"][row - lag] for lag in range(6)},
            "x_age_years_lag0": patient["age"][0],
        }


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    return features_of(tmp_path_factory.mktemp("all"), range(PATIENTS))


def test_every_window_matches_its_file(features):
    rows = [row for n in range(PATIENTS) for row in expected_windows(random_patient(n))]
    expected = pl.DataFrame(rows).fill_nan(None)
    actual = features.select(expected.columns)
    assert_frame_equal(actual, expected, check_dtypes=False, check_row_order=False)


def test_the_inputs_are_six_hours_of_39_variables(features):
    assert len([name for name in features.columns if name.startswith("x_")]) == 6 * 39


def test_persons_are_split_about_80_10_10(features):
    persons = features.unique(["person_id", "split"])
    assert persons["person_id"].is_unique().all()
    shares = dict(persons["split"].value_counts(normalize=True).iter_rows())
    assert shares == pytest.approx({"train": 0.8, "validation": 0.1, "test": 0.1}, abs=0.05)


def test_nobody_changes_side_when_other_patients_come_and_go(features, tmp_path):
    fewer = features_of(tmp_path, range(0, PATIENTS, 3))
    assert len(fewer) > 1000
    assert_frame_equal(
        fewer, features.join(fewer, on="person_id", how="semi", maintain_order="left")
    )


@pytest.mark.slow
def test_stratifying_and_thinning(tmp_path):
    thinned = features_of(tmp_path, range(PATIENTS), stratify_splits=True, windows_per_stay=2.5)
    persons = thinned.group_by("person_id", "split").agg(pl.len(), pl.col("onset_at").first())
    assert persons["len"].max() == 3
    assert persons["len"].mean() == pytest.approx(2.5, abs=0.15)
    septic = persons.drop_nulls("onset_at")
    assert (septic["split"] == "train").mean() == pytest.approx(0.8, abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hospital", "eligible", "positive"), [("A", 672_839, 7_800), ("B", 652_555, 4_705)]
)
def test_the_real_hospitals_have_the_known_counts(
    challenge_2019, tmp_path, hospital, eligible, positive
):
    files = challenge_2019 / f"training_set{hospital}"
    site = build_site("physionet2019", files, tmp_path / "site")
    windows = pl.scan_parquet(site.features("sepsis_vitals")).filter("is_eligible")
    assert windows.select(pl.len(), pl.sum("label_6h")).collect().row(0) == (eligible, positive)
