{{ config(materialized='view') }}

with bedside as (
    select person_id, 'gcs' as finding, charted_at, gcs as value
    from {{ ref('glasgow_coma_scale') }}
    union all
    select person_id, 'urine_ml_day', charted_at, urine_ml_day
    from {{ ref('urine_per_day') }}
    union all
    select person_id, 'urine_ml', available_at, value
    from {{ ref('measured_value') }}
    where variable = 'urine_output'
)

select person_id, clock, variable as finding, occurred_at, counted_at, value, false as is_ventilated
from {{ ref('clocked_value') }}

union all

select person_id, clock, 'pao2_fio2', occurred_at, counted_at, pao2_fio2, is_ventilated
from {{ ref('oxygenation') }}

union all

select person_id, clock, finding, charted_at, charted_at as counted_at, value, false
from bedside
cross join {{ ref('clock') }}
