{{ config(materialized='view') }}

with culture_items as (
    select lower(item) as item
    from {{ raw('item_mapping', of='mapping') }}
    where ends_with(variable, '_culture')
),

-- Only a culture is of use without its time of day: anything else would be known hours too early.
recorded as (
    select
        'events' as source_table,
        item,
        {{ stable_id('stay_id') }} as stay_id,
        time as occurred_at,
        case when is_storage_a_day then stored_at + interval 1 day else stored_at end as stored_at,
        case when is_a_day then 'date' end as timing,
        value_number as number,
        value as text,
        cast(time as varchar) as group_id,
        case
            when is_a_day and lower(item) not in (select item from culture_items)
                then 'no time of day'
        end as reject_reason
    from {{ raw('events') }}
),

-- Without an end, a rate holds until the drug's next row, and an amount is a single dose.
given as (
    select
        'drugs' as source_table,
        item,
        {{ stable_id('stay_id') }} as stay_id,
        started_at as occurred_at,
        ended_at,
        case
            when ended_at is not null then 'interval'
            when rate is not null and (unit is null or regexp_matches(unit, '(?i)/ *(min|h)'))
                then 'snapshot'
        end as timing,
        rate as number,
        unit,
        route,
        case when is_a_day or is_end_a_day then 'no time of day' end as reject_reason
    from {{ raw('drugs') }}
)

{{ as_events(['recorded', 'given']) }}
