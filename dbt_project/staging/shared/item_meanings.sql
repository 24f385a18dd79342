-- What each mapped item means, and what each of its coded values means instead.
with items as (
    select * from {{ ref('source_items') }} where is_mapped
),

meanings as (
    select source_table, item, null as code, has_codes, variable, rule, score, factor, "offset"
    from items

    union all

    select
        items.source_table,
        items.item,
        lower(trim(codes.value)),
        items.has_codes,
        coalesce(codes.variable, items.variable),
        coalesce(codes.rule, items.rule),
        coalesce(codes.score, items.score),
        coalesce(codes.factor, items.factor),
        coalesce(codes."offset", items."offset")
    from items
    inner join {{ raw('item_mapping', of='mapping') }} as codes
        on items.source_table = codes.source_table and items.mapped_item = lower(trim(codes.item))
    where codes.value is not null
),

numbered as (
    select
        cast(row_number() over (order by source_table, item, code nulls first) as integer)
            as meaning_id,
        *
    from meanings
)

select
    numbered.* replace (coalesce(factor, 1) as factor, coalesce("offset", 0) as "offset"),
    min(meaning_id) over (partition by source_table, item) as item_meaning_id,
    variables.kind,
    variables.plausible_min,
    variables.plausible_max
from numbered
left join {{ ref('variables') }} as variables on numbered.variable = variables.variable
