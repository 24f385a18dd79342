{{ config(materialized='parquet', enabled=builds('sepsis_sofa')) }}
{% set is_extended = setting('features') == 'extended' %}
{% set measured = ['pao2', 'fio2', 'platelets', 'bilirubin_total', 'map', 'gcs', 'creatinine', 'urine_ml_kg_h'] %}

-- The sepsis paper's stage 2: the worst of SOFA's 12 inputs over 6 hours.
with worst as (
    select
        stay_id,
        ends_at,
        min(pao2) over last_6h as pao2,
        max(fio2) over last_6h as fio2,
        min(platelets) over last_6h as platelets,
        max(bilirubin_total) over last_6h as bilirubin_total,
        min(map) over last_6h as map,
        min(gcs) over last_6h as gcs,
        max(creatinine) over last_6h as creatinine,
        case
            when not bool_or(has_unknown_urine) over last_6h then sum(urine_ml) over last_6h
        end as urine_ml,
        {%- for drug in var('pressors') %}
        -- 0 without the drug; missing if it ran at an unknown dose.
        case
            when bool_or(is_on_{{ drug }}) over last_6h then max({{ drug }}_ug_kg_min) over last_6h
            else 0
        end as {{ drug }},
        {%- endfor %}
        max(counted_at) over last_6h as known_at
    from {{ ref('sofa_hour') }}
    where clock = 'known'
    window last_6h as {{ last_hours(6) }}
),

weights as (
    select person_id, available_at, max(value) as weight_kg
    from {{ ref('measured_value') }}
    where variable = 'weight'
    group by person_id, available_at
),

inputs as (
    select
        windows.stay_id,
        windows.predicted_at,
        worst.* exclude (stay_id, ends_at),
        worst.urine_ml / 6 / weights.weight_kg as urine_ml_kg_h
    from {{ ref('sepsis_window') }} as windows
    inner join worst on windows.stay_id = worst.stay_id and windows.predicted_at = worst.ends_at
    asof left join weights
        on windows.person_id = weights.person_id and windows.predicted_at >= weights.available_at
)

select
    windows.*,
    rules.rule_sofa,
    rules.rule_qsofa,
    rules.rule_news,
    inputs.known_at,
    {%- for name in measured + var('pressors') %}
    cast(inputs.{{ name }} as float) as x_{{ name }},
    {%- endfor %}
    {%- for name in measured + var('pressors') if setting('missingness_indicators') %}
    cast(inputs.{{ name }} is null as float) as x_{{ name }}_is_missing,
    {%- endfor %}
    {{ 'history.* exclude (stay_id, ends_at)' if is_extended }}
from {{ ref('sepsis_window') }} as windows
inner join inputs on windows.stay_id = inputs.stay_id and windows.predicted_at = inputs.predicted_at
inner join {{ ref('rule_score') }} as rules
    on windows.stay_id = rules.stay_id and windows.predicted_at = rules.ends_at
{%- if is_extended %}
inner join {{ ref('sepsis_history') }} as history
    on windows.stay_id = history.stay_id and windows.predicted_at = history.ends_at
{%- endif %}
order by windows.person_id, windows.stay_id, windows.predicted_at
