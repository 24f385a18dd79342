-- A period ends at an "off" statement or, if it lapses, with its last sign. A break of under an hour
-- is two records disagreeing about the minute of extubation, not a reintubation.
with states as (
    select
        *,
        lead(occurred_at) over (partition by person_id order by occurred_at) as next_at
    from {{ ref('ventilation_state') }}
),

last_discharges as (
    select person_id, max(discharged_at) as discharged_at
    from {{ ref('icu_stay') }}
    group by person_id
),

stretches as (
    select
        states.person_id,
        states.occurred_at as started_at,
        states.is_statement,
        case
            when states.lapses_at is null
                then coalesce(states.next_at, greatest(last_discharges.discharged_at, states.occurred_at))
            when states.next_at < states.lapses_at then states.next_at
            else states.occurred_at
        end as ended_at
    from states
    inner join last_discharges on states.person_id = last_discharges.person_id
    where states.is_ventilated
),

breaks as (
    select
        *,
        started_at >= interval 1 hour + lag(ended_at) over (partition by person_id order by started_at)
            as is_after_break
    from stretches
),

numbered as (
    select
        *,
        1 + count(*) filter (where is_after_break) over (partition by person_id order by started_at)
            as period_number
    from breaks
)

select
    person_id,
    period_number,
    min(started_at) as started_at,
    max(ended_at) as ended_at,
    arg_min(is_statement, started_at) as is_start_stated
from numbered
group by person_id, period_number
