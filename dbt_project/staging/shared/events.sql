-- Row for row: nothing here may depend on another event. The rebuild proof cuts this table.
with codes as (
    select * replace (lower(trim(item)) as item, lower(trim(value)) as value)
    from {{ raw('item_mapping', of='mapping') }}
    where value is not null
),

stays as (
    select stay_id, person_id from {{ ref('stays') }} where reject_reason is null
),

persons as (
    select distinct person_id from stays
),

mapped as (
    select
        events.*,
        coalesce(stays.person_id, persons.person_id) as icu_person_id,
        stays.stay_id as icu_stay_id,
        coalesce(codes.variable, items.variable) as variable,
        coalesce(codes.rule, items.rule) as rule,
        coalesce(
            codes.score,
            items.score,
            -- Text such as "<0.1" or "40 %" still holds a number.
            coalesce(events.number, try_cast(trim(events.text, '<>=% ') as double))
            * coalesce(codes.factor, items.factor, 1)
            + coalesce(codes."offset", items."offset", 0)
        ) as converted
    from {{ ref('source_events') }} as events
    inner join {{ ref('source_items') }} as items
        on events.source_table = items.source_table and events.item = items.item and items.is_mapped
    left join codes
        on items.source_table = codes.source_table
        and items.mapped_item = codes.item
        -- A code can be text or a number.
        and case
            when items.has_codes then coalesce(lower(trim(events.text)), printf('%.15g', events.number))
        end = codes.value
    left join stays on events.stay_id = stays.stay_id
    left join persons on events.person_id = persons.person_id
),

valued as (
    select
        mapped.* replace (
            coalesce(mapped.timing, 'instant') as timing,
            coalesce(mapped.is_laboratory, variables.kind = 'laboratory') as is_laboratory
        ),
        variables.kind,
        variables.plausible_min,
        variables.plausible_max,
        case
            when variables.kind = 'pressor' then mapped.converted
            -- Sources chart these both as a fraction and in percent.
            when mapped.variable in ('fio2', 'sao2') and mapped.converted <= 1
                then round(mapped.converted * 100, 4)
            else round(mapped.converted, 4)
        end as value
    from mapped
    left join {{ ref('variables') }} as variables on mapped.variable = variables.variable
)

select
    source_table,
    item,
    coalesce(source_value, item) as source_value,
    icu_person_id as person_id,
    icu_stay_id as stay_id,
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
    timing,
    is_laboratory,
    variable,
    kind,
    rule,
    value,
    number as source_number,
    text as source_text,
    unit as source_unit,
    group_id,
    route,
    weight_kg,
    case
        when reject_reason is not null then reject_reason
        when icu_person_id is null then 'no ICU stay'
        when occurred_at is null then 'no time'
        when variable is null then 'value not in the mapping'
        when timing = 'interval' and ended_at < occurred_at then 'ends before it starts'
        -- Doses and urine are judged later, once weights and neighbouring records are known.
        when plausible_min is null or kind in ('pressor', 'urine') then null
        when value is null then 'no number'
        when value not between plausible_min and plausible_max then 'implausible value'
    end as reject_reason
from valued
{{ where_in_shard('icu_person_id') }}
