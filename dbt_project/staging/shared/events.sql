{{ config(materialized='view') }}

-- Row for row: nothing here may depend on another event. The rebuild proof cuts this view.
with described as (
    select
        events.* replace (
            coalesce(events.is_laboratory, meanings.kind = 'laboratory') as is_laboratory
        ),
        meanings.source_table,
        meanings.item,
        meanings.variable,
        meanings.kind,
        meanings.rule
    from {{ ref('event_values') }} as events
    inner join {{ ref('item_meanings') }} as meanings on events.meaning_id = meanings.meaning_id
)

select
    source_table,
    item,
    coalesce(source_value, item) as source_value,
    person_id,
    stay_id,
    occurred_at,
    case
        when timing = 'interval' then ended_at
        when timing = 'order' then greatest(ended_at, occurred_at)
    end as ended_at,
    stored_at,
    case
        when not is_laboratory then occurred_at
        when stored_at is not null then greatest(stored_at, occurred_at)
        else occurred_at + {{ hours(setting('lab_delay_hours')) }}
    end as available_at,
    coalesce(timing, 'instant') as timing,
    is_laboratory,
    variable,
    kind,
    rule,
    value,
    source_number,
    source_text,
    source_unit,
    group_id,
    route,
    weight_kg,
    reject_reason
from described
