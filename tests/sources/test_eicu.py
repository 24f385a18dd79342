"""Small stories in eICU's layout, one stay each. Times are minutes from unit admission."""

from datetime import datetime

import pytest

from icufed.errors import InputError
from tests.sources.small_release import Built, Release

FILE_NAMES = {
    "patient": "PATIENT.CSV.GZ",
    "infusiondrug": "infusionDrug.csv.gz",
    "respiratorycharting": "respiratoryCharting.csv",
    "intakeoutput": "IntakeOutput.csv.gz",
}
OUTPUTS = "flowsheet|Flowsheet Cell Labels|I&O|Output (ml)|"
FIO2, DOSED, UNDOSED, URINE, VENTILATED, EARLY, REVISED, UNWEIGHED, INFECTED = range(1, 10)
FIRST_UNIT, SECOND_UNIT, OTHER_ADMISSION = 12, 11, 10


def stories():
    release = Release("eicu")

    def admit(stay, minutes=1440, **columns):
        usual = {
            "patientunitstayid": stay,
            "patienthealthsystemstayid": stay,
            "uniquepid": f"002-{stay}",
            "age": "60",
            "unitadmittime24": "08:00:00",
            "hospitaladmitoffset": -60,
            "unitdischargeoffset": minutes,
        }
        release.add("patient", **usual | columns)

    def ventilator(stay, minute, label, value):
        row = {"respchartoffset": minute, "respchartvaluelabel": label, "respchartvalue": value}
        release.add("respiratorycharting", patientunitstayid=stay, **row)

    def infuse(stay, minute, drug, rate):
        row = {"infusionoffset": minute, "drugname": drug, "drugrate": rate}
        release.add("infusiondrug", patientunitstayid=stay, **row)

    def lab(stay, minute, name, value, revised):
        row = {"labresultoffset": minute, "labresultrevisedoffset": revised}
        release.add("lab", patientunitstayid=stay, labname=name, labresult=value, **row)

    def output(stay, minute, label, volume):
        row = {"cellpath": OUTPUTS + label, "celllabel": label, "cellvaluenumeric": volume}
        row |= {"intakeoutputoffset": minute, "outputtotal": 500}
        release.add("intakeoutput", patientunitstayid=stay, **row)

    admit(FIO2)
    for minute, value in enumerate(["0.4", "40", "4", "140", "40%"]):
        ventilator(FIO2, minute, "FiO2", value)

    admit(DOSED, admissionweight=50)
    infuse(DOSED, 30, "NOREPINEPHRINE (mcg/min)", "7")
    infuse(DOSED, 90, "Norepinephrine (mcg/min)", "0")
    admit(UNWEIGHED, dischargeweight=50)
    infuse(UNWEIGHED, 30, "Norepinephrine (mcg/min)", "7")
    admit(UNDOSED, admissionweight=50)
    infuse(UNDOSED, 30, "Epinephrine ()", "12")

    admit(URINE)
    output(URINE, 60, "Urine", 200)
    output(URINE, 60, "Drain", 300)

    admit(VENTILATED)
    row = {"respcarestatusoffset": 120, "ventstartoffset": 120, "ventendoffset": 0}
    release.add("respiratorycare", patientunitstayid=VENTILATED, **row)
    for minute in range(120, 901, 60):
        ventilator(VENTILATED, minute, "PEEP", 8 if minute < 600 else 5)

    admit(EARLY, unitadmittime24="10:59:00")
    for minute in (-1, 2):
        row = {"observationoffset": minute, "heartrate": 80}
        release.add("vitalperiodic", patientunitstayid=EARLY, **row)

    admit(REVISED, minutes=420)
    lab(REVISED, 120, "creatinine", 5.1, revised=210)
    lab(REVISED, 120, "creatinine", 1.5, revised=390)

    admit(INFECTED, minutes=7200)
    row = {"drughiclseqno": 4042, "drugstartoffset": 1200, "drugstopoffset": 6000}
    release.add("medication", patientunitstayid=INFECTED, routeadmin="IV", **row)
    lab(INFECTED, 1500, "platelets x 1000", 80, revised=1530)

    # One person: two units in a fatal hospital stay, and an admission that sorts after it.
    fatal = {"uniquepid": "002-10", "patienthealthsystemstayid": 100}
    admit(FIRST_UNIT, **fatal)
    transfer = {"hospitaladmitoffset": -1500, "unitdischargestatus": "Expired"}
    admit(SECOND_UNIT, **fatal | transfer)
    admit(OTHER_ADMISSION, uniquepid="002-10", patienthealthsystemstayid=101)
    output(FIRST_UNIT, 1400, "Urine", 150)
    output(SECOND_UNIT, -40, "Urine", 150)
    lab(FIRST_UNIT, 1400, "total bilirubin", 7, revised=1410)
    return release


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return stories().write(tmp_path_factory.mktemp("eicu"), FILE_NAMES)


@pytest.fixture(scope="module")
def site(files, tmp_path_factory):
    return Built("eicu", files, tmp_path_factory.mktemp("site"))


def test_fio2_is_read_as_a_fraction_or_in_percent_and_nothing_between(site):
    assert site.values(FIO2, "fio2") == [(0, 0, 40), (1, 1, 40), (4, 4, 40)]
    assert site.rejected("FiO2") == {"implausible value": 2}


def test_a_rate_is_divided_by_the_patients_own_weight(site):
    assert site.doses(DOSED) == [("norepinephrine", 30, 90, 0.14)]
    assert site.scores(DOSED, "cardiovascular")[0] == 4


def test_no_weight_is_assumed_or_taken_from_discharge(site):
    assert site.doses(UNWEIGHED) == [("norepinephrine", 30, 270, None)]
    assert site.scores(UNWEIGHED, "cardiovascular")[0] == 3


def test_an_infusion_with_no_unit_is_on_the_drug_with_its_dose_unknown(site):
    assert site.doses(UNDOSED) == [("epinephrine", 30, 270, None)]
    assert site.scores(UNDOSED, "cardiovascular")[0] == 3


def test_urine_is_its_own_cell_and_not_the_total_output(site):
    assert site.values(URINE, "urine_output") == [(60, 60, 200)]
    assert site.rows("from quality.unmapped_items") == [("intakeoutput", "Drain", 1)]


def test_ventilation_with_no_end_offset_ends_with_the_charting(site):
    periods = site.rows("""
        select stay_id, date_diff('minute', admitted_at, started_at),
            date_diff('minute', admitted_at, ended_at)
        from clinical.ventilation_period join clinical.icu_stay using (person_id)""")
    assert periods == [(VENTILATED, 120, 900)]
    episodes = site.rows("select stay_id, peep_before, peep_after from clinical.peep_episode")
    assert episodes == [(VENTILATED, 8, 5)]


def test_offsets_count_from_the_clock_time_of_admission_in_both_directions(site):
    times = site.rows(f"""select measurement_datetime from omop.measurement
        where visit_detail_id = {EARLY} order by all""")
    assert times == [(datetime(2000, 1, 1, 10, 58),), (datetime(2000, 1, 1, 11, 1),)]


def test_a_label_uses_the_last_revision_and_an_input_each_one_once_released(site):
    assert site.scores(REVISED, "renal") == [0, 1, 1, 1, 1, 1, 1]
    assert site.scores(REVISED, "renal", clock="known") == [0, 0, 0, 4, 4, 4, 4]


def test_an_order_with_only_a_drug_code_starts_a_suspicion(site):
    onsets = site.rows("""
        select stay_id, date_diff('minute', admitted_at, suspected_at),
            date_diff('minute', admitted_at, onset_at)
        from clinical.sepsis_onset join clinical.icu_stay using (stay_id)""")
    assert onsets == [(INFECTED, 1200, 1500)]


def test_the_stays_of_one_patient_are_one_person_in_one_split(site):
    counts = site.rows(f"""
        select count(distinct stay_id), count(distinct person_id), count(distinct split)
        from features.sepsis_window where stay_id >= {OTHER_ADMISSION}""")
    assert counts == [(3, 1, 1)]


def test_units_of_one_hospital_stay_share_a_timeline_and_other_admissions_do_not(site):
    assert site.scores(SECOND_UNIT, "liver")[0] == 3
    assert set(site.scores(OTHER_ADMISSION, "liver")) == {0}


def test_urine_that_two_unit_stays_repeat_counts_once(site):
    both = site.values(FIRST_UNIT, "urine_output") + site.values(SECOND_UNIT, "urine_output")
    assert [volume for *_, volume in both] == [150]


def test_invented_dates_change_neither_age_nor_survival(site):
    query = f"select age_years, died_at from clinical.icu_stay where stay_id = {OTHER_ADMISSION}"
    assert site.rows(query) == [(60, None)]


def test_without_cultures_the_culture_rule_stops_and_names_the_other(files, tmp_path):
    with pytest.raises(InputError, match="sepsis_definition=antibiotics_only"):
        Built("eicu", files, tmp_path, sepsis_definition="sepsis3")
