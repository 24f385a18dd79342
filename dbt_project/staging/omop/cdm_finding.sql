{{ config(materialized='view') }}

with mapping as (
    select * replace (lower(item) as item, lower(value) as value)
    from {{ raw('item_mapping', of='mapping') }}
),

units as (
    select * from {{ ref('cdm_unit') }}
),

-- The unit matters unless the variable has none, or the site's mapping does the conversion.
items as (
    select
        mapping.source_table,
        mapping.item,
        mapping.variable,
        variables.kind,
        variables.unit not in ('[score]', 'pH', '{ratio}')
        and coalesce(mapping.factor, mapping."offset", mapping.score) is null
        and mapping.rule is distinct from 'hourly_rate' as needs_unit,
        mapping.variable in (select variable from units where factor <> 1) as has_other_units
    from mapping
    inner join {{ ref('variables') }} as variables on mapping.variable = variables.variable
    where mapping.value is null and mapping.source_table <> 'unit'
),

records as (
    select
        records.*,
        items.kind,
        items.needs_unit,
        items.has_other_units,
        coalesce(by_concept.factor, by_spelling.factor) as factor,
        coalesce(by_concept."offset", by_spelling."offset") as "offset",
        coalesce(coded.value, worded.value) as code
    from {{ ref('cdm_record') }} as records
    left join items on records.source_table = items.source_table and lower(records.item) = items.item
    left join units as by_concept
        on case when items.needs_unit then items.variable end = by_concept.variable
        and records.unit_concept_id = by_concept.unit_concept_id
    left join units as by_spelling
        on case when items.needs_unit and records.unit_concept_id is null then items.variable end
        = by_spelling.variable
        and translate(lower(records.unit), 'µμ[] ', 'uu') = by_spelling.spelling
    left join mapping as coded
        on records.source_table = coded.source_table
        and lower(records.item) = coded.item
        and cast(records.value_as_concept_id as varchar) = coded.value
    left join mapping as worded
        on records.source_table = worded.source_table
        and lower(records.item) = worded.item
        and lower(trim(records.text)) = worded.value
    where records.source_table <> 'drug_exposure'
)

select
    source_table,
    item,
    source_value,
    person_id,
    visit_detail_id,
    coalesce(occurred_at, occurred_on) as occurred_at,
    ended_at,
    available_at as stored_at,
    case
        when occurred_at is null then 'date'
        -- In a CDM of ours, ventilation without an end is still running. Elsewhere it is a statement.
        when ended_at > occurred_at or (is_ours and source_table = 'procedure_occurrence')
            then 'interval'
    end as timing,
    case
        when type_concept_id = {{ concept('laboratory') }} or available_at > occurred_at then true
        when available_at is not null then false
    end as is_laboratory,
    number * coalesce(factor, 1) + coalesce("offset", 0) as number,
    -- Other text is in the source's own unit, and must not be read as the value.
    coalesce(
        code,
        case operator_concept_id
            when {{ concept('below') }} then '<' || number
            when {{ concept('above') }} then '>' || number
        end
    ) as text,
    unit,
    coalesce(specimen_source_id, cast(occurred_at as varchar)) as group_id,
    case
        when occurred_at is null and kind is distinct from 'culture' then 'no time of day'
        when not coalesce(needs_unit, false) or factor is not null or code is not null then null
        when unit_concept_id is not null then 'no conversion from unit concept ' || unit_concept_id
        -- A bedside value in the wrong unit is implausible. A result or a weight may not be.
        when kind not in ('laboratory', 'body') then null
        when unit is not null then 'no conversion from the unit ' || unit
        when has_other_units then 'no unit'
    end as reject_reason
from records
