-- Row for row: nothing here may depend on another event. Writing a column costs more than joining
-- it, so whatever follows from the meaning or from other columns is left to `events`.
with stays as (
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
        coalesce(codes.meaning_id, items.meaning_id) as meaning_id
    from {{ ref('source_events') }} as events
    inner join {{ ref('item_meanings') }} as items
        on events.source_table = items.source_table and events.item = items.item and items.code is null
    left join {{ ref('item_meanings') }} as codes
        on items.meaning_id = codes.item_meaning_id
        -- A code can be text or a number.
        and case
            when items.has_codes then coalesce(lower(trim(events.text)), printf('%.15g', events.number))
        end = codes.code
    left join stays on events.stay_id = stays.stay_id
    left join persons on events.person_id = persons.person_id
),

converted as (
    select
        mapped.*,
        meanings.variable,
        meanings.kind,
        meanings.plausible_min,
        meanings.plausible_max,
        coalesce(
            meanings.score,
            -- Text such as "<0.1" or "40 %" still holds a number.
            coalesce(mapped.number, try_cast(trim(mapped.text, '<>=% ') as double)) * meanings.factor
            + meanings."offset"
        ) as converted
    from mapped
    inner join {{ ref('item_meanings') }} as meanings on mapped.meaning_id = meanings.meaning_id
),

valued as (
    select
        *,
        case
            when kind = 'pressor' then converted
            -- Sources chart these both as a fraction and in percent.
            when converted <= 1 and variable in ('fio2', 'sao2') then round(converted * 100, 4)
            else round(converted, 4)
        end as value
    from converted
)

select
    meaning_id,
    source_value,
    icu_person_id as person_id,
    icu_stay_id as stay_id,
    occurred_at,
    ended_at,
    stored_at,
    timing,
    is_laboratory,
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
