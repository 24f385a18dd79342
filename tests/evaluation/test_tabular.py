import gzip
import random
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest

from icufed import typed_rows
from icufed.database import connect
from icufed.errors import InputError
from icufed.spelling import Spelling
from icufed.tabular import RawTable, open_table
from icufed.typed_column import Column
from icufed.typed_rows import TypedRows, typed_table

KINDS = {"stay_id": "text", "taken_at": "timestamp", "value": "number"}
CLEAN = "stay_id,taken_at,value\n007,2024-01-31 13:00,1234.5\n8,2024-02-01 08:30,\n"
ROWS = [("007", datetime(2024, 1, 31, 13), 1234.5), ("8", datetime(2024, 2, 1, 8, 30), None)]
HEADER = "stay_id;taken_at;value\n"


@pytest.fixture
def read(tmp_path):
    def read_file(content, spelling=None, name="l'export [é].csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        rows = typed_table(open_table(connect(), path, KINDS), KINDS, spelling)
        return [tuple(row.values()) for row in rows.to_pylist()]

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


@pytest.mark.parametrize("batch_rows", [1, 2, 3, 100])
def test_a_late_value_settles_the_reading_of_earlier_batches(read, monkeypatch, batch_rows):
    monkeypatch.setattr(typed_rows, "BATCH_ROWS", batch_rows)
    lines = "1;2024-05-06;7\n2;03/03/2024;8\n3;01/02/2024;1.234\n4;02/01/2024;\n5;01/31/2024;1,5"
    assert read(HEADER + lines) == [
        ("1", datetime(2024, 5, 6), 7),
        ("2", datetime(2024, 3, 3), 8),
        ("3", datetime(2024, 1, 2), 1234),
        ("4", datetime(2024, 2, 1), None),
        ("5", datetime(2024, 1, 31), 1.5),
    ]


@pytest.mark.parametrize(
    ("last_line", "message"),
    [
        ("3;01/31/2024;1", "as one kind of timestamp"),
        ("3;2024-01-01 08:00Z;1", "has a UTC offset"),
        ("3;31/01/2024;1,234", "is ambiguous"),
        ("3;31/01/2024", "more or fewer fields"),
    ],
)
def test_a_fault_in_a_later_batch_is_refused(read, monkeypatch, last_line, message):
    monkeypatch.setattr(typed_rows, "BATCH_ROWS", 1)
    with pytest.raises(InputError, match=message):
        read(HEADER + "1;31/01/2024 08:00;1\n2;01/02/2024;2\n" + last_line)


@pytest.mark.parametrize("day", ["%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y", "%B %d, %Y", "%d %B %Y"])
@pytest.mark.parametrize(
    "clock", ["", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p"]
)
def test_random_times_are_read_as_python_reads_them(read, day, clock):
    seconds = random.Random(day + clock).sample(range(10**9), 50)
    texts = [f"{datetime(2000, 1, 1) + timedelta(seconds=one):{day}{clock}}" for one in seconds]
    rows = read(HEADER + "".join(f"1;{text};1\n" for text in texts))
    assert [row[1] for row in rows] == [datetime.strptime(text, day + clock) for text in texts]


@pytest.mark.parametrize(("last", "numbers"), [("37,5", [1250, 7, 37.5]), ("8", [1.25, 7, 8])])
def test_one_file_has_one_decimal_mark_however_late_it_shows(read, monkeypatch, last, numbers):
    monkeypatch.setattr(typed_rows, "BATCH_ROWS", 1)
    lines = "".join(f"1;2024-01-01;{value}\n" for value in ("1.250", "7", last))
    assert [row[2] for row in read((HEADER + lines).replace(";", "\t"))] == numbers


def test_padded_and_categorical_text_of_a_database_is_read_in_its_zone():
    rows = connect().sql("""
        select ' 1/31/2024 08:00' as padded, '2024-01-31' as day, date '2024-01-31' as typed_day,
            cast('2024-01-31 08:00' as enum ('2024-01-31 08:00')) as category
    """)
    columns = {name: Column("timestamp", name, zone="Europe/Berlin") for name in rows.columns}
    columns |= {
        f"kept_{name}": replace(columns[name], keeps_days=True) for name in ("day", "typed_day")
    }
    [batch] = TypedRows(RawTable(Path("cdm.duckdb"), rows), columns).batches()
    assert {name: f"{time:%d %H}" for name, time in batch.to_pylist()[0].items()} == {
        "padded": "31 07",
        "category": "31 07",
        "day": "30 23",
        "typed_day": "30 23",
        "kept_day": "31 00",
        "kept_typed_day": "31 00",
    }
