{{ config(materialized='view', enabled=builds('sepsis_vitals')) }}

-- The sepsis paper's five inputs that do not change during a stay.
select
    stay_id,
    cast(age_years as float) as age_years,
    cast(sex = 'male' as float) as is_male,
    cast(regexp_matches(care_unit, '(?i)\bmicu\b|^medical\b') as float) as is_medical_icu,
    cast(regexp_matches(care_unit, '(?i)\bsicu\b|^surgical\b') as float) as is_surgical_icu,
    cast({{ hours_between('admitted_at', 'hospital_admitted_at') }} as float)
        as hospital_admission_hours
from {{ ref('icu_stay') }}
