"""Write a few made-up patients as MIMIC-IV files. Times are hours after ICU admission."""

import csv
from collections import defaultdict
from datetime import datetime, timedelta

from dbt_project.loading.layout import declared_tables

ADMITTED = datetime(2150, 3, 1, 8)


def at(hours):
    return ADMITTED + timedelta(minutes=round(hours * 60))


class Hospital:
    def __init__(self):
        self.tables = defaultdict(list)

    def admit(self, stay, hours=60, person=None, after=0):
        ids = {"subject_id": person or stay, "hadm_id": stay, "stay_id": stay}
        self.tables["icustays"].append(ids | {"intime": at(after), "outtime": at(after + hours)})
        if not person:
            born = {"gender": "F", "anchor_age": 60, "anchor_year": 2150}
            self.tables["patients"].append(ids | born)
        return Patient(self.tables, ids)

    def write(self, folder):
        for table in declared_tables("mimic_iv"):
            with (folder / f"{table.name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, table.types, extrasaction="ignore")
                writer.writeheader()
                writer.writerows(self.tables[table.name])
        return folder


class Patient:
    def __init__(self, tables, ids):
        self.tables, self.ids = tables, ids

    def _add(self, table, **row):
        self.tables[table].append(self.ids | row)

    def chart(self, hour, item, number=None, text=None):
        self._add("chartevents", charttime=at(hour), itemid=item, valuenum=number, value=text)

    def lab(self, hour, item, number=None, text=None, stored=None, specimen=0):
        times = {"charttime": at(hour), "storetime": stored and at(stored)}
        self._add(
            "labevents", itemid=item, valuenum=number, value=text, specimen_id=specimen, **times
        )

    def output(self, hour, item, volume):
        self._add("outputevents", charttime=at(hour), itemid=item, value=volume)

    def infuse(self, start, end, item, rate, unit="mcg/kg/min"):
        times = {"starttime": at(start), "endtime": at(end)}
        self._add("inputevents", itemid=item, rate=rate, rateuom=unit, **times)

    def procedure(self, start, end, item):
        self._add("procedureevents", starttime=at(start), endtime=at(end), itemid=item)

    def prescribe(self, hour, drug, route="IV"):
        self._add("prescriptions", starttime=at(hour), drug=drug, route=route, drug_type="MAIN")

    def culture(self, hour, specimen):
        self._add("microbiologyevents", charttime=at(hour), spec_itemid=specimen)
