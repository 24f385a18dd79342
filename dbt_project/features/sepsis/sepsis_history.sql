{{ config(enabled=builds_sepsis() and setting('features') == 'extended') }}

with hours as (
    select
        hours.stay_id,
        hours.ends_at,
        hours.is_in_icu,
        known.* exclude (person_id, ends_at),
        {%- for name in var('sepsis_laboratory') %}
        {{ '+ ' if not loop.first }}cast(known.{{ name }} is not null as integer)
        {%- endfor %} as lab_values
    from {{ ref('stay_hour') }} as hours
    left join {{ ref('known_hour') }} as known
        on hours.person_id = known.person_id and hours.ends_at = known.ends_at
),

history as (
    select
        stay_id,
        ends_at,
        {{ history_inputs(sepsis_variables(), 'ends_at', 'over last_6h', 'over last_24h') }}
        {%- for span in ['3h', '6h', '12h', '24h'] %}
        cast(sum(lab_values) over last_{{ span }} as float) as x_lab_values_{{ span }},
        cast(count(nullif(lab_values, 0)) over last_{{ span }} as float) as x_lab_hours_{{ span }},
        {%- endfor %}
        cast(max(lab_values) over last_24h as float) as x_lab_values_max_24h
    from hours
    window
        last_3h as {{ last_hours(3) }},
        last_6h as {{ last_hours(6) }},
        last_12h as {{ last_hours(12) }},
        last_24h as {{ last_hours(24) }}
    qualify is_in_icu
)

-- Bedside indices, from the last values. A tree would need many splits to form a ratio.
select
    history.*,
    x_heart_rate_last / nullif(x_sbp_last, 0) as x_shock_index,
    x_sbp_last - x_dbp_last as x_pulse_pressure,
    x_spo2_last / nullif(x_fio2_last, 0) * 100 as x_spo2_to_fio2,
    x_spo2_last / nullif(x_resp_rate_last, 0) as x_spo2_to_resp_rate,
    x_bun_last / nullif(x_creatinine_last, 0) as x_bun_to_creatinine,
    x_platelets_last / nullif(x_wbc_last, 0) as x_platelets_to_wbc,
    cast(
        case when x_temperature_last > 38 or x_temperature_last < 36 then 1 else 0 end
        + case when x_heart_rate_last > 90 then 1 else 0 end
        + case when x_resp_rate_last > 20 or x_paco2_last < 32 then 1 else 0 end
        + case when x_wbc_last > 12 or x_wbc_last < 4 then 1 else 0 end
        as float
    ) as x_sirs,
    cast(rules.rule_news as float) as x_news,
    -- A count is low both where staff measure seldom and where the chart has only begun.
    {%- for name in ['temperature', 'dbp', 'resp_rate', 'fio2', 'ph', 'glucose', 'potassium', 'wbc'] %}
    x_{{ name }}_count_24h / nullif(x_heart_rate_count_24h, 0) as x_{{ name }}_frequency_24h,
    {%- endfor %}
    x_lab_values_24h / nullif(x_heart_rate_count_24h, 0) as x_lab_values_frequency_24h
from history
inner join {{ ref('rule_score') }} as rules
    on history.stay_id = rules.stay_id and history.ends_at = rules.ends_at
