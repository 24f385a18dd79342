{{ config(materialized='parquet', enabled=builds('sepsis_vitals')) }}
{% set is_extended = setting('features') == 'extended' %}
{% set fixed = ['age_years', 'is_male', 'is_medical_icu', 'is_surgical_icu', 'hospital_admission_hours'] %}

-- The sepsis paper's stage 1: 6 hours by 39 variables, with no hour counter.
select
    windows.*,
    rules.rule_sofa,
    rules.rule_qsofa,
    rules.rule_news,
    greatest({% for lag in range(6) %}lag{{ lag }}.known_at{{ ', ' if not loop.last }}{% endfor %}) as known_at,
    {%- for name in sepsis_variables() %}{% for lag in range(6) %}
    lag{{ lag }}.{{ name }} as x_{{ name }}_lag{{ lag }},
    {%- endfor %}{% endfor %}
    {%- for name in fixed %}{% for lag in range(6) %}
    fixed.{{ name }} as x_{{ name }}_lag{{ lag }},
    {%- endfor %}{% endfor %}
    {{ 'history.* exclude (stay_id, ends_at)' if is_extended }}
from {{ ref('sepsis_window') }} as windows
inner join {{ ref('stay_input') }} as fixed on windows.stay_id = fixed.stay_id
inner join {{ ref('rule_score') }} as rules
    on windows.stay_id = rules.stay_id and windows.predicted_at = rules.ends_at
{%- for lag in range(6) %}
left join {{ ref('known_hour') }} as lag{{ lag }}
    on windows.person_id = lag{{ lag }}.person_id
    and windows.predicted_at - interval {{ lag }} hour = lag{{ lag }}.ends_at
{%- endfor %}
{%- if is_extended %}
inner join {{ ref('sepsis_history') }} as history
    on windows.stay_id = history.stay_id and windows.predicted_at = history.ends_at
{%- endif %}
order by windows.person_id, windows.stay_id, windows.predicted_at
