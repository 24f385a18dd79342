{{ config(materialized='parquet', enabled=builds('sepsis_vitals')) }}
{% set is_extended = setting('features') == 'extended' %}
{% set fixed = ['age_years', 'is_male', 'is_medical_icu', 'is_surgical_icu', 'hospital_admission_hours'] %}

-- The sepsis paper's stage 1: 6 hours by 39 variables, with no hour counter.
with lagged as (
    select
        hours.stay_id,
        hours.ends_at,
        max(known.known_at) over last_6h as known_at,
        {%- for name in sepsis_variables() %}
        known.{{ name }} as x_{{ name }}_lag0,
        {%- for lag in range(1, 6) %}
        lag(known.{{ name }}, {{ lag }}) over last_6h as x_{{ name }}_lag{{ lag }},
        {%- endfor %}{% endfor %}
    from {{ ref('stay_hour') }} as hours
    left join {{ ref('known_hour') }} as known
        on hours.person_id = known.person_id and hours.ends_at = known.ends_at
    {%- if setting('first_window_hour') >= 6 %}
    -- No window reaches back past admission.
    where hours.is_in_icu
    {%- endif %}
    window last_6h as (
        partition by hours.stay_id order by hours.ends_at rows between 5 preceding and current row
    )
)

select
    windows.*,
    rules.rule_sofa,
    rules.rule_qsofa,
    rules.rule_news,
    lagged.* exclude (stay_id, ends_at),
    {%- for name in fixed %}{% for lag in range(6) %}
    fixed.{{ name }} as x_{{ name }}_lag{{ lag }},
    {%- endfor %}{% endfor %}
    {{ 'history.* exclude (stay_id, ends_at)' if is_extended }}
from {{ ref('sepsis_window') }} as windows
inner join {{ ref('stay_input') }} as fixed on windows.stay_id = fixed.stay_id
inner join {{ ref('rule_score') }} as rules
    on windows.stay_id = rules.stay_id and windows.predicted_at = rules.ends_at
inner join lagged on windows.stay_id = lagged.stay_id and windows.predicted_at = lagged.ends_at
{%- if is_extended %}
inner join {{ ref('sepsis_history') }} as history
    on windows.stay_id = history.stay_id and windows.predicted_at = history.ends_at
{%- endif %}
order by windows.person_id, windows.stay_id, windows.predicted_at
