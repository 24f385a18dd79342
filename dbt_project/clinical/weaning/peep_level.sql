with readings as (
    select stays.stay_id, periods.period_number, peep.occurred_at, max(peep.value) as peep
    from {{ ref('measured_value') }} as peep
    inner join {{ ref('ventilation_period') }} as periods
        on peep.person_id = periods.person_id
        and peep.occurred_at between periods.started_at and periods.ended_at
    asof inner join {{ ref('icu_stay') }} as stays
        on peep.person_id = stays.person_id and peep.occurred_at >= stays.admitted_at
    where peep.variable = 'peep' and peep.occurred_at <= stays.discharged_at
    group by stays.stay_id, periods.period_number, peep.occurred_at
),

changes as (
    select stay_id, period_number, occurred_at as started_at, peep
    from readings
    qualify peep is distinct from
        lag(peep) over (partition by stay_id, period_number order by occurred_at)
),

-- A level counts once it has held, or is the last one charted. Shorter excursions are ignored.
held as (
    select *
    from changes
    qualify coalesce(
        lead(started_at) over (partition by stay_id, period_number order by started_at)
        >= started_at + interval {{ setting('peep_hold_minutes') }} minute,
        true
    )
),

merged as (
    select *
    from held
    qualify peep is distinct from
        lag(peep) over (partition by stay_id, period_number order by started_at)
),

levels as (
    select
        *,
        lead(started_at) over (partition by stay_id, period_number order by started_at) as left_at
    from merged
),

-- A breathing trial leaves a level downwards and is back at it soon after.
trials as (
    select earlier.stay_id, earlier.peep, earlier.left_at, min(later.started_at) as returned_at
    from levels as earlier
    inner join levels as later
        on earlier.stay_id = later.stay_id
        and earlier.period_number = later.period_number
        and earlier.peep = later.peep
        and later.started_at > earlier.left_at
        and later.started_at <= earlier.left_at + {{ hours(setting('breathing_trial_hours')) }}
    group by earlier.stay_id, earlier.peep, earlier.left_at
)

select
    levels.stay_id,
    levels.period_number,
    levels.started_at,
    levels.peep,
    exists(
        from trials
        where
            trials.stay_id = levels.stay_id
            and levels.peep < trials.peep
            and levels.started_at >= trials.left_at
            and levels.started_at < trials.returned_at
    ) as is_breathing_trial
from levels
