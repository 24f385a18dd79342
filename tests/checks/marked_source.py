"""Synthetic MIMIC-IV files in which one patient's rows hold values that nobody else has."""

import polars as pl

from synthetic.generate import write_source

PERSON, STAY = "10000000", "30000000"
NAME, HEART_RATE, IMPLAUSIBLE, UNMAPPED_ITEM = "Zebedee Quux", "247.8125", "987654.5", "98765432"
MARKERS = [NAME.split()[0], "247.8", "98765", PERSON, STAY]
_HEART_RATE_ITEM = "220045"


def write_marked_source(folder):
    write_source("mimic_iv", 100, 1, folder)
    _change(folder / "icu/chartevents.csv.gz", _charted)
    _change(folder / "hosp/prescriptions.csv.gz", _prescribed)
    is_theirs = pl.col("subject_id") == PERSON
    _change(
        folder / "icu/icustays.csv.gz",
        lambda stays: stays.with_columns(
            first_careunit=pl.when(is_theirs).then(pl.lit(NAME)).otherwise("first_careunit")
        ),
    )
    return folder


def _change(file, change):
    change(pl.read_csv(file, infer_schema=False)).write_csv(file, compression="gzip")


def _charted(rows):
    is_marked = (pl.col("stay_id") == STAY) & (pl.col("itemid") == _HEART_RATE_ITEM)
    theirs = rows.filter(is_marked)
    assert theirs.height > 10
    changes = [
        {"value": HEART_RATE, "valuenum": HEART_RATE},
        {"value": IMPLAUSIBLE, "valuenum": IMPLAUSIBLE},
        {"value": NAME, "valuenum": None, "valueuom": NAME},
    ]
    rare = _with(theirs.head(9), itemid=UNMAPPED_ITEM)
    return pl.concat([rows.filter(~is_marked), rare, *(_with(theirs, **one) for one in changes)])


def _prescribed(rows):
    theirs = _with(rows.filter(subject_id=PERSON).head(1), drug=f"{NAME}'s own drops")
    return pl.concat([rows, *[theirs] * 30])


def _with(rows, **values):
    return rows.with_columns(pl.lit(text, pl.String).alias(name) for name, text in values.items())
