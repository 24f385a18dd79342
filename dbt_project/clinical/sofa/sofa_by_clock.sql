select
    stay_id,
    clock,
    ends_at,
    respiration.score as respiration,
    coagulation.score as coagulation,
    liver.score as liver,
    cardiovascular.score as cardiovascular,
    cns.score as cns,
    renal.score as renal,
    respiration.score + coagulation.score + liver.score + cardiovascular.score + cns.score
    + renal.score as sofa
from {{ ref('sofa_respiration') }} as respiration
inner join {{ ref('sofa_coagulation') }} as coagulation using (stay_id, clock, ends_at)
inner join {{ ref('sofa_liver') }} as liver using (stay_id, clock, ends_at)
inner join {{ ref('sofa_cardiovascular') }} as cardiovascular using (stay_id, clock, ends_at)
inner join {{ ref('sofa_cns') }} as cns using (stay_id, clock, ends_at)
inner join {{ ref('sofa_renal') }} as renal using (stay_id, clock, ends_at)
