{{ config(materialized='view') }}

-- A status is a sum of bits: 2 invalidated, 32 notified only, 64 "greater than", 128 "less than".
with observations as (
    select
        'observation_tables' as source_table,
        cast(variableid as varchar) as item,
        patientid as stay_id,
        datetime as occurred_at,
        entertime as stored_at,
        value as number,
        case when status & 64 > 0 then '>' || value when status & 128 > 0 then '<' || value end as text,
        case
            when status & 2 > 0 then 'invalidated'
            when status & 32 > 0 then 'notified but not measured'
        end as reject_reason
    from {{ raw('observation_tables') }}
),

-- A record that both starts (4) and stops (256) is a single dose. Any other belongs to an
-- infusion, and holds the amount given since that infusion's previous record.
drugs as (
    select
        'pharma_records' as source_table,
        cast(pharmaid as varchar) as item,
        patientid as stay_id,
        givenat as occurred_at,
        case when recordstatus & 4 = 0 or recordstatus & 256 = 0 then 'increment' end as timing,
        givendose as number,
        doseunit as unit,
        cast(infusionid as varchar) as group_id,
        route,
        case
            when recordstatus & 2 > 0 then 'invalidated'
            when recordstatus & 32 > 0 then 'notified but not given'
        end as reject_reason
    from {{ raw('pharma_records') }}
)

{{ as_events(['observations', 'drugs']) }}
