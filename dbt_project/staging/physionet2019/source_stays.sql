{{ config(materialized='view') }}

-- The files have no dates, so every patient is admitted at one invented moment. A file is one stay.
with files as (
    select
        patient,
        max(iculos) as last_hour,
        arg_min_null(age, iculos) as age,
        arg_min_null(gender, iculos) as gender,
        arg_min_null(unit1, iculos) as unit1,
        arg_min_null(unit2, iculos) as unit2,
        arg_min_null(hospadmtime, iculos) as hospadmtime
    from {{ raw('psv') }}
    group by patient
),

stays as (
    select
        patient as source_person_id,
        patient as source_stay_id,
        {{ invented_origin() }} as admitted_at,
        {{ invented_origin() }} + {{ hours('last_hour') }} as discharged_at,
        {{ invented_origin() }} + {{ hours('hospadmtime') }} as hospital_admitted_at,
        {{ born_at(invented_origin(), 'age') }} as born_at,
        case gender when 0 then 'female' when 1 then 'male' end as sex,
        cast(gender as integer) as source_sex,
        case when unit1 = 1 then 'MICU' when unit2 = 1 then 'SICU' end as care_unit
    from files
)

{{ as_stays('stays') }}
