"""Small stories in AmsterdamUMCdb's layout. Times are minutes from the first admission."""

import pytest

from tests.sources.small_release import Built, Release

FILE_NAMES = {"admissions": "Admissions.CSV", "drugitems": "DRUGITEMS.csv.gz"}
OXYGEN, CREATININE, PAO2_KPA, BASE_EXCESS, PLATELETS = 12279, 9941, 21214, 9994, 9964
EYE, MOTOR, VERBAL, REGISTRY_EYE, SAMPLE_SITE = 6732, 6734, 6735, 19638, 11646
NORADRENALINE, CEFAZOLIN, CEFTRIAXONE, BLOOD_CULTURE, RECTAL_SWAB = 7229, 9152, 9133, 9189, 9198
FIO2, DOSED, INTUBATED, GASES, REVISED, SWABBED, INFECTED, FIRST, READMITTED = range(1, 10)
WEEK = 7 * 1440


def ms(minutes):
    return minutes * 60_000


def stories():
    release = Release("aumc")

    def admit(stay, start=0, minutes=1440, **columns):
        usual = {"patientid": stay, "admissionid": stay, "agegroup": "60-69", "urgency": 1}
        usual |= {"admittedat": ms(start), "dischargedat": ms(start + minutes)}
        release.add("admissions", **usual | columns)

    def result(stay, minute, item, value, updated=None, tag="NUL"):
        row = {"measuredat": ms(minute), "updatedat": ms(updated or minute), "tag": tag}
        release.add(
            "numericitems", admissionid=stay, itemid=item, value=value, islabresult=1, **row
        )

    def choose(stay, item, code, label):
        row = {"valueid": code, "value": label, "measuredat": ms(30)}
        release.add("listitems", admissionid=stay, itemid=item, **row)

    def give(stay, minute, item, minutes=1, **dose):
        row = {"start": ms(minute), "stop": ms(minute + minutes)}
        release.add("drugitems", admissionid=stay, itemid=item, **row | dose)

    admit(FIO2)
    for minute, value in enumerate([0.4, 40, 4, 140]):
        result(FIO2, minute, OXYGEN, value)

    admit(DOSED, weightgroup="59-")
    pump = {"minutes": 60, "iscontinuous": 1, "rate": 99}
    give(DOSED, 0, NORADRENALINE, dose=0.6, doseunit="mg", doserateunit="uur", **pump)
    give(DOSED, 60, NORADRENALINE, dose=7, doseunit="µg", doserateunit="min", **pump)

    admit(INTUBATED)
    choose(INTUBATED, EYE, 4, "Geen reactie")
    choose(INTUBATED, MOTOR, 6, "Geen reactie")
    choose(INTUBATED, VERBAL, 8, "Geïntubeerd")
    choose(INTUBATED, REGISTRY_EYE, 12, "Spontane reactie")
    choose(INTUBATED, 16606, 2, "FFP\N{RIGHT SINGLE QUOTATION MARK}s")

    admit(GASES)
    for minute, site in [(-1, "art."), (60, "VEN."), (120, None)]:
        result(GASES, minute, PAO2_KPA, 10)
        if site:
            row = {"measuredat": ms(minute), "value": site}
            release.add("freetextitems", admissionid=GASES, itemid=SAMPLE_SITE, **row)
    result(GASES, 0, BASE_EXCESS, 4.5, tag="-")

    admit(REVISED, minutes=300)
    result(REVISED, 120, CREATININE, 450, updated=210)

    for stay, culture, drug in [
        (SWABBED, RECTAL_SWAB, CEFAZOLIN),
        (INFECTED, BLOOD_CULTURE, CEFTRIAXONE),
    ]:
        admit(stay)
        release.add("procedureorderitems", admissionid=stay, itemid=culture, registeredat=ms(720))
        give(stay, 840, drug)
        result(stay, 480, PLATELETS, 80)

    admit(FIRST, dateofdeath=ms(WEEK))
    admit(READMITTED, WEEK, patientid=FIRST, destination="Overleden", dateofdeath=ms(WEEK))
    result(READMITTED, WEEK + 30, PLATELETS, 200)
    return release


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    files = stories().write(tmp_path_factory.mktemp("aumc"), FILE_NAMES, encoding="cp1252")
    assert b"\x92" in (files / "listitems.csv").read_bytes()  # which Latin-1 lacks
    return Built("aumc", files, tmp_path_factory.mktemp("site"))


def test_fio2_is_read_as_a_fraction_or_in_percent_and_nothing_between(site):
    assert site.values(FIO2, "fio2") == [(0, 0, 40), (1, 1, 40)]
    assert site.rejected(OXYGEN) == {"implausible value": 2}


def test_a_dose_is_divided_by_the_weight_of_the_patients_band(site):
    assert site.doses(DOSED) == [("norepinephrine", 0, 60, 0.2), ("norepinephrine", 60, 120, 0.14)]


def test_codes_that_run_against_the_score_are_turned_and_the_tube_is_marked(site):
    assert site.values(INTUBATED, "gcs_eye") == [(30, 30, 1)]
    assert site.values(INTUBATED, "gcs_motor") == [(30, 30, 1)]
    assert site.rows("select is_intubated, gcs from clinical.glasgow_coma_scale") == [(True, 15)]


def test_a_registry_summary_is_listed_as_unmapped(site):
    assert ("listitems", str(REGISTRY_EYE), 1) in site.rows("from quality.unmapped_items")


def test_a_gas_is_arterial_unless_its_site_says_otherwise_even_before_admission(site):
    assert site.values(GASES, "pao2") == [(-1, 59, 75.0062), (120, 180, 75.0062)]
    assert site.rejected(PAO2_KPA) == {"not arterial": 1}


def test_the_tag_holds_the_sign(site):
    assert site.values(GASES, "base_excess") == [(0, 60, -4.5)]


def test_a_result_is_in_the_label_from_its_draw_and_an_input_from_its_last_update(site):
    assert site.scores(REVISED, "renal") == [0, 4, 4, 4, 4]
    assert site.scores(REVISED, "renal", clock="known") == [0, 0, 0, 4, 4]


def test_a_blood_culture_raises_suspicion_and_a_rectal_swab_with_prophylaxis_does_not(site):
    assert site.rows("select stay_id from clinical.suspected_infection") == [(INFECTED,)]
    query = "select stay_id, hour(suspected_at), hour(onset_at) from clinical.sepsis_onset"
    assert site.rows(query) == [(INFECTED, 12, 8)]


def test_two_stays_of_a_patient_are_one_person_in_one_split_on_one_timeline(site):
    counts = site.rows(f"""
        select count(distinct stay_id), count(distinct person_id), count(distinct split)
        from features.sepsis_window where stay_id >= {FIRST}""")
    assert counts == [(2, 1, 1)]
    assert site.values(READMITTED, "platelets") == [(30, 90, 200)]


def test_a_death_in_the_unit_is_timed_by_the_discharge_and_not_by_its_day(site):
    query = "select stay_id from clinical.icu_stay where died_at = discharged_at"
    assert site.rows(query) == [(READMITTED,)]
