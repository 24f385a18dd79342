-- Every item that the loaded rows hold, and what it means where no coded value says otherwise.
with seen as (
    select source_table, item, count(*) as value_count
    from {{ ref('source_events') }}
    group by source_table, item
),

mapping as (
    select * replace (lower(trim(item)) as item)
    from {{ raw('item_mapping', of='mapping') }}
),

listed as (
    select source_table, item, count(value) > 0 as has_codes
    from mapping
    group by source_table, item
),

-- The item `*` stands for all that the mapping does not list.
matched as (
    select
        seen.source_table,
        seen.item,
        seen.value_count,
        coalesce(listed.item, '*') as mapped_item,
        coalesce(listed.has_codes, false) as has_codes
    from seen
    left join listed
        on seen.source_table = listed.source_table and lower(trim(seen.item)) = listed.item
),

meanings as (
    select matched.*, mapping.variable, mapping.factor, mapping."offset", mapping.score, mapping.rule
    from matched
    left join mapping
        on matched.source_table = mapping.source_table
        and matched.mapped_item = mapping.item
        and mapping.value is null
),

-- The variable `antibiotic` asks for the ingredient to be read from the item's name. A combination
-- is filed under the first of its ingredients in the alphabet, which is the antibacterial one.
ingredients as (
    select meanings.source_table, meanings.item, min(names.variable) as variable
    from meanings
    inner join {{ ref('antibiotic_names') }} as names
        on regexp_matches(strip_accents(lower(meanings.item)), names.name_pattern)
    anti join {{ ref('antibiotic_exclusions') }} as exclusions
        on regexp_matches(strip_accents(lower(meanings.item)), exclusions.name_pattern)
    where meanings.variable = 'antibiotic'
    group by meanings.source_table, meanings.item
),

resolved as (
    select
        meanings.* replace (
            coalesce(ingredients.variable, nullif(meanings.variable, 'antibiotic')) as variable
        )
    from meanings
    left join ingredients
        on meanings.source_table = ingredients.source_table and meanings.item = ingredients.item
)

select *, variable is not null or has_codes as is_mapped
from resolved
