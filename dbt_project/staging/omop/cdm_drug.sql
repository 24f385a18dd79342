{{ config(materialized='view') }}

with listed as (
    select distinct lower(item) as item
    from {{ raw('item_mapping', of='mapping') }}
    where source_table = 'drug_exposure'
),

-- A product with several of our ingredients is filed under the first in the alphabet.
ingredients as (
    select
        ancestors.descendant_concept_id as concept_id,
        arg_min(mapping.item, (mapping.variable, mapping.item)) as item
    from {{ raw('concept_ancestor') }} as ancestors
    inner join {{ raw('item_mapping', of='mapping') }} as mapping
        on cast(ancestors.ancestor_concept_id as varchar) = mapping.item
    where mapping.source_table = 'concept_ancestor'
    group by ancestors.descendant_concept_id
),

drugs as (
    select
        *,
        regexp_matches(unit, '(?i)/ *(min|h)') as is_rate,
        60 * {{ hours_between('occurred_at', 'ended_at') }} as minutes
    from {{ ref('cdm_record') }}
    where source_table = 'drug_exposure'
)

select
    drugs.source_table,
    -- The concept, else its ingredient, else a name, from which an antibiotic can still be told.
    coalesce(
        listed.item,
        ingredients.item,
        case when regexp_matches(drugs.source_value, '\pL') then drugs.source_value end,
        drugs.item
    ) as item,
    drugs.source_value,
    drugs.person_id,
    drugs.visit_detail_id,
    drugs.occurred_at,
    drugs.ended_at,
    -- Only a laboratory result may become known after it happened, so a late record passes as one.
    drugs.available_at as stored_at,
    drugs.available_at > drugs.occurred_at as is_laboratory,
    case
        when drugs.type_concept_id = {{ concept('prescription') }} then 'order'
        when drugs.minutes <> 0 or (drugs.is_ours and drugs.ended_at is null) then 'interval'
        when drugs.ended_at is null and (drugs.is_rate or drugs.rate_ug_kg_min is not null)
            then 'snapshot'
    end as timing,
    coalesce(
        drugs.rate_ug_kg_min,
        case when not drugs.is_rate and drugs.minutes > 0 then drugs.number / drugs.minutes end,
        drugs.number
    ) as number,
    case
        when drugs.rate_ug_kg_min is not null then 'ug/kg/min'
        when not drugs.is_rate and drugs.minutes > 0 then drugs.unit || '/min'
        else drugs.unit
    end as unit,
    coalesce(routes.route, drugs.route) as route,
    case when drugs.occurred_at is null then 'no time of day' end as reject_reason
from drugs
left join listed on lower(drugs.item) = listed.item
left join ingredients on drugs.concept_id = ingredients.concept_id
left join {{ ref('routes') }} as routes on nullif(drugs.route_concept_id, 0) = routes.concept_id
