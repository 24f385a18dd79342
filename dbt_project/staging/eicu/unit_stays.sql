{{ config(materialized='view') }}

-- eICU has no dates, and no order among a person's hospital stays. Each hospital stay gets a slot
-- of its own, a year either side of its first unit admission, so that no two can overlap. Slots go
-- by age, then id: nothing that is known only at discharge may move a stay.
with patients as (
    select
        *,
        case when starts_with(trim(age), '>') then 90 else try_cast(age as double) end as age_years,
        coalesce(hospitaladmitoffset, 0) as hospital_admit_minute
    from {{ raw('patient') }}
),

-- The hospital admission is least far back for the first unit stay.
first_units as (
    select distinct on (patienthealthsystemstayid)
        patienthealthsystemstayid,
        uniquepid,
        age_years,
        hospital_admit_minute,
        coalesce(cast(epoch(unitadmittime24) as bigint) // 60, 0) as minute_of_day
    from patients
    order by patienthealthsystemstayid, hospital_admit_minute desc, patientunitstayid
),

slots as (
    select
        *,
        {{ invented_origin() }} + interval 2 year * (
            row_number() over (partition by uniquepid order by age_years, patienthealthsystemstayid) - 1
        ) as centred_at
    from first_units
)

select
    patients.*,
    slots.centred_at + to_minutes(
        slots.minute_of_day + slots.hospital_admit_minute - patients.hospital_admit_minute
    ) as admitted_at,
    slots.centred_at - interval 360 day as slot_starts_at,
    slots.centred_at + interval 360 day as slot_ends_at
from patients
left join slots on patients.patienthealthsystemstayid = slots.patienthealthsystemstayid
