with deaths as (
    select
        person_id,
        min(coalesce(died_at, case when has_died_at_discharge then discharged_at end)) as died_at,
        min(died_on) as died_on
    from {{ ref('kept_stays') }}
    group by person_id
)

select
    person_id,
    coalesce(cast(died_at as date), died_on) as death_date,
    died_at as death_datetime,
    {{ concept('ehr') }} as death_type_concept_id,
    cast(null as integer) as cause_concept_id,
    cast(null as varchar) as cause_source_value,
    cast(null as integer) as cause_source_concept_id
from deaths
where died_at is not null or died_on is not null
