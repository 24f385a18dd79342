-- Every mapped value is counted once, in the model that decides about it.
with outcomes as (
    select source_table, item, variable, reject_reason
    from {{ ref('events') }}
    where
        reject_reason is not null
        or kind in ('ventilation', 'airway_procedure', 'culture', 'condition', 'marker')
    union all
    select
        source_table,
        item,
        variable,
        coalesce(reject_reason, case when value is null then 'volume unknown' end)
    from {{ ref('measurements') }}
    union all
    select source_table, item, variable, reject_reason
    from {{ ref('drug_records') }}
)

select source_table, item, variable, reject_reason, count(*) as row_count
from outcomes
group by source_table, item, variable, reject_reason
order by source_table, item, variable, reject_reason
