{{ config(materialized='view') }}

with stays as (
    select
        icustays.subject_id as source_person_id,
        icustays.hadm_id as source_visit_id,
        icustays.stay_id as source_stay_id,
        icustays.intime as admitted_at,
        icustays.outtime as discharged_at,
        admissions.admittime as hospital_admitted_at,
        admissions.dischtime as hospital_discharged_at,
        make_date(patients.anchor_year - patients.anchor_age, 1, 1) as born_at,
        case upper(patients.gender) when 'F' then 'female' when 'M' then 'male' end as sex,
        patients.gender as source_sex,
        icustays.first_careunit as care_unit,
        admissions.admission_type,
        -- A death on a later admission has only its day here; `death` prefers a time where any
        -- of the person's stays has one.
        admissions.deathtime as died_at,
        patients.dod as died_on
    from {{ raw('icustays') }} as icustays
    left join {{ raw('patients') }} as patients on icustays.subject_id = patients.subject_id
    left join {{ raw('admissions') }} as admissions on icustays.hadm_id = admissions.hadm_id
)

{{ as_stays('stays') }}
