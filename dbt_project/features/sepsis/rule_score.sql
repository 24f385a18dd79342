{{ config(enabled=builds_sepsis()) }}

-- Bedside scores to compare models with, from the last values known within 6 h. An item with no
-- value scores 0. Thresholds: qSOFA from Sepsis-3 (2016), NEWS from the Royal College of
-- Physicians (2012).
with recent as (
    select
        hours.stay_id,
        hours.ends_at,
        {%- for name in ['resp_rate', 'spo2', 'fio2', 'temperature', 'sbp', 'heart_rate'] %}
        last_value(known.{{ name }} ignore nulls) over last_6h as {{ name }},
        {%- endfor %}
        last_value(findings.last_gcs ignore nulls) over last_6h as gcs
    from {{ ref('stay_hour') }} as hours
    left join {{ ref('known_hour') }} as known
        on hours.person_id = known.person_id and hours.ends_at = known.ends_at
    left join {{ ref('sofa_hour') }} as findings
        on hours.stay_id = findings.stay_id
        and hours.ends_at = findings.ends_at
        and findings.clock = 'known'
    window last_6h as (
        partition by hours.stay_id order by hours.ends_at rows between 5 preceding and current row
    )
    qualify hours.is_in_icu
)

select
    recent.stay_id,
    recent.ends_at,
    sofa.sofa as rule_sofa,
    case when resp_rate >= 22 then 1 else 0 end
    + case when sbp <= 100 then 1 else 0 end
    + case when gcs < 15 then 1 else 0 end as rule_qsofa,
    case
        when resp_rate <= 8 or resp_rate > 24 then 3
        when resp_rate > 20 then 2
        when resp_rate <= 11 then 1
        else 0
    end
    + case when spo2 <= 91 then 3 when spo2 <= 93 then 2 when spo2 <= 95 then 1 else 0 end
    + case when fio2 > 21 then 2 else 0 end
    + case
        when temperature <= 35 then 3
        when temperature > 39 then 2
        when temperature <= 36 or temperature > 38 then 1
        else 0
    end
    + case when sbp <= 90 or sbp >= 220 then 3 when sbp <= 100 then 2 when sbp <= 110 then 1 else 0 end
    + case
        when heart_rate <= 40 or heart_rate > 130 then 3
        when heart_rate > 110 then 2
        when heart_rate <= 50 or heart_rate > 90 then 1
        else 0
    end
    + case when gcs < 15 then 3 else 0 end as rule_news
from recent
left join {{ ref('sofa_by_clock') }} as sofa
    on recent.stay_id = sofa.stay_id and recent.ends_at = sofa.ends_at and sofa.clock = 'known'
