{{ config(materialized='view') }}

-- A drug whose dose is unknown scores the lowest grade that it can have.
select
    stay_id,
    clock,
    ends_at,
    map,
    is_on_norepinephrine,
    norepinephrine_ug_kg_min,
    is_on_epinephrine,
    epinephrine_ug_kg_min,
    is_on_dopamine,
    dopamine_ug_kg_min,
    is_on_dobutamine,
    dobutamine_ug_kg_min,
    case
        when dopamine_ug_kg_min > 15 or epinephrine_ug_kg_min > 0.1 or norepinephrine_ug_kg_min > 0.1
            then 4
        when dopamine_ug_kg_min > 5 or is_on_epinephrine or is_on_norepinephrine then 3
        when is_on_dopamine or is_on_dobutamine then 2
        when map < 70 then 1
        else 0
    end as score
from {{ ref('sofa_input') }}
