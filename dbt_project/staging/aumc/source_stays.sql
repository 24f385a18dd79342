{{ config(materialized='view') }}

with admissions as (
    select *, {{ invented_origin() }} + to_milliseconds(admittedat) as admitted_at
    from {{ raw('admissions') }}
),

ages as (
    select value as agegroup, score as age_years
    from {{ raw('item_mapping', of='mapping') }}
    where variable = 'age'
),

-- Times are milliseconds from the person's first admission. Only a death in the unit has a time.
stays as (
    select
        admissions.patientid as source_person_id,
        admissions.admissionid as source_stay_id,
        admissions.admitted_at,
        {{ invented_origin() }} + to_milliseconds(admissions.dischargedat) as discharged_at,
        {{ born_at('admissions.admitted_at', 'ages.age_years') }} as born_at,
        case lower(admissions.gender) when 'vrouw' then 'female' when 'man' then 'male' end as sex,
        admissions.gender as source_sex,
        admissions.location as care_unit,
        case when admissions.urgency then 'urgent' when not admissions.urgency then 'planned' end
            as admission_type,
        {{ invented_origin() }} + to_milliseconds(admissions.dateofdeath) as died_on,
        lower(admissions.destination) = 'overleden' as has_died_at_discharge
    from admissions
    left join ages on admissions.agegroup = ages.agegroup
)

{{ as_stays('stays') }}
