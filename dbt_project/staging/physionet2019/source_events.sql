{{ config(materialized='view') }}

-- A row summarises the hour that ends ICULOS hours after admission.
with hours as (
    select
        * exclude (patient, age, gender, unit1, unit2, hospadmtime, iculos, sepsislabel),
        nullif(sepsislabel, 0) as sepsislabel,
        {{ stable_id('patient') }} as stay_id,
        {{ invented_origin() }} + {{ hours('iculos') }} as occurred_at
    from {{ raw('psv') }}
),

cells as (
    select 'psv' as source_table, item, stay_id, occurred_at, number
    from hours
    unpivot (number for item in (columns(* exclude (stay_id, occurred_at))))
),

-- A file can start hours after admission, and its first rows can be empty.
first_rows as (
    select
        'psv' as source_table,
        'first_row' as item,
        stay_id,
        min(occurred_at) - interval 1 hour as occurred_at
    from hours
    group by stay_id
)

{{ as_events(['cells', 'first_rows']) }}
