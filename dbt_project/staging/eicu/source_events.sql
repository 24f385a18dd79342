{{ config(materialized='view') }}

with records as (
    select * from {{ ref('measured_rows') }}
    union all by name select * from {{ ref('drug_rows') }}
    union all by name select * from {{ ref('care_rows') }}
),

-- Offsets are minutes from the admission to the row's own unit stay.
placed as (
    select
        records.* exclude (patientunitstayid, minute, end_minute, stored_minute, reject_reason),
        records.patientunitstayid as stay_id,
        stays.admitted_at + to_minutes(records.minute) as occurred_at,
        case
            when records.end_minute is not null
                then least(stays.admitted_at + to_minutes(records.end_minute), stays.slot_ends_at)
        end as ended_at,
        stays.admitted_at + to_minutes(records.stored_minute) as stored_at,
        case
            when occurred_at not between stays.slot_starts_at and stays.slot_ends_at
                then 'about a year or more from admission'
            else records.reject_reason
        end as reject_reason
    from records
    left join {{ ref('unit_stays') }} as stays on records.patientunitstayid = stays.patientunitstayid
)

{{ as_events(['placed']) }}
