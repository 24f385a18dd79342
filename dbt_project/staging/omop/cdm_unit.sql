-- Each variable's own unit, and the others that the mapping can convert.
with units as (
    select variable, unit_concept_id, unit, 1.0 as factor, 0.0 as "offset"
    from {{ ref('variables') }}
    where unit_concept_id is not null
    union all
    select variable, cast(item as integer), value, factor, coalesce("offset", 0)
    from {{ raw('item_mapping', of='mapping') }}
    where source_table = 'unit'
)

select variable, unit_concept_id, translate(lower(unit), '[]', '') as spelling, factor, "offset"
from units
