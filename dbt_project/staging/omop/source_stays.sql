{{ config(materialized='view') }}

with icu_concepts as (
    select try_cast(item as bigint) as concept_id
    from {{ raw('item_mapping', of='mapping') }}
    where variable = 'icu_stay'
),

icu_details as (
    select *, coalesce(parent_visit_detail_id, visit_detail_parent_id) as parent_id
    from {{ raw('visit_detail') }}
    where visit_detail_concept_id in (from icu_concepts)
        or visit_detail_source_concept_id in (from icu_concepts)
),

visits as (
    select * from {{ raw('visit_occurrence') }}
),

-- A bed or a day within an ICU stay is no stay of its own.
icu_visits as (
    select
        person_id,
        visit_detail_id as stay_id,
        visit_occurrence_id as hospital_stay_id,
        care_site_id,
        visit_detail_start_datetime as admitted_at,
        visit_detail_end_datetime as discharged_at,
        visit_detail_end_date as discharged_on
    from icu_details
    anti join icu_details as parents on icu_details.parent_id = parents.visit_detail_id

    union all

    select
        person_id,
        visit_occurrence_id,
        null,
        care_site_id,
        visit_start_datetime,
        visit_end_datetime,
        visit_end_date
    from visits
    where
        not exists (from icu_details)
        and (visit_concept_id in (from icu_concepts) or visit_source_concept_id in (from icu_concepts))
),

deaths as (
    select person_id, min(death_datetime) as died_at, min(death_date) as died_on
    from {{ raw('death') }}
    group by person_id
),

stays as (
    select
        icu_visits.person_id as source_person_id,
        icu_visits.hospital_stay_id as source_visit_id,
        icu_visits.stay_id as source_stay_id,
        icu_visits.admitted_at,
        coalesce(icu_visits.discharged_at, icu_visits.discharged_on + interval '23:59:59')
            as discharged_at,
        visits.visit_start_datetime as hospital_admitted_at,
        visits.visit_end_datetime as hospital_discharged_at,
        -- A birth known only by its year is placed in the middle of it.
        coalesce(
            persons.birth_datetime,
            try(make_date(
                nullif(persons.year_of_birth, 0),
                coalesce(nullif(persons.month_of_birth, 0), 7),
                coalesce(nullif(persons.day_of_birth, 0), 1)
            ))
        ) as born_at,
        case persons.gender_concept_id
            when {{ concept('male') }} then 'male'
            when {{ concept('female') }} then 'female'
        end as sex,
        persons.gender_source_value as source_sex,
        units.care_site_name as care_unit,
        -- Other CDMs keep keys in these source values, a patient's among them.
        case when origin.is_ours then visits.visit_source_value end as admission_type,
        case when origin.is_ours then units.care_site_source_value end as hospital,
        deaths.died_at,
        deaths.died_on
    from icu_visits
    left join visits on icu_visits.hospital_stay_id = visits.visit_occurrence_id
    left join {{ raw('person') }} as persons on icu_visits.person_id = persons.person_id
    left join {{ raw('care_site') }} as units on icu_visits.care_site_id = units.care_site_id
    left join deaths on icu_visits.person_id = deaths.person_id
    cross join {{ ref('cdm_origin') }} as origin
)

{{ as_stays('stays') }}
