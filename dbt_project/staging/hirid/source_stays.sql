{{ config(materialized='view') }}

-- An id is one admission: readmissions cannot be linked. There is no time of discharge or death.
with stays as (
    select
        patientid as source_person_id,
        patientid as source_stay_id,
        admissiontime as admitted_at,
        {{ born_at('admissiontime', 'age') }} as born_at,
        case upper(sex) when 'F' then 'female' when 'M' then 'male' end as sex,
        sex as source_sex,
        lower(discharge_status) = 'dead' as has_died_at_discharge
    from {{ raw('general_table') }}
)

{{ as_stays('stays') }}
