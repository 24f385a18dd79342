{% set worst = {
    'pao2': 'min', 'fio2': 'max', 'pao2_fio2': 'min', 'platelets': 'min', 'bilirubin_total': 'max',
    'map': 'min', 'gcs': 'min', 'creatinine': 'max', 'urine_ml_day': 'min',
} %}
{% set carried = ['pao2_fio2', 'platelets', 'bilirubin_total', 'map', 'gcs', 'creatinine'] %}

with by_finding as (
    select
        person_id,
        clock,
        {{ hour_end('counted_at') }} as ends_at,
        finding,
        min(value) as min_value,
        max(value) as max_value,
        min(value) filter (where is_ventilated) as min_ventilated_value,
        arg_max(value, (occurred_at, counted_at, value)) as last_value,
        arg_max(is_ventilated, (occurred_at, counted_at, value)) filter (where finding = 'pao2_fio2')
            as was_last_ventilated,
        sum(cast(value as decimal(18, 4))) filter (where finding = 'urine_ml') as urine_ml,
        bool_or(value is null) as has_unknown,
        max(counted_at) as counted_at
    from {{ ref('sofa_finding') }}
    group by person_id, clock, ends_at, finding
),

by_hour as (
    select
        person_id,
        clock,
        ends_at,
        {%- for finding, extreme in worst.items() %}
        max({{ extreme }}_value) filter (where finding = '{{ finding }}') as {{ finding }},
        {%- endfor %}
        {%- for finding in carried %}
        max(last_value) filter (where finding = '{{ finding }}') as last_{{ finding }},
        {%- endfor %}
        max(min_ventilated_value) as pao2_fio2_ventilated,
        bool_or(was_last_ventilated) as was_last_gas_ventilated,
        max(urine_ml) as urine_ml,
        bool_or(has_unknown) as has_unknown_urine,
        max(counted_at) as counted_at
    from by_finding
    group by person_id, clock, ends_at
)

select
    hours.stay_id,
    clocks.clock,
    hours.ends_at,
    hours.is_in_icu,
    by_hour.* exclude (person_id, clock, ends_at),
    pressors.* exclude (stay_id, clock, ends_at)
from {{ ref('stay_hour') }} as hours
cross join {{ ref('clock') }} as clocks
left join by_hour
    on hours.person_id = by_hour.person_id
    and clocks.clock = by_hour.clock
    and hours.ends_at = by_hour.ends_at
left join {{ ref('pressor_hourly') }} as pressors
    on hours.stay_id = pressors.stay_id
    and clocks.clock = pressors.clock
    and hours.ends_at = pressors.ends_at
