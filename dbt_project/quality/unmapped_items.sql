with unmapped as (
    select source_table, item, row_count
    from {{ ref('source_files') }}
    where not is_loaded
    union all
    select source_table, item, value_count
    from {{ ref('source_items') }}
    where not is_mapped or item is null
)

select source_table, item, cast(sum(row_count) as bigint) as row_count
from unmapped
group by source_table, item
order by row_count desc, source_table, item
