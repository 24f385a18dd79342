with events as (
    select events.*, variables.concept_id
    from {{ ref('events') }} as events
    inner join {{ ref('variables') }} as variables on events.variable = variables.variable
    where
        events.reject_reason is null
        and events.kind = 'condition'
),

placed as (
    {{ with_visits('events', 'occurred_at') }}
),

-- The label repeats on every later hour; its first row is the onset.
onsets as (
    select distinct on (person_id, visit_detail_id) *
    from placed
    order by person_id, visit_detail_id, occurred_at, source_value
)

select
    row_number() over (
        order by person_id, occurred_at, visit_detail_id
    ) as condition_occurrence_id,
    person_id,
    concept_id as condition_concept_id,
    cast(occurred_at as date) as condition_start_date,
    occurred_at as condition_start_datetime,
    cast(null as date) as condition_end_date,
    cast(null as timestamp) as condition_end_datetime,
    {{ concept('ehr') }} as condition_type_concept_id,
    cast(null as integer) as condition_status_concept_id,
    cast(null as varchar) as stop_reason,
    cast(null as bigint) as provider_id,
    visit_occurrence_id,
    visit_detail_id,
    source_value as condition_source_value,
    cast(null as integer) as condition_source_concept_id,
    cast(null as varchar) as condition_status_source_value,
    cast(null as timestamp) as available_datetime
from onsets
