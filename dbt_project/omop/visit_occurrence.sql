-- A hospital stay is widened to hold its ICU stays, which sources do not guarantee.
with visits as (
    select
        visit_id,
        min(person_id) as person_id,
        min(least(hospital_admitted_at, admitted_at)) as started_at,
        count(hospital_admitted_at) > 0 as has_start_time,
        max(greatest(hospital_discharged_at, discharged_at)) as ended_at,
        arg_min_null(admission_type, (admitted_at, stay_id)) as admission_type
    from {{ ref('kept_stays') }}
    group by visit_id
)

select
    visit_id as visit_occurrence_id,
    person_id,
    {{ concept('inpatient_visit') }} as visit_concept_id,
    cast(started_at as date) as visit_start_date,
    case when has_start_time then started_at end as visit_start_datetime,
    cast(ended_at as date) as visit_end_date,
    ended_at as visit_end_datetime,
    {{ concept('ehr') }} as visit_type_concept_id,
    cast(null as bigint) as provider_id,
    cast(null as bigint) as care_site_id,
    admission_type as visit_source_value,
    cast(null as integer) as visit_source_concept_id,
    cast(null as integer) as admitted_from_concept_id,
    cast(null as varchar) as admitted_from_source_value,
    cast(null as integer) as discharged_to_concept_id,
    cast(null as varchar) as discharged_to_source_value,
    cast(null as bigint) as preceding_visit_occurrence_id
from visits
