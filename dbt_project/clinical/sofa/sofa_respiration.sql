{{ config(materialized='view') }}

-- Grades 3 and 4 need invasive ventilation when the gas was drawn.
select
    stay_id,
    clock,
    ends_at,
    pao2_fio2,
    pao2_fio2_ventilated,
    case
        when pao2_fio2_ventilated < 100 then 4
        when pao2_fio2_ventilated < 200 then 3
        when pao2_fio2 < 300 then 2
        when pao2_fio2 < 400 then 1
        else 0
    end as score
from {{ ref('sofa_input') }}
