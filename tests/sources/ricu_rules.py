"""SOFA from an eICU site's rows under ricu's rules, and under each change from those to ours."""

# `hour` is ricu's: whole hours from admission, rounded down.
TABLES = """
create temp table hours as
select ours.*, stays.person_id, ricu.*, labresultoffset as hour,
    date_diff('minute', admitted_at, ends_at) as minute
from clinical.sofa_hourly as ours
join clinical.icu_stay as stays using (stay_id)
join '{keys}/sofa.csv.gz' as ricu on patientunitstayid = stay_id
    and labresultoffset = round(date_diff('minute', admitted_at, ends_at) / 60) - 1;

create temp table charted as
select stay_id, variable, measurement_source_value as item, value_as_number as value,
    measurement_datetime as occurred_at, date_diff('minute', admitted_at, occurred_at) as minute,
    floor(minute / 60)::int as hour, try_cast(value_source_value as double) <= 1 as is_fraction,
    (stay_id, minute, item) in (select (patientunitstayid, labresultoffset, labname) from raw.lab
        where labresult is null and labresulttext is not null) as is_only_text
from omop.measurement
join dictionary.variables on measurement_concept_id = concept_id
join clinical.icu_stay on visit_detail_id = stay_id
where variable in ('pao2', 'fio2', 'platelets', 'bilirubin_total', 'creatinine', 'urine_output')
    or variable like 'gcs%' or (variable = 'map' and value < 70);

create temp table infused as
select stay_id, variable, rate_ug_kg_min as rate, sig::double as dose,
    dose_unit_source_value as unit, visit_detail_id = stay_id as is_own, drug_source_value as item,
    date_diff('minute', admitted_at, drug_exposure_start_datetime) as first_minute,
    date_diff('minute', admitted_at, drug_exposure_end_datetime) as end_minute
from omop.drug_exposure
join dictionary.variables on drug_concept_id = concept_id and kind = 'pressor'
join clinical.icu_stay using (person_id);

create temp macro pressor_grade(drug, rate) as case
    when drug like '%epinephrine' then if(rate > 0.1, 4, 3)
    when drug = 'dopamine' and rate > 5 then if(rate > 15, 4, 3) else 2 end;
create temp macro grade(name, v, is_ventilated := false) as case name
    when 'pao2_fio2' then least((v < 400)::int + (v < 300)::int + (v < 200)::int + (v < 100)::int,
        if(is_ventilated, 4, 2))
    when 'platelets' then (v < 150)::int + (v < 100)::int + (v < 50)::int + (v < 20)::int
    when 'bilirubin_total' then (v >= 1.2)::int + (v >= 2)::int + (v >= 6)::int + (v >= 12)::int
    when 'map' then (v < 70)::int
    when 'gcs' then (v < 15)::int + (v < 13)::int + (v < 10)::int + (v < 6)::int
    when 'creatinine' then (v >= 1.2)::int + (v >= 2)::int + (v >= 3.5)::int + (v >= 5)::int
    when 'urine_ml_day' then 3 * (v < 500)::int + (v < 200)::int end;

create temp table found as
select stay_id, finding, value, date_diff('minute', admitted_at, occurred_at) as minute,
    grade(finding, value, is_ventilated := is_ventilated) as score,
    (stay_id, occurred_at) in (select (stay_id, occurred_at) from charted) as is_own
from clinical.sofa_finding join clinical.icu_stay using (person_id)
where clock = 'event' and score > 0
union all
select stay_id, 'pressor', rate, unnest(generate_series(first_minute, end_minute)),
    pressor_grade(variable, rate), is_own
from infused where end_minute > first_minute;

create temp table ricu_ventilated as
select distinct patientunitstayid as stay_id,
    -- ricu stretches a window that ends before admission up to hour 0.
    unnest(generate_series(respcarestatusoffset, greatest(respcarestatusoffset + vent_dur, 0)))
        as hour
from '{keys}/vent_ind.csv.gz';
"""


def together(*parts):
    return " union all ".join(f"({part})" for part in parts)


def charted(variable, condition="true"):
    return f"""select stay_id, minute, grade(variable, value) as score from charted
        where variable = '{variable}' and {condition}"""


def found(*findings, condition="is_own"):
    return f"select stay_id, minute, score from found where finding in {findings} and {condition}"


def with_ricus_ventilation(ratios):
    return f"""select stay_id, minute, grade('pao2_fio2', value, is_ventilated :=
        (stay_id, floor(minute / 60)) in (select (stay_id, hour) from ricu_ventilated)) as score
        from ({ratios}) where value is not null"""


def ricus_ratios(fio2_rows, missing_fio2):
    """Each hour's PaO2 or FiO2 pairs with the other's latest in the 2 h before."""
    return with_ricus_ventilation(f"""
        with hourly as (
            select stay_id, hour,
                min(value) filter (variable = 'pao2' and value between 40 and 600) as pao2,
                max(value) filter (variable = 'fio2' and {fio2_rows}) as fio2
            from charted group by all having pao2 is not null or fio2 is not null)
        select stay_id, hour * 60 as minute, 100 * last_value(pao2 ignore nulls) over recent
            / coalesce(last_value(fio2 ignore nulls) over recent, {missing_fio2}) as value
        from hourly window recent as (partition by stay_id order by hour range 2 preceding)""")


def ricus_coma_scale(items, sedated="false"):
    """Parts last 6 h and are normal when missing. Deep sedation makes the total 15."""
    parts = {"total": "null", "eye": 4, "motor": 6, "verbal": 5}
    hourly = ", ".join(f"min(value) filter (variable = 'gcs_{part}') as {part}" for part in parts)
    total, *others = (
        f"coalesce(last_value({part} ignore nulls) over recent, {normal})"
        for part, normal in parts.items()
    )
    return f"""
        with hourly as (
            select stay_id, hour, {hourly} from charted where variable like 'gcs%' and {items}
            group by all),
        sedation as (
            select patientunitstayid as stay_id, floor(nursingchartoffset / 60) as hour
            from raw.nursecharting where nursingchartcelltypevalname = 'Sedation Score'
                and try_cast(nursingchartvalue as double) between -5 and -3 and {sedated})
        select stay_id, hour * 60 as minute, grade('gcs', if(
            exists (from sedation where stay_id = hourly.stay_id
                and hourly.hour between hour and hour + 6),
            15, coalesce({total}, {" + ".join(others)}))) as score
        from hourly window recent as (partition by stay_id order by hour range 6 preceding)"""


def ricus_urine(items):
    """Hours without a record count as no urine, and 12 hours are enough to score.

    The hours run from the first record to the length of the series, not to its last record.
    """
    return f"""
        with hourly as (
            select stay_id, hour, sum(value) as ml from charted
            where variable = 'urine_output' and {items} group by all),
        filled as (
            select stay_id, unnest(generate_series(min(hour), max(hour) - min(hour))) as hour
            from hourly group by stay_id)
        select stay_id, hour * 60 as minute,
            grade('urine_ml_day', 24 * avg(coalesce(ml, 0)) over day) as score
        from filled left join hourly using (stay_id, hour)
        window day as (partition by stay_id order by hour range 24 preceding)
        qualify count(*) over day >= 12"""


def ricus_pressors(ml_per_hour):
    """A known dose holds into the hour of the next, within a run of records that spans an hour."""
    return f"""
        with records as (
            select rows.patientunitstayid as stay_id, lower(drugname[:3]) as drug,
                floor(infusionoffset / 60)::int as hour,
                max(coalesce(rate, if(unit = 'ml/hr', {ml_per_hour}, null))) as ricus_rate,
                if(ricus_rate > 0, pressor_grade(max(variable), ricus_rate), 0) as score
            from raw.infusiondrug as rows
            join raw.patient using (patientunitstayid)
            left join infused on is_own and stay_id = rows.patientunitstayid and item = drugname
                and first_minute = infusionoffset
            where regexp_matches(drugname, '(?i)^(norepi|epin|dopa|dobu)') group by all),
        runs as (
            select *, lead(hour) over in_order - hour <= 5 as is_continued,
                hour - lag(hour) over in_order <= 5 as is_continuing,
                lead(hour) over in_order as next
            from records window in_order as (partition by stay_id, drug order by hour))
        select stay_id, 60 * unnest(generate_series(hour, if(is_continued, next, hour))) as minute,
            score
        from runs where is_continued or is_continuing"""


ASSUMED_BAGS = """dose / 60 / admissionweight * case variable
    when 'norepinephrine' then 32 when 'epinephrine' then 40 when 'dopamine' then 1600 else 2000 end
"""
LOWEST_GRADE = "0.001"
RICUS_MAP = together(
    charted("map", "item in ('systemicmean', 'noninvasivemean')"),
    """select patientunitstayid, observationoffset, 1 from raw.vitalperiodic
        where systemicmean between 0 and 9""",
    """select patientunitstayid, observationoffset, 1 from raw.vitalaperiodic
        where noninvasivemean between 0 and 9""",
)
RICUS_FIO2_ROWS = "item = 'FiO2' and not is_only_text and is_fraction is not true"
RICUS_GCS_ITEMS = "item in ('GCS Total', 'Eyes', 'Motor', 'Verbal')"
RICUS_URINE_ITEMS = """value <= 2000 and (item in ('Urine', 'URINE CATHETER')
    or regexp_matches(item, '(?i)catheter.+output|output.+catheter'))"""
RICUS_CREATININE = charted("creatinine", "value <= 15 and not is_only_text")

# Per organ: ricu's column, our findings, and the scored rows after each change of rule.
ORGANS = {
    "respiration": ("resp", ["pao2_fio2"], {
        "ricu's rules": ricus_ratios(RICUS_FIO2_ROWS, missing_fio2=21),
        "more rows are read": ricus_ratios("true", missing_fio2=21),
        "room air is not assumed": ricus_ratios("true", missing_fio2="null"),
        "a gas pairs with the FiO2 before it": with_ricus_ventilation(
            "from found where finding = 'pao2_fio2' and is_own"),
        "only invasive ventilation counts": found("pao2_fio2"),
    }),
    "coagulation": ("coag", ["platelets"], {
        "ricu's rules": charted("platelets", "value between 5 and 1200 and not is_only_text"),
        "more rows are read": found("platelets"),
    }),
    "liver": ("liver", ["bilirubin_total"], {
        "ricu's rules": charted("bilirubin_total", "not is_only_text"),
        "more rows are read": found("bilirubin_total"),
    }),
    "cardiovascular": ("cardio", ["map", "pressor"], {
        "ricu's rules": together(RICUS_MAP, ricus_pressors(ASSUMED_BAGS)),
        "more rows are read": together(found("map"), ricus_pressors(ASSUMED_BAGS)),
        "no concentration is assumed": together(found("map"), ricus_pressors(LOWEST_GRADE)),
        "short and undosed infusions count": found("map", "pressor"),
    }),
    "cns": ("cns", ["gcs"], {
        "ricu's rules": ricus_coma_scale(RICUS_GCS_ITEMS, sedated="true"),
        "more rows are read": ricus_coma_scale("true", sedated="true"),
        "ventilation, not sedation, marks the tube": found("gcs"),
    }),
    "renal": ("renal", ["creatinine", "urine_ml_day"], {
        "ricu's rules": together(RICUS_CREATININE, ricus_urine(RICUS_URINE_ITEMS)),
        "more rows are read": together(found("creatinine"), ricus_urine("true")),
        "urine needs a covered day": found("creatinine", "urine_ml_day"),
    }),
}  # fmt: skip


def on_ricus_grid(warehouse, rows):
    return scores(warehouse, rows, "floor(minute / 60)", "hours.hour - 24", "hours.hour")


def on_our_grid(warehouse, rows):
    return scores(warehouse, rows, "minute", "hours.minute - 1439", "hours.minute")


def scores(warehouse, rows, moment, first, last):
    """Each hour's worst score in its window, found from the latest row of every grade."""
    return column(warehouse, f"""
        with graded as (select distinct stay_id, {moment} as moment, score from ({rows}))
        select coalesce(max(graded.score) filter (moment >= {first}), 0)
        from hours cross join range(1, 5) as grades(score)
        asof left join graded on hours.stay_id = graded.stay_id and grades.score = graded.score
            and {last} >= graded.moment
        group by hours.stay_id, ends_at order by hours.stay_id, ends_at""")  # fmt: skip


def column(warehouse, query):
    return warehouse.sql(query).pl().to_series()
