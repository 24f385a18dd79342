{% set worst = {
    'pao2_fio2': 'min', 'platelets': 'min', 'bilirubin_total': 'max', 'map': 'min', 'gcs': 'min',
    'creatinine': 'max',
} %}
{% set is_carried = setting('sofa_carry_forward') %}

-- The worst of the last 24 h. With none, the last value is carried forward, but never a drug that
-- has stopped, nor a day's urine.
with windowed as (
    select
        stay_id,
        clock,
        ends_at,
        is_in_icu,
        {%- for finding, extreme in worst.items() %}
        coalesce(
            {{ extreme }}({{ finding }}) over last_24h,
            case when {{ is_carried }} then last_value(last_{{ finding }} ignore nulls) over so_far end
        ) as {{ finding }},
        {%- endfor %}
        case
            when count(pao2_fio2) over last_24h > 0 then min(pao2_fio2_ventilated) over last_24h
            when {{ is_carried }} and last_value(was_last_gas_ventilated ignore nulls) over so_far
                then last_value(last_pao2_fio2 ignore nulls) over so_far
        end as pao2_fio2_ventilated,
        min(urine_ml_day) over last_24h as urine_ml_day,
        {%- for drug in var('pressors') %}
        coalesce(bool_or(is_on_{{ drug }}) over last_24h, false) as is_on_{{ drug }},
        max({{ drug }}_ug_kg_min) over last_24h as {{ drug }}_ug_kg_min,
        {%- endfor %}
    from {{ ref('sofa_hour') }}
    window
        last_24h as {{ last_hours(24, 'stay_id, clock') }},
        so_far as (
            partition by stay_id, clock
            order by ends_at
            rows between unbounded preceding and current row
        )
)

select * exclude (is_in_icu)
from windowed
where is_in_icu
