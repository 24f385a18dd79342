{{ config(materialized='view') }}

with timed as (
    select
        *,
        admitted_at + to_minutes(unitdischargeoffset) as left_unit_at,
        admitted_at + to_minutes(hospitaladmitoffset) as entered_hospital_at,
        admitted_at + to_minutes(hospitaldischargeoffset) as left_hospital_at
    from {{ ref('unit_stays') }}
),

-- What reaches beyond its slot is cut there. A time that is missing stays missing.
stays as (
    select
        uniquepid as source_person_id,
        patienthealthsystemstayid as source_visit_id,
        patientunitstayid as source_stay_id,
        admitted_at,
        if(left_unit_at > slot_ends_at, slot_ends_at, left_unit_at) as discharged_at,
        if(entered_hospital_at < slot_starts_at, slot_starts_at, entered_hospital_at)
            as hospital_admitted_at,
        if(left_hospital_at > slot_ends_at, slot_ends_at, left_hospital_at) as hospital_discharged_at,
        {{ born_at('admitted_at', 'age_years') }} as born_at,
        case when lower(gender) in ('female', 'male') then lower(gender) end as sex,
        gender as source_sex,
        unittype as care_unit,
        unitadmitsource as admission_type,
        hospitalid as hospital,
        case
            when lower(unitdischargestatus) = 'expired' then left_unit_at
            when lower(hospitaldischargestatus) = 'expired' then left_hospital_at
        end as died_at
    from timed
)

{{ as_stays('stays') }}
