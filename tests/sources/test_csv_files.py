"""A hospital's files as people save them, given straight to the loader."""

import gzip
import re
from datetime import datetime

import pytest

from dbt_project.loading.load import load_source
from icufed.database import connect
from icufed.errors import InputError

CLEAN = {
    "stays": """patient_id|stay_id|admitted_at|discharged_at|sex|age|care_unit
P1|007|2024-03-30 22:00|2024-03-31 06:00|F|61.5|Médecine
""",
    "events": """stay_id|item|time|value
007|Créat|2024-03-30 23:00|120.5
007|Trop|2024-03-31 04:00|<0.1
007|Mode|2024-03-31 04:00|BIPAP
007|Note|2024-03-31 05:00|seen
""",
    "drugs": """stay_id|item|started_at|rate|unit
007|Norad|2024-03-30 23:30|0.15|mg/h
""",
    "mapping": """item|variable|value|factor
Créat|creatinine||0.011312
Trop|troponin_i||
Mode|invasive_ventilation|BIPAP|
Norad|norepinephrine||
""",
}
QUERIES = {
    "stays": "select stay_id, admitted_at, discharged_at, age_years, care_unit from raw.stays",
    "events": "select stay_id, lower(item), time, value_number from raw.events",
    "drugs": "select started_at, rate from raw.drugs",
    "mapping": "select distinct variable, factor from raw.item_mapping order by all",
}
LOADED = {
    "stays": [("007", datetime(2024, 3, 30, 22), datetime(2024, 3, 31, 6), 61.5, "Médecine")],
    "events": [
        ("007", "créat", datetime(2024, 3, 30, 23), 120.5),
        ("007", "trop", datetime(2024, 3, 31, 4), 0.1),
        ("007", "mode", datetime(2024, 3, 31, 4), None),
    ],
    "drugs": [(datetime(2024, 3, 30, 23, 30), 0.15)],
    "mapping": [
        ("creatinine", 0.011312),
        ("invasive_ventilation", None),
        ("norepinephrine", None),
        ("troponin_i", None),
    ],
}


@pytest.fixture
def load(tmp_path):
    """Each of `changes` is an (old, new) pair for one file, or None to leave the file out."""
    folder = tmp_path / "l'export [é] {{ x }}"
    folder.mkdir()

    def load_files(save=str, reading={}, suffix=".csv", **changes):  # noqa: B006
        for name, text in CLEAN.items():
            if (change := changes.get(name, ("", ""))) is not None:
                saved = save(text.replace(*change))
                if isinstance(saved, str):
                    saved = saved.replace("|", ",").encode()
                (folder / (name + suffix)).write_bytes(saved)
        with connect() as warehouse:
            load_source(warehouse, "csv", str(folder), reading)
            return {name: warehouse.sql(query).fetchall() for name, query in QUERIES.items()}

    return load_files


def dates_as(spelling):
    return lambda text: re.sub(r"(2024)-(\d\d)-(\d\d)", spelling, text)


def header_as(respell):
    return lambda text: re.sub("^.*", lambda header: respell(header[0]), text)


def on_windows(text):
    return text.replace("|", ",").encode("windows-1252")


SAVED = {
    "clean": str,
    "semicolons and decimal commas": lambda text: text.replace("|", ";").replace(".", ","),
    "no-break spaces and padding": lambda text: text.replace("p|", "p\xa0|").replace("P|", "P\0|"),
    "tabs": lambda text: text.replace("|", "\t"),
    "bom and crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "stray spaces": lambda text: text.replace("|", " | "),
    "empty rows": lambda text: text.replace("\n", "\n\n|||\n"),
    "title": lambda text: "Export of 1 May\n\n" + text,
    "header in words": header_as(lambda header: header.replace("_", " ").title()),
    "other case": lambda text: text.replace("|Trop", "|TROP").replace("troponin_i", "Troponin I"),
    "day first": dates_as(r"\3.\2.\1"),
    "month first": dates_as(r"\2/\3/\1"),
    "utc": lambda text: re.sub(r" (\d\d:\d\d)", r"T\1:00Z", text),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_clean_result(load, form):
    assert load(SAVED[form]) == LOADED


def test_gzipped_files_are_read_and_a_truncated_one_refused(load):
    def packed(text):
        return gzip.compress(text.encode())

    assert load(packed, suffix=".CSV.gz") == LOADED
    with pytest.raises(InputError, match=r"Cannot read .*\.CSV\.gz"):
        load(lambda text: packed(text)[:-12], suffix=".CSV.gz")


def test_a_large_file_that_is_cut_short_is_refused(load):
    rows = "".join(f"007|Trop|2024-03-31 04:00|{n}\n" for n in range(20_000))

    def cut_if_large(text):
        packed = gzip.compress(text.encode())
        return packed[:-1000] if len(packed) > 2000 else packed

    with pytest.raises(InputError, match=r"Cannot read .*events\.csv\.gz"):
        load(cut_if_large, suffix=".csv.gz", events=("seen\n", "seen\n" + rows))


def test_another_encoding_names_the_setting_that_reads_it(load):
    with pytest.raises(InputError, match=r"mapping.csv is not UTF-8.*encoding=windows-1252"):
        load(on_windows)
    assert load(on_windows, {"encoding": "windows-1252"}) == LOADED


def test_a_message_names_the_file_and_not_its_converted_copy(load):
    with pytest.raises(InputError, match=r"l'export.*stays.csv has no column stay_id"):
        load(on_windows, {"encoding": "windows-1252"}, stays=("stay_id", "case"))


def test_an_ambiguous_date_names_the_setting_that_reads_it(load):
    change = ("2024-03-30", "03/04/2024")
    with pytest.raises(InputError, match=r"drugs.csv: '03/04/2024 23:30'.*set date_order"):
        load(drugs=change)
    [(started_at, _)] = load(reading={"date_order": "day_first"}, drugs=change)["drugs"]
    assert started_at == datetime(2024, 4, 3, 23, 30)


def test_an_ambiguous_number_names_the_setting_that_reads_it(load):
    change = ("0.15", '"1,250"')
    with pytest.raises(InputError, match=r"drugs.csv: '1,250'.*set decimal_mark"):
        load(drugs=change)
    assert load(reading={"decimal_mark": "."}, drugs=change)["drugs"][0][1] == 1250


def test_thousands_may_be_spaced_and_a_minus_typeset(load):
    loaded = load(events=("120.5", "1\u202f250.5"), mapping=("0.011312", "\u22121 000"))
    assert loaded["events"][0][3] == 1250.5
    assert loaded["mapping"][0] == ("creatinine", -1000)


def test_a_table_in_two_forms_is_refused_since_one_may_be_stale(load):
    load()
    with pytest.raises(InputError, match=r"stays\.csv and .*stays\.tsv would both be read"):
        load(suffix=".tsv")


def test_a_time_zone_takes_out_the_hour_that_daylight_saving_skips(load):
    [(_, admitted_at, discharged_at, *_)] = load(reading={"time_zone": "Europe/Paris"})["stays"]
    assert (admitted_at, discharged_at) == (datetime(2024, 3, 30, 21), datetime(2024, 3, 31, 4))


def test_a_time_in_the_hour_that_autumn_repeats_is_the_later_one(load):
    change = ("2024-03-30 23:30", "2024-10-27 02:30")
    [(started_at, _)] = load(reading={"time_zone": "Europe/Paris"}, drugs=change)["drugs"]
    assert started_at == datetime(2024, 10, 27, 1, 30)


def test_offsets_in_one_file_only_need_the_time_zone_of_the_others(load):
    change = ("23:30", "23:30:00+01:00")
    with pytest.raises(InputError, match=r"drugs.csv have a UTC offset.*Set time_zone"):
        load(drugs=change)
    loaded = load(reading={"time_zone": "Europe/Paris"}, drugs=change)
    assert loaded["drugs"][0][0] == datetime(2024, 3, 30, 22, 30)
    assert loaded["events"][0][2] == datetime(2024, 3, 30, 22)


def test_drugs_are_optional_and_unmapped_rows_may_hold_anything(load):
    loaded = load(drugs=None, events=("2024-03-31 05:00|seen", 'yesterday|"1,5"'))
    assert loaded == LOADED | {"drugs": []}


def test_a_row_given_twice_is_no_conflict(load):
    assert load(mapping=("Trop|", "TROP|troponin_i||\nTrop|")) == LOADED


REFUSED = {
    "Unknown variable 'creatinin'. Did you mean 'creatinine'": {
        "mapping": ("creatinine", "creatinin")
    },
    "mapping.csv, item 'Trop': Two rows disagree on the variable: troponin_t and troponin_i": {
        "mapping": ("Trop|", "trop|troponin_t||\nTrop|")
    },
    "item 'Créat': .* factor not 0": {"mapping": ("0.011312", "0")},
    "troponin_i has no item": {"mapping": ("Trop|", "|")},
    "its variable must be 'antibiotic'": {"mapping": ("Trop|", "*|")},
    "mapping.csv has no column variable": {"mapping": ("variable", "concept")},
    "events.csv: .*more or fewer fields": {"events": ("120.5", "120,5")},
    "events.csv: cannot read '30/03/24 23:00' in column time": {
        "events": ("2024-03-30", "30/03/24")
    },
    "drugs.csv: cannot read 'fast' in column rate": {"drugs": ("0.15", "fast")},
    "name the stay '7', which the stays file writes as '007'": {"drugs": ("007", "7")},
    "No event belongs to a listed stay": {"events": ("007", "P1")},
    "No row of the events file has an item that the mapping names": {"events": ("007|", "007|x")},
    r"1.2E\+15, which a spreadsheet has rounded": {"stays": ("P1", "1.2E+15")},
    "the sex '2'": {"stays": ("|F|", "|2|")},
    "the age '60-69'": {"stays": ("61.5", "60-69")},
    "the day of discharge but not the time, as for stay 007": {"stays": (" 06:00", "")},
    "cannot read 'ten' in column factor as a number": {
        "mapping": ("troponin_i||", "troponin_i||ten")
    },
    "the day of admission but not the time": {"stays": (" 22:00", "")},
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_is_refused_with_its_cause(load, message):
    with pytest.raises(InputError, match=message):
        load(**REFUSED[message])
