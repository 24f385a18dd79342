import gzip
from datetime import datetime

import pytest

from icufed.database import connect
from icufed.errors import InputError
from icufed.tabular import Spelling, open_table

KINDS = {"stay_id": "text", "taken_at": "timestamp", "value": "number"}
CLEAN = "stay_id,taken_at,value\n007,2024-01-31 13:00,1234.5\n8,2024-02-01 08:30,\n"
ROWS = [("007", datetime(2024, 1, 31, 13), 1234.5), ("8", datetime(2024, 2, 1, 8, 30), None)]
HEADER = "stay_id;taken_at;value\n"


@pytest.fixture
def read(tmp_path):
    def read_file(content, spelling=None, name="l'export [é].csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_table(connect(), path, KINDS).typed(KINDS, spelling).fetchall()

    return read_file


def with_times(first, second):
    return CLEAN.replace("2024-01-31 13:00", first).replace("2024-02-01 08:30", second)


SAVED = {
    "clean": CLEAN,
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "decimal comma": CLEAN.replace(",", ";").replace("1234.5", "1.234,5"),
    "thousands": CLEAN.replace("1234.5", '"1,234.5"'),
    "title": "Export of 1 May,,\n\nward: 3\n" + CLEAN,
    "title on windows": ("\ufeffExport\n\n" + CLEAN).replace("\n", "\r\n"),
    "empty rows": CLEAN.replace("\n8", "\n\n,,\n  \n8") + ",,\n\n",
    "header in words": CLEAN.replace("stay_id,taken_at", "Stay ID ,TAKEN_AT"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "r's missing value": CLEAN.replace(",\n", ",NA\n"),
    "day first": with_times("31.01.2024 13:00", "01.02.2024 08:30"),
    "month first": with_times("1/31/2024 1:00 PM", "2/1/2024 8:30 AM"),
    "named month": with_times("31-Jan-2024 13:00:00", "1 February 2024 08:30"),
    "offsets": with_times("2024-01-31T14:00:00+01:00", "2024-02-01T08:30:00Z"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, form):
    assert read(SAVED[form]) == ROWS


def test_a_gzipped_file_is_read_and_a_truncated_one_refused(read):
    assert read(gzip.compress(CLEAN.encode()), name="a.csv.gz") == ROWS
    long = HEADER + "".join(f"{row};2024-01-01;{row}\n" for row in range(50_000))
    with pytest.raises(InputError, match="Cannot read"):
        read(gzip.compress(long.encode())[:-20_000], name="a.csv.gz")


def test_a_quoted_value_keeps_its_separator_and_line_break(read):
    assert read(CLEAN.replace("007", '"a,\n""b"""'))[0][0] == 'a,\n"b"'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1;01/02/2024;1", "'01/02/2024' in column taken_at is ambiguous .day first"),
        (HEADER + "1;2024-01-01;1,234", "'1,234' in column value is ambiguous"),
        (HEADER + "1;2024-01-01;1.234", "'1.234' in column value is ambiguous"),
        (HEADER + "1;31/01/2024;1\n2;01/31/2024;1", "cannot read '01/31/2024'"),
        (HEADER + "1;31/01/24;1", "cannot read '31/01/24'"),
        (HEADER + "1;2024-01-01;high", "cannot read 'high' in column value"),
        (with_times("2024-01-31 13:00+01:00", "2024-02-01 08:30"), "has a UTC offset"),
        (CLEAN.replace("1234.5", "1234,5"), "more or fewer fields"),
        (CLEAN.replace("1234.5", '"1234.5'), "a quote is never closed"),
        (CLEAN + "9,2024-02", "more or fewer fields"),
        (CLEAN.replace("value", "result"), "no column value. It has stay_id, taken_at, result"),
        (CLEAN.replace("value", "value,Value"), "more than one column value"),
        (CLEAN.replace("007", "é").encode("cp1252"), "not UTF-8"),
        ((CLEAN + "1,,\n" * 99 + "é,,\n").encode("cp1252"), "not UTF-8"),
        ("", "is empty"),
    ],
)
def test_what_cannot_be_read_safely_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_setting_settles_an_ambiguous_file(read):
    content = HEADER + "1;01/02/2024;1,234"
    with pytest.raises(InputError, match="--set date_order with 'day_first' or 'month_first'"):
        read(content, Spelling(decimal_mark=","))
    assert read(content, Spelling("day_first", ",")) == [("1", datetime(2024, 2, 1), 1.234)]
