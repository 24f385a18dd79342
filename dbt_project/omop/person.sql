-- What is recorded about a person comes from their first stay, so that no later stay changes it.
with first_stays as (
    select distinct on (person_id) person_id, source_person_id, born_at, sex, source_sex
    from {{ ref('kept_stays') }}
    order by person_id, admitted_at, stay_id
)

select
    person_id,
    case sex
        when 'male' then {{ concept('male') }}
        when 'female' then {{ concept('female') }}
        else 0
    end as gender_concept_id,
    cast(coalesce(year(born_at), 0) as integer) as year_of_birth,
    cast(null as integer) as month_of_birth,
    cast(null as integer) as day_of_birth,
    born_at as birth_datetime,
    0 as race_concept_id,
    0 as ethnicity_concept_id,
    cast(null as bigint) as location_id,
    cast(null as bigint) as provider_id,
    cast(null as bigint) as care_site_id,
    source_person_id as person_source_value,
    source_sex as gender_source_value,
    cast(null as integer) as gender_source_concept_id,
    cast(null as varchar) as race_source_value,
    cast(null as integer) as race_source_concept_id,
    cast(null as varchar) as ethnicity_source_value,
    cast(null as integer) as ethnicity_source_concept_id
from first_stays
