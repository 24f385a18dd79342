{{ config(materialized='view') }}

with stays as (
    select
        patient_id as source_person_id,
        stay_id as source_stay_id,
        admitted_at,
        discharged_at,
        hospital_admitted_at,
        {{ born_at('admitted_at', 'age_years') }} as born_at,
        case
            when lower(sex) in ('f', 'female', 'woman') then 'female'
            when lower(sex) in ('m', 'male', 'man') then 'male'
        end as sex,
        sex as source_sex,
        care_unit,
        admission_type,
        hospital,
        case when not is_death_a_day then died_at end as died_at,
        cast(died_at as date) as died_on
    from {{ raw('stays') }}
)

{{ as_stays('stays') }}
