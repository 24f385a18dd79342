with events as (
    select events.*, variables.concept_id
    from {{ ref('events') }} as events
    inner join {{ ref('variables') }} as variables on events.variable = variables.variable
    where
        events.reject_reason is null
        and (
            (events.kind = 'ventilation' and events.timing <> 'interval')
            or events.variable in ('records_begin', 'age')
        )
),

placed as (
    {{ with_visits('events', 'occurred_at') }}
)

select
    row_number() over (
        order by person_id, occurred_at, variable, source_value, source_text,
            visit_detail_id
    ) as observation_id,
    person_id,
    0 as observation_concept_id,
    cast(occurred_at as date) as observation_date,
    occurred_at as observation_datetime,
    {{ concept('ehr') }} as observation_type_concept_id,
    case when variable = 'age' then value end as value_as_number,
    variable as value_as_string,
    concept_id as value_as_concept_id,
    cast(null as integer) as qualifier_concept_id,
    cast(null as integer) as unit_concept_id,
    cast(null as bigint) as provider_id,
    visit_occurrence_id,
    visit_detail_id,
    source_value as observation_source_value,
    cast(null as integer) as observation_source_concept_id,
    cast(null as varchar) as unit_source_value,
    cast(null as varchar) as qualifier_source_value,
    source_text as value_source_value,
    cast(null as bigint) as observation_event_id,
    cast(null as integer) as obs_event_field_concept_id,
    available_at as available_datetime
from placed
