{{ config(materialized='view') }}

select
    stay_id,
    clock,
    ends_at,
    bilirubin_total,
    case
        when bilirubin_total >= 12 then 4
        when bilirubin_total >= 6 then 3
        when bilirubin_total >= 2 then 2
        when bilirubin_total >= 1.2 then 1
        else 0
    end as score
from {{ ref('sofa_input') }}
