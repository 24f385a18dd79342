with spans as (
    select person_id, visit_start_date as first_on, visit_end_date as last_on
    from {{ ref('visit_occurrence') }}
    union all
    select person_id, cast(min(occurred_at) as date), cast(max(greatest(occurred_at, ended_at)) as date)
    from {{ ref('events') }}
    where reject_reason is null
    group by person_id
)

select
    person_id as observation_period_id,
    person_id,
    min(first_on) as observation_period_start_date,
    max(last_on) as observation_period_end_date,
    {{ concept('ehr') }} as period_type_concept_id
from spans
group by person_id
