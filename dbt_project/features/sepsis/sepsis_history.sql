{{ config(enabled=builds_sepsis() and setting('features') == 'extended') }}

with hours as (
    select hours.stay_id, hours.ends_at, hours.is_in_icu, known.* exclude (person_id, ends_at)
    from {{ ref('stay_hour') }} as hours
    left join {{ ref('known_hour') }} as known
        on hours.person_id = known.person_id and hours.ends_at = known.ends_at
)

select
    stay_id,
    ends_at,
    {{ history_inputs(sepsis_variables(), 'ends_at', 'over last_6h', 'over last_24h') }}
from hours
window last_6h as {{ last_hours(6) }}, last_24h as {{ last_hours(24) }}
qualify is_in_icu
