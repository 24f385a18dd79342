with events as (
    select events.*, variables.concept_id
    from {{ ref('events') }} as events
    inner join {{ ref('variables') }} as variables on events.variable = variables.variable
    where
        events.reject_reason is null
        and (
            (events.kind = 'ventilation' and events.timing = 'interval')
            or events.kind = 'airway_procedure'
        )
),

placed as (
    {{ with_visits('events', 'occurred_at') }}
)

select
    row_number() over (
        order by person_id, occurred_at, concept_id, ended_at, source_value,
            visit_detail_id
    ) as procedure_occurrence_id,
    person_id,
    concept_id as procedure_concept_id,
    cast(occurred_at as date) as procedure_date,
    occurred_at as procedure_datetime,
    cast(ended_at as date) as procedure_end_date,
    ended_at as procedure_end_datetime,
    {{ concept('ehr') }} as procedure_type_concept_id,
    cast(null as integer) as modifier_concept_id,
    cast(null as integer) as quantity,
    cast(null as bigint) as provider_id,
    visit_occurrence_id,
    visit_detail_id,
    source_value as procedure_source_value,
    cast(null as integer) as procedure_source_concept_id,
    cast(null as varchar) as modifier_source_value,
    available_at as available_datetime
from placed
