"""Prediction files as people save them."""

import gzip
import re
from datetime import datetime

import pytest

from flows.evaluate import evaluate_file
from icufed.errors import InputError
from modeling.evaluation.score_file import read_scores

CLEAN = """stay_id|predicted_at|split|label|score|care_unit
007|2024-03-30 23:00|test|0|0.25|Médecine
7|2024-03-31 04:00|test|1|0.5|Médecine
"""
READ = [
    (1, datetime(2024, 3, 30, 23), "test", 0, 0.25, "Médecine"),
    (0, datetime(2024, 3, 31, 4), "test", 1, 0.5, "Médecine"),
]
SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace("|", ";").replace(".", ","),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "other case": CLEAN.replace("test", "TEST").replace("stay_id", "Stay ID"),
    "stray spaces": CLEAN.replace("|", " | "),
    "empty rows": CLEAN.replace("\n", "\n\n|||||\n"),
    "title": "Scores of 1 May\n\n" + CLEAN,
    "labels in words": CLEAN.replace("|0|", "|FALSE|").replace("|1|", "|TRUE|"),
    "day first": re.sub(r"2024-03-(\d\d)", r"\1.03.2024", CLEAN),
    "month first": re.sub(r"2024-03-(\d\d)", r"3/\1/2024", CLEAN),
    "offsets across daylight saving": CLEAN.replace("30 23:00", "31T00:00:00+01:00").replace(
        " 04:00", "T06:00:00+02:00"
    ),
}


@pytest.fixture
def read(tmp_path):
    def read_file(content, name='l\'essai "[é]" {{ x }}.csv', **reading):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        [rows] = read_scores(tmp_path / name, reading).values()
        return rows.select(CLEAN.partition("\n")[0].split("|")).rows()

    return read_file


@pytest.mark.parametrize("form", SAVED)
def test_each_form_gives_the_clean_result_and_keeps_007_apart_from_7(read, form):
    assert read(SAVED[form]) == READ


@pytest.mark.parametrize(
    ("content", "setting", "value", "column", "meant"),
    [
        (CLEAN.encode("windows-1252"), "encoding", "windows-1252", 5, "Médecine"),
        (
            re.sub("2024-03-3.", "01/02/2024", CLEAN),
            "date_order",
            "day_first",
            1,
            datetime(2024, 2, 1, 23),
        ),
        (re.sub(r"0\.\d+", "1,250", CLEAN), "decimal_mark", ",", 4, 1.25),
    ],
)
def test_an_ambiguous_file_names_the_setting_that_reads_it(
    read, content, setting, value, column, meant
):
    with pytest.raises(InputError, match=f"l'essai.*--set {setting}.*{value}"):
        read(content)
    assert read(content, **{setting: value})[0][column] == meant


def test_a_bound_is_no_score(read):
    with pytest.raises(InputError, match=r"cannot read '<0\.1' in column score"):
        read(CLEAN.replace("0.25", "<0.1"))


@pytest.mark.parametrize("encoding", ["utf-8", "windows-1252"])
def test_a_truncated_gzip_is_refused_by_name(read, encoding):
    packed = gzip.compress(CLEAN.encode(encoding))
    assert read(packed, "a.csv.gz", encoding=encoding) == READ
    with pytest.raises(InputError, match=r"Cannot \w+ .*a\.csv\.gz"):
        read(packed[:-12], "a.csv.gz", encoding=encoding)


def test_a_setting_that_evaluate_would_ignore_is_refused(tmp_path):
    with pytest.raises(InputError, match="Unknown setting 'features'"):
        evaluate_file(tmp_path / "scores.csv", tmp_path / "out", settings={"features": "paper"})
