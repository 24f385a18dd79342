{{ config(materialized='view') }}

with measured as (
    select *
    from {{ ref('measured_value') }}
    where variable in ('map', 'pao2', 'fio2', 'platelets', 'bilirubin_total', 'creatinine')
),

-- A label uses a result's last revision. An input sees each revision once it is released.
final_values as (
    select * from measured where not is_laboratory
    union all
    select *
    from measured
    where is_laboratory
    qualify available_at
        = max(available_at) over (partition by person_id, variable, source_value, occurred_at)
)

select person_id, clock, variable, occurred_at, occurred_at as counted_at, value, is_laboratory
from final_values
inner join {{ ref('clock') }} on clock = 'event'

union all

select person_id, clock, variable, occurred_at, available_at as counted_at, value, is_laboratory
from measured
inner join {{ ref('clock') }} on clock = 'known'
