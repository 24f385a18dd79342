{{ config(materialized='parquet', enabled=builds('weaning')) }}

-- The weaning paper's inputs: 39 variables by 24 hours, nulls kept, with no age, sex or BMI.
with hours as (
    select
        stay_id,
        predicted_at,
        lag,
        predicted_at - to_hours(lag) as ends_at,
        {%- for name in weaning_variables() %}
        max(case when variable = '{{ name }}' then value end) as {{ name }},
        {%- endfor %}
        max(known_at) as known_at
    from {{ ref('weaning_cell') }}
    group by stay_id, predicted_at, lag
),

inputs as (
    select
        stay_id,
        predicted_at,
        max(known_at) as known_at,
        {%- for name in weaning_variables() %}{% for lag in range(24) %}
        max(case when lag = {{ lag }} then {{ name }} end) as x_{{ name }}_lag{{ lag }},
        {%- endfor %}{% endfor %}
        {%- if setting('features') == 'extended' %}
        {{ history_inputs(weaning_variables(), 'predicted_at', 'filter (where lag < 6)', '') }}
        {%- endif %}
    from hours
    group by stay_id, predicted_at
)

select windows.*, inputs.* exclude (stay_id, predicted_at)
from {{ ref('weaning_window') }} as windows
inner join {{ ref('weaning_completeness') }} as kept
    on windows.stay_id = kept.stay_id and windows.predicted_at = kept.predicted_at
left join inputs on windows.stay_id = inputs.stay_id and windows.predicted_at = inputs.predicted_at
where kept.is_complete_enough
order by windows.person_id, windows.stay_id, windows.predicted_at
