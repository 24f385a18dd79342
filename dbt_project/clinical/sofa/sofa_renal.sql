{{ config(materialized='view') }}

select
    stay_id,
    clock,
    ends_at,
    creatinine,
    urine_ml_day,
    case
        when creatinine >= 5 or urine_ml_day < 200 then 4
        when creatinine >= 3.5 or urine_ml_day < 500 then 3
        when creatinine >= 2 then 2
        when creatinine >= 1.2 then 1
        else 0
    end as score
from {{ ref('sofa_input') }}
