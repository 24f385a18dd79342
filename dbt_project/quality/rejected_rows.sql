select source_table, item, variable, reject_reason as reason, row_count
from {{ ref('item_outcomes') }}
where reject_reason is not null

union all

select 'stays', null, null, reject_reason, count(*)
from {{ ref('stays') }}
where reject_reason is not null
group by reject_reason

order by row_count desc, source_table, item, variable, reason
