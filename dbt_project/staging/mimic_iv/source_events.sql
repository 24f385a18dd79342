{{ config(materialized='view') }}

with charted as (
    select
        'chartevents' as source_table,
        cast(itemid as varchar) as item,
        stay_id,
        charttime as occurred_at,
        false as is_laboratory,
        valuenum as number,
        value as text,
        valueuom as unit
    from {{ raw('chartevents') }}
),

-- Results carry no ICU stay, and often no hospital stay, so they belong to the person.
results as (
    select
        'labevents' as source_table,
        cast(itemid as varchar) as item,
        subject_id as person_id,
        charttime as occurred_at,
        storetime as stored_at,
        true as is_laboratory,
        valuenum as number,
        value as text,
        valueuom as unit,
        cast(specimen_id as varchar) as group_id
    from {{ raw('labevents') }}
),

outputs as (
    select
        'outputevents' as source_table,
        cast(itemid as varchar) as item,
        stay_id,
        charttime as occurred_at,
        value as number,
        valueuom as unit
    from {{ raw('outputevents') }}
),

-- A bolus is stored as lasting one minute, with no rate.
inputs as (
    select
        'inputevents' as source_table,
        cast(itemid as varchar) as item,
        stay_id,
        starttime as occurred_at,
        endtime as ended_at,
        case
            when rate is not null or endtime > starttime + interval 1 minute then 'interval'
        end as timing,
        rate as number,
        rateuom as unit,
        patientweight as weight_kg
    from {{ raw('inputevents') }}
),

procedures as (
    select
        'procedureevents' as source_table,
        cast(itemid as varchar) as item,
        stay_id,
        starttime as occurred_at,
        endtime as ended_at,
        'interval' as timing
    from {{ raw('procedureevents') }}
),

orders as (
    select
        'prescriptions' as source_table,
        drug as item,
        subject_id as person_id,
        starttime as occurred_at,
        stoptime as ended_at,
        'order' as timing,
        route,
        case when drug_type = 'BASE' then 'diluent' end as reject_reason
    from {{ raw('prescriptions') }}
),

specimens as (
    select
        'microbiologyevents' as source_table,
        cast(spec_itemid as varchar) as item,
        subject_id as person_id,
        coalesce(charttime, chartdate) as occurred_at,
        case when charttime is null then 'date' end as timing,
        cast(micro_specimen_id as varchar) as group_id
    from {{ raw('microbiologyevents') }}
)

{{ as_events(['charted', 'results', 'outputs', 'inputs', 'procedures', 'orders', 'specimens']) }}
