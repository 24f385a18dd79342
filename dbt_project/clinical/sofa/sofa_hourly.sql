select stay_id, ends_at, respiration, coagulation, liver, cardiovascular, cns, renal, sofa
from {{ ref('sofa_by_clock') }}
where clock = 'event'
order by stay_id, ends_at
