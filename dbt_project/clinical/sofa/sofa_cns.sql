{{ config(materialized='view') }}

select
    stay_id,
    clock,
    ends_at,
    gcs,
    case
        when gcs < 6 then 4
        when gcs < 10 then 3
        when gcs < 13 then 2
        when gcs < 15 then 1
        else 0
    end as score
from {{ ref('sofa_input') }}
