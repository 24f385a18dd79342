-- The 23 hours before the first let a 24 h window reach values from before admission.
with stays as (
    select
        stay_id,
        person_id,
        date_trunc('hour', admitted_at) + interval 1 hour as first_hour_ends_at,
        {{ hour_end('discharged_at') }} as last_hour_ends_at
    from {{ ref('icu_stay') }}
    where discharged_at > admitted_at
),

hours as (
    select
        stay_id,
        person_id,
        first_hour_ends_at,
        unnest(
            generate_series(first_hour_ends_at - interval 23 hour, last_hour_ends_at, interval 1 hour)
        ) as ends_at
    from stays
)

select stay_id, person_id, ends_at, ends_at >= first_hour_ends_at as is_in_icu
from hours
