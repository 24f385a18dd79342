"""Faults that users of similar tools have reported, each as one patient of a small hospital."""

import duckdb
import pytest

from flows.build import build_site
from icufed.errors import InputError
from tests.clinical.mimic_files import Hospital, at

HEART_RATE, SPO2_ALARM, CELSIUS, FAHRENHEIT, FIO2 = 220045, 226253, 223762, 223761, 223835
EYE, MOTOR, VERBAL, SET_PEEP, TOTAL_PEEP = 220739, 223901, 223900, 220339, 224700
PLATELETS, CREATININE, PO2, SAMPLE_SITE = 51265, 50912, 50821, 52033
FOLEY, IRRIGANT_IN, IRRIGANT_OUT = 226559, 227488, 227489
NOREPINEPHRINE, VENTILATION, BLOOD_CULTURE, ANORECTAL_CULTURE = 221906, 225792, 70012, 70006

(FRACTIONS, INTUBATED, MILLIGRAMS, TWO_ITEMS, IRRIGATED, EARLY_URINE, SEPTIC, TWO_SUSPICIONS,
 SWABBED, LATE_RESULT, MINUTES, TOTAL_ABOVE_SET, WEANED, VENOUS, PREVALENT, FIRST_STAY,
 SECOND_STAY) = range(1, 18)  # fmt: skip


def hospital():
    ward = Hospital()

    patient = ward.admit(FRACTIONS)
    for hour, charted in enumerate([0.4, 40, 4, 140], 1):
        patient.chart(hour, FIO2, charted)

    patient = ward.admit(INTUBATED)
    patient.chart(1, EYE, 1)
    patient.chart(1, MOTOR, 1)
    patient.chart(1, VERBAL, 1, "No Response-ETT")

    ward.admit(MILLIGRAMS).infuse(1, 3, NOREPINEPHRINE, 0.0002, "mg/kg/min")

    patient = ward.admit(TWO_ITEMS)
    patient.chart(1, CELSIUS, 38)
    patient.chart(2, FAHRENHEIT, 98.6)
    for hour in range(3):
        patient.chart(hour, SPO2_ALARM, 88)

    patient = ward.admit(IRRIGATED)
    for hour, volume_in, volume_out in [(12, 3000, 3200), (25, 2000, 1500)]:
        patient.output(hour, IRRIGANT_IN, volume_in)
        patient.output(hour, IRRIGANT_OUT, volume_out)

    patient = ward.admit(EARLY_URINE)
    for hour in range(1, 31):
        patient.output(hour, FOLEY, 40 if hour <= 3 else 10)

    patient = ward.admit(SEPTIC)
    patient.lab(8, PLATELETS, 90)
    patient.culture(12, BLOOD_CULTURE)
    patient.prescribe(14, "CefePIME")

    patient = ward.admit(TWO_SUSPICIONS, hours=170)
    patient.lab(144, PLATELETS, 90)
    for hour in (0, 140):
        patient.culture(hour, BLOOD_CULTURE)
        patient.prescribe(hour + 1, "Vancomycin")

    patient = ward.admit(SWABBED)
    patient.lab(8, PLATELETS, 90)
    patient.culture(9, ANORECTAL_CULTURE)
    patient.prescribe(10, "Cefazolin")

    ward.admit(LATE_RESULT).lab(10, CREATININE, 2.5, stored=11.5)

    patient = ward.admit(MINUTES)
    patient.infuse(3 - 1 / 60, 3 + 1 / 60, NOREPINEPHRINE, 0.05)
    patient.lab(-1 / 60, PLATELETS, 40)

    patient = ward.admit(TOTAL_ABOVE_SET)
    patient.procedure(0, 20, VENTILATION)
    patient.chart(6, TOTAL_PEEP, 11)
    for hour in (2, 6, 10):
        patient.chart(hour, SET_PEEP, 8)

    patient = ward.admit(WEANED)
    patient.procedure(0, 40, VENTILATION)
    for hour in range(1, 40):
        patient.chart(hour, SET_PEEP, 10 if hour < 30 else 6)
        patient.chart(hour, HEART_RATE, 100 + hour)

    patient = ward.admit(VENOUS)
    patient.chart(1, FIO2, 50)
    for specimen, site, po2 in [(1, "VEN.", 40), (2, "ART.", 175)]:
        patient.lab(2, PO2, po2, specimen=specimen)
        patient.lab(2, SAMPLE_SITE, text=site, specimen=specimen)

    patient = ward.admit(PREVALENT)
    patient.culture(-30, BLOOD_CULTURE)
    patient.prescribe(-29, "Meropenem")
    patient.lab(-3, PLATELETS, 90)

    ward.admit(FIRST_STAY)
    ward.admit(SECOND_STAY, person=FIRST_STAY, after=500)
    return ward


def built(tmp_path_factory, **settings):
    files = hospital().write(tmp_path_factory.mktemp("files"))
    settings["weaning_min_completeness"] = 0
    site = build_site("mimic_iv", files, files.with_name(f"{files.name}-site"), settings=settings)

    def query(sql, *values):
        with duckdb.connect(site.warehouse, read_only=True) as warehouse:
            warehouse.execute("set file_search_path = ?", [str(site.folder)])
            return warehouse.execute(sql, values).fetchall()

    return query


@pytest.fixture(scope="module")
def query(tmp_path_factory):
    return built(tmp_path_factory)


@pytest.fixture(scope="module")
def query_with_options(tmp_path_factory):
    return built(tmp_path_factory, intubated_gcs="as_charted", suspicion="first_with_sofa")


def measured(query, stay):
    sql = "select value_as_number from omop.measurement where visit_detail_id = ?"
    return [value for (value,) in query(sql + " order by measurement_datetime", stay)]


def scores(query, organ, stay):
    """The organ's score by hour after admission."""
    sql = f"select {organ} from clinical.sofa_hourly where stay_id = ? order by ends_at"
    return {hour: score for hour, (score,) in enumerate(query(sql, stay), 1)}


def onset(query, stay):
    columns = "onset_at, suspected_at, culture_at, antibiotic_at"
    return query(f"select {columns} from clinical.sepsis_onset where stay_id = ?", stay)


def test_fio2_is_a_fraction_a_percentage_or_rejected(query):
    assert measured(query, FRACTIONS) == [40, 40]
    rejected = "select reason, row_count from quality.rejected_rows where variable = 'fio2'"
    assert query(rejected) == [("implausible value", 2)]


def test_an_intubated_patient_scores_0_unless_scored_as_charted(query, query_with_options):
    marked = "select is_intubated from clinical.glasgow_coma_scale where person_id = ?"
    assert query(marked, INTUBATED) == [(True,)]
    assert scores(query, "cns", INTUBATED)[1] == 0
    assert scores(query_with_options, "cns", INTUBATED)[1] == 4


def test_a_rate_in_milligrams_is_converted_and_not_carried_once_stopped(query):
    rate = "select rate_ug_kg_min from omop.drug_exposure where person_id = ?"
    assert query(rate, MILLIGRAMS) == [(0.2,)]
    cardiovascular = scores(query, "cardiovascular", MILLIGRAMS)
    assert [cardiovascular[hour] for hour in (2, 26, 27)] == [4, 4, 0]


def test_both_items_of_a_variable_are_read_and_an_unmapped_one_is_counted(query):
    assert measured(query, TWO_ITEMS) == [38, 37]
    unmapped = "select item, row_count from quality.unmapped_items"
    assert query(unmapped) == [(str(SPO2_ALARM), 3)]


def test_irrigant_is_subtracted_and_a_deficit_is_not_anuria(query):
    assert measured(query, IRRIGATED) == [200, None]
    assert set(scores(query, "renal", IRRIGATED).values()) == {0}


def test_urine_scores_only_once_a_day_is_covered(query):
    renal = scores(query, "renal", EARLY_URINE)
    assert [renal[hour] for hour in (3, 23, 24)] == [0, 0, 3]


def test_onset_may_precede_the_suspicion_that_confirms_it(query):
    assert onset(query, SEPTIC) == [(at(8), at(12), at(12), at(14))]
    windows = "select is_eligible, label_3h from features.sepsis_sofa where stay_id = ? limit 4"
    assert query(windows, SEPTIC) == [(True, 1), (True, 1), (False, 0), (False, 0)]


def test_only_the_first_suspicion_counts_unless_asked(query, query_with_options):
    assert onset(query, TWO_SUSPICIONS) == []
    assert onset(query_with_options, TWO_SUSPICIONS) == [(at(144), at(140), at(140), at(141))]


def test_a_swab_and_prophylaxis_are_no_suspicion(query):
    assert query("from clinical.suspected_infection where stay_id = ?", SWABBED) == []


def test_a_result_labels_from_its_draw_and_is_an_input_from_its_release(query):
    renal = scores(query, "renal", LATE_RESULT)
    assert (renal[9], renal[10], renal[60]) == (0, 2, 2)
    inputs = """
        select x_creatinine, x_creatinine_lag0, sepsis_sofa.rule_sofa
        from features.sepsis_sofa join features.sepsis_vitals using (stay_id, predicted_at)
        where stay_id = ? and predicted_at = ?
    """
    assert query(inputs, LATE_RESULT, at(11)) == [(None, None, 0)]
    assert query(inputs, LATE_RESULT, at(12)) == [(2.5, 2.5, 2)]


def test_minutes_are_not_rounded_to_hours(query):
    length = """
        select epoch(drug_exposure_end_datetime - drug_exposure_start_datetime)
        from omop.drug_exposure where person_id = ?
    """
    assert query(length, MINUTES) == [(120,)]
    before_admission = "select visit_detail_id from omop.measurement where person_id = ?"
    assert query(before_admission, MINUTES) == [(None,)]
    assert scores(query, "coagulation", MINUTES)[1] == 3


def test_total_peep_is_neither_a_rise_nor_a_reduction(query):
    assert query("select peep from clinical.peep_level where stay_id = ?", TOTAL_ABOVE_SET) == [
        (8,)
    ]


def test_a_weaning_row_holds_the_day_before_the_reduction(query):
    columns = "predicted_at, label, x_peep_lag0, x_heart_rate_lag0, x_heart_rate_lag23"
    assert query(f"select {columns} from features.weaning") == [(at(30), 1, 10, 129, 106)]
    assert len(query("describe select columns('^x_') from features.weaning")) == 936


def test_a_venous_gas_is_not_scored(query):
    assert scores(query, "respiration", VENOUS)[2] == 1


def test_a_patient_who_arrives_septic_is_never_a_negative(query):
    eligible = "select count(*), bool_or(is_eligible) from features.sepsis_sofa where stay_id = ?"
    assert query(eligible, PREVALENT) == [(55, False)]


def test_two_stays_of_one_patient_are_one_person_in_one_split(query):
    counts = """
        select count(distinct stay_id), count(distinct person_id), count(distinct split)
        from features.sepsis_vitals where stay_id in (?, ?)
    """
    assert query(counts, FIRST_STAY, SECOND_STAY) == [(2, 1, 1)]


def test_every_row_of_the_files_is_accounted_for(query):
    counted = "select source_table, mapped + unmapped + rejected from quality.row_counts"
    events = {name: len(rows) for name, rows in hospital().tables.items()}
    assert dict(query(counted)) == events | {"admissions": 0, "icustays": 0, "patients": 0}


def test_a_site_without_cultures_is_sent_to_the_antibiotics_only_rule(tmp_path):
    ward = hospital()
    ward.tables["microbiologyevents"].clear()
    (tmp_path / "files").mkdir()
    with pytest.raises(InputError, match="sepsis_definition=antibiotics_only"):
        build_site("mimic_iv", ward.write(tmp_path / "files"), tmp_path / "site")
    assert not (tmp_path / "site").exists()
