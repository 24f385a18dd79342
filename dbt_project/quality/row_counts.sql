-- In a table with a column per variable, each filled cell is one value. Elsewhere a row is.
with counts as (
    select
        source_table,
        row_count as file_rows,
        case when not is_loaded then row_count end as values_read
    from {{ ref('source_files') }}
    union all by name
    select source_table, value_count as values_read
    from {{ ref('source_items') }}
    union all by name
    select source_table, row_count as unmapped
    from {{ ref('unmapped_items') }}
    union all by name
    select
        source_table,
        case when reject_reason is not null then row_count end as rejected,
        case when reject_reason is null then row_count end as mapped
    from {{ ref('item_outcomes') }}
)

select
    source_table,
    {%- for count in ['file_rows', 'values_read', 'mapped', 'unmapped', 'rejected'] %}
    cast(coalesce(sum({{ count }}), 0) as bigint) as {{ count }},
    {%- endfor %}
from counts
group by source_table
order by source_table
