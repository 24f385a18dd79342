with stated as (
    select
        visit_detail_id,
        min(observation_datetime) filter (where value_as_string = 'records_begin') as begins_at,
        min(value_as_number) filter (where value_as_string = 'age') as age_years
    from {{ ref('observation') }}
    group by visit_detail_id
)

select
    stays.visit_detail_id as stay_id,
    stays.person_id,
    stays.visit_detail_source_value as source_stay_id,
    stays.visit_detail_start_datetime as admitted_at,
    stays.visit_detail_end_datetime as discharged_at,
    greatest(stated.begins_at, stays.visit_detail_start_datetime) as observed_from_at,
    visits.visit_start_datetime as hospital_admitted_at,
    units.care_site_name as care_unit,
    visits.visit_source_value as admission_type,
    units.care_site_source_value as hospital,
    case persons.gender_concept_id
        when {{ concept('male') }} then 'male'
        when {{ concept('female') }} then 'female'
    end as sex,
    -- Where dates are invented, only the stated age is right for a person's later stays.
    coalesce(
        stated.age_years,
        round({{ hours_between('persons.birth_datetime', 'stays.visit_detail_start_datetime') }} / 8766, 2)
    ) as age_years,
    -- A death known only by its day is placed at noon. One before admission belongs to a stay that
    -- the source could not put in order.
    case
        when deaths.death_date >= stays.visit_detail_start_date
            then coalesce(deaths.death_datetime, deaths.death_date + interval 12 hour)
    end as died_at
from {{ ref('visit_detail') }} as stays
inner join {{ ref('person') }} as persons on stays.person_id = persons.person_id
inner join {{ ref('visit_occurrence') }} as visits
    on stays.visit_occurrence_id = visits.visit_occurrence_id
left join {{ ref('care_site') }} as units on stays.care_site_id = units.care_site_id
left join {{ ref('death') }} as deaths on stays.person_id = deaths.person_id
left join stated on stays.visit_detail_id = stated.visit_detail_id
{{ where_in_shard('stays.person_id') }}
