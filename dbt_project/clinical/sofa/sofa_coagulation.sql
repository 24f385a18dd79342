{{ config(materialized='view') }}

select
    stay_id,
    clock,
    ends_at,
    platelets,
    case
        when platelets < 20 then 4
        when platelets < 50 then 3
        when platelets < 100 then 2
        when platelets < 150 then 1
        else 0
    end as score
from {{ ref('sofa_input') }}
