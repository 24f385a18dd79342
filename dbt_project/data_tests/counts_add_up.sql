-- A value that is neither mapped, unmapped nor rejected has vanished.
select *
from {{ ref('row_counts') }}
where values_read <> mapped + unmapped + rejected
