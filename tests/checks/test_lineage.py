"""The lineage proof on single queries, each standing for a model that a user adds."""

from dataclasses import replace

import pytest

from expectations.lineage.copies import copy_faults
from expectations.lineage.models import Lineage, downstream_root, with_exceptions
from expectations.lineage.proof import column_faults, prove_lineage
from expectations.project import Model, Project
from icufed.database import connect

WINDOWS = "features.sepsis_window as w"
HOURS = """(
    select stay_id, ends_at, heart_rate, is_in_icu
    from clinical.stay_hour left join features.known_hour using (person_id, ends_at)
)"""
VALUES = "clinical.measured_value as m"
THEIRS = "m.person_id = w.person_id"
KNOWN = f"{THEIRS} and m.available_at <= w.predicted_at"
RECENT = f"{KNOWN} and m.available_at > w.predicted_at - interval 6 hour"
SO_FAR = "partition by stay_id order by ends_at"


def hourly(x):
    return f"select stay_id, ends_at as predicted_at, {x} as x from {HOURS}"


def joined(x, join=""):
    return f"select w.stay_id, w.predicted_at, {x} as x from {WINDOWS} {join}"


def grouped(x, condition):
    return joined(x, f"left join {VALUES} on {condition} group by w.stay_id, w.predicted_at")


def of_stay(x):
    return joined(x, "join clinical.icu_stay as s on s.stay_id = w.stay_id")


HONEST = {
    "lag": hourly(f"lag(heart_rate, 2) over ({SO_FAR})"),
    "forward fill": hourly(f"last_value(heart_rate ignore nulls) over ({SO_FAR})"),
    "running mean": hourly(f"avg(heart_rate) over ({SO_FAR} rows unbounded preceding)"),
    "count of a day": hourly(f"count(heart_rate) over ({SO_FAR} range interval 1 day preceding)"),
    "lead, in reverse": hourly(f"lead(heart_rate) over ({SO_FAR} desc)"),
    "mean of recent values": grouped("avg(m.value)", RECENT),
    "count of recent values": grouped("count(m.value)", RECENT),
    "highest so far": grouped("max(m.value)", KNOWN),
    "age of the last value": grouped("epoch(w.predicted_at - max(m.available_at))", RECENT),
    "asof join": joined("m.value", f"asof left join {VALUES} on {KNOWN}"),
    "subquery": joined(f"(select max(m.value) from {VALUES} where {RECENT})"),
    "exists": joined(f"exists (select 1 from {VALUES} where {RECENT} and m.value > 200)"),
    "age": of_stay("s.age_years"),
}
LEAKS = {
    "look_ahead": {
        "lead": hourly(f"lead(heart_rate) over ({SO_FAR})"),
        "negative lag": hourly(f"lag(heart_rate, -1) over ({SO_FAR})"),
        "negative lag as text": hourly(f"lag(heart_rate, '-1') over ({SO_FAR})"),
        "lag, in reverse": hourly(f"lag(heart_rate) over ({SO_FAR} desc)"),
        "lag with its own order": hourly(
            f"lag(heart_rate order by ends_at desc) over ({SO_FAR} rows"
            " between unbounded preceding and unbounded following)"
        ),
        "order by negated time": hourly(
            "avg(heart_rate) over (partition by stay_id order by -epoch(ends_at))"
        ),
        "order by the day": hourly(
            "avg(heart_rate) over (partition by stay_id order by date_trunc('day', ends_at))"
        ),
        "interpolation": hourly(f"fill(heart_rate) over ({SO_FAR})"),
        "share of the stay gone": hourly(f"percent_rank() over ({SO_FAR})"),
        "hours of the stay": hourly("count(*) over (partition by stay_id)"),
        "scaled by everyone": hourly("heart_rate - avg(heart_rate) over ()"),
        "named window": hourly("max(heart_rate) over soon")
        + f" window soon as ({SO_FAR} rows between current row and 1 following)",
        "time moved back": hourly("heart_rate").replace(
            "ends_at as", "ends_at - interval 1 hour as"
        ),
        "rows chosen by the future": hourly("1") + f" qualify lead(heart_rate) over ({SO_FAR}) > 0",
        "no limit": grouped("avg(m.value)", THEIRS),
        "limit on the draw": grouped("avg(m.value)", RECENT.replace("available", "occurred")),
        "limit an hour late": grouped("avg(m.value)", f"{KNOWN} + interval 1 hour"),
        "limit less a negative": grouped("avg(m.value)", f"{KNOWN} - interval (-1) hour"),
        "limit less a cosine": grouped("avg(m.value)", f"{KNOWN} - interval (cos(3)) hour"),
        "limit with an or": grouped("avg(m.value)", f"{THEIRS} and ({KNOWN} or m.value > 200)"),
        "limit negated": grouped(
            "avg(m.value)",
            f"{THEIRS} and m.available_at not between '2000-01-01' and w.predicted_at",
        ),
        "limit by the date": grouped(
            "avg(m.value)", f"{THEIRS} and m.available_at::date <= w.predicted_at::date"
        ),
        "asof join forward": joined(
            "m.value", f"asof left join {VALUES} on {KNOWN.replace('<=', '>=')}"
        ),
        "ever measured": joined(f"exists (select 1 from {VALUES} where {THEIRS})"),
        "still here in an hour": joined(
            "h.stay_id is null",
            "left join clinical.stay_hour as h"
            " on h.stay_id = w.stay_id and h.ends_at = w.predicted_at + interval 1 hour",
        ),
        "number of stays": joined(
            "(select count(*) from clinical.icu_stay as s where s.person_id = w.person_id)"
        ),
        "stays with a smaller id": joined(
            "(select count(*) from clinical.icu_stay as s where s.stay_id < w.stay_id)"
        ),
        "end of a running infusion": joined(
            "(select max(epoch(d.ended_at - d.started_at)) from clinical.drug_span as d"
            " where d.person_id = w.person_id and d.available_at <= w.predicted_at)"
        ),
        "SOFA on the clock of labels": joined(
            "s.sofa",
            "left join clinical.sofa_by_clock as s"
            " on s.stay_id = w.stay_id and s.ends_at = w.predicted_at and s.clock = 'event'",
        ),
    },
    "forbidden": {
        "label": joined("w.label_6h * 2"),
        "label in a lambda": joined("list_transform([1], lambda n: n + w.label_6h)[1]"),
        "eligibility": joined("case when w.is_eligible then 1 end"),
        "hour counter": joined("w.hours_since_admission"),
        "onset": joined(
            "o.stay_id is null", "left join clinical.sepsis_onset as o using (stay_id)"
        ),
        "discharge": of_stay("s.discharged_at is null"),
        "death": of_stay("s.died_at is null"),
        "death table": joined("w.person_id in (select person_id from omop.death)"),
        "staging": grouped("max(m.value)", KNOWN).replace(VALUES, "staging.events as m"),
        "label in a union": f"{joined('0')} union all {joined('w.label_3h')}",
        "label by position": f"from ({joined('w.label_3h, 1')}) as t (stay_id, predicted_at, x, y)",
    },
    "counter": {
        "hours since admission": of_stay("date_diff('hour', s.admitted_at, w.predicted_at)"),
        "past the second day": of_stay("w.predicted_at > s.admitted_at + interval 2 day"),
        "the time itself": joined("epoch(w.predicted_at)"),
        "row number": hourly(f"row_number() over ({SO_FAR})"),
        "sum of flags": hourly(f"sum(cast(is_in_icu as integer)) over ({SO_FAR})"),
        "count in a long frame": hourly(f"count(*) over ({SO_FAR} rows 999 preceding)"),
        "since the first hour": hourly(f"epoch(ends_at - min(ends_at) over ({SO_FAR}))"),
        "count of all values": grouped("count(*)", KNOWN),
        "count in a later step": "select stay_id, predicted_at, count(x) as x"
        f" from ({joined('m.value', f'join {VALUES} on {KNOWN}')}) group by all",
        "since the first value": joined(
            f"epoch(w.predicted_at - (select min(m.available_at) from {VALUES} where {KNOWN}))"
        ),
    },
    "unverified": {
        "full join": joined("m.value", f"full join {VALUES} on {RECENT}"),
        "table by its name": joined("t.label_6h", ", query_table('features.sepsis_window') as t"),
        "whole row": joined("hash(w)"),
        "columns by pattern": joined("greatest(*columns('label_.*'))"),
        "recursion": "with recursive n (x) as (select 1 union all select x + 1 from n where x < 3) "
        + joined("n.x", ", n"),
        "pivot": "from features.sepsis_window pivot (max(label_6h) for split in ('train' as x))",
        "sample": joined("1") + " using sample 10",
    },
}


@pytest.fixture(scope="module")
def warehouse(honest):
    with connect(honest.warehouse) as opened:
        yield opened


@pytest.fixture(scope="module")
def project(honest, warehouse):
    return Project.read(honest, warehouse)


@pytest.fixture(scope="module")
def kinds_of_fault(project, warehouse):
    lineage = Lineage(project, downstream_root, with_exceptions)

    def trace(sql):
        columns = warehouse.sql(sql).columns  # DuckDB accepts it
        model = Model("added", "features", sql, "model", sql, "table", columns)
        return {fault.kind for fault in column_faults("added", lineage.of(model), "x")}

    return trace


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_input_passes(name, kinds_of_fault):
    assert kinds_of_fault(HONEST[name]) == set()


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in LEAKS for name in LEAKS[kind]])
def test_a_leak_is_found(kind, name, kinds_of_fault):
    assert kind in kinds_of_fault(LEAKS[kind][name])


def changed(project, name, **fields):
    model = project.named(name)
    models = {**project.models, (model.schema, model.table): replace(model, **fields)}
    return replace(project, models=models)


def edited(project, name, old, new):
    assert old in project.named(name).sql
    return changed(project, name, sql=project.named(name).sql.replace(old, new, 1))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda one: changed(one, "known_hour", sql=None), "known_hour is not a compiled SQL"),
        (lambda one: changed(one, "known_hour", sql="select from from"), "known_hour has SQL"),
        (lambda one: changed(one, "known_hour", materialization="incremental"), "incremental"),
        (
            lambda one: replace(one, hooks=[("tidy", "update features.known_hour")]),
            "tidy has a hook",
        ),
        (lambda one: replace(one, functions=frozenset(["regexp_matches"])), "calls regexp_matches"),
    ],
    ids=["python", "unreadable", "incremental", "hook", "function"],
)
def test_what_cannot_be_analysed_is_not_verified(change, named, project):
    _, *results = prove_lineage(change(project), "mimic_iv", {"sepsis_vitals": []})
    assert [result.status for result in results] == ["not verified"] * 3
    assert all(result.stops_training and named in result.detail for result in results)


def test_a_column_that_the_sql_does_not_make_fails(project):
    _, forbidden, *_ = prove_lineage(project, "mimic_iv", {"sepsis_sofa": ["x_added_later"]})
    assert forbidden.status == "failed"
    assert "x_added_later" in forbidden.detail


@pytest.mark.parametrize(
    ("model", "old", "new", "named"),
    [
        ("source_events", "valuenum as", "lead(valuenum) over () as", "LEAD(valuenum)"),
        ("source_events", "valuenum as", "valuenum + hospital_expire_flag as", "expire_flag"),
        ("source_items", "count(*) as value_count", "avg(number) as value_count", "AVG(number)"),
        ("source_stays", "first_careunit", "last_careunit", "last_careunit"),
        ("source_stays", "admissions.admission_type", "icustays.los as admission_type", "los"),
    ],
)
def test_the_copies_of_the_source_may_not_leak(model, old, new, named, project):
    [fault] = copy_faults(edited(project, model, old, new), "mimic_iv")
    assert named in str(fault)
