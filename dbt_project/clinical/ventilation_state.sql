-- Ventilation is on during a recorded span, and from an "on" statement until an "off" one. Outside
-- a span it lapses 14 h after its last sign. A charted PEEP is such a sign, but cannot start
-- ventilation, since masks have a PEEP too. Each row uses only its own moment and earlier ones.
with moments as (
    select
        person_id,
        occurred_at,
        count(*) filter (where signal = 'span starts') - count(*) filter (where signal = 'span ends')
            as spans_opened,
        -- A mode is often still charted at the minute of extubation, so "off" wins a tie.
        case
            when bool_or(signal in ('off', 'span ends')) then false
            when bool_or(signal in ('on', 'span starts')) then true
        end as is_stated_on,
        -- A statement from an earlier hospital stay says nothing about this one's PEEP.
        occurred_at > interval 7 day + lag(occurred_at) over (
            partition by person_id order by occurred_at
        ) as is_after_long_silence
    from {{ ref('ventilation_signal') }}
    group by person_id, occurred_at
),

states as (
    select
        person_id,
        occurred_at,
        is_stated_on is not null as is_statement,
        sum(spans_opened) over so_far > 0 as is_in_span,
        coalesce(
            last_value(
                coalesce(is_stated_on, case when is_after_long_silence then false end) ignore nulls
            ) over so_far,
            false
        ) as was_last_stated_on
    from moments
    window so_far as (
        partition by person_id order by occurred_at rows between unbounded preceding and current row
    )
)

select
    person_id,
    occurred_at,
    is_statement,
    is_in_span or was_last_stated_on as is_ventilated,
    case when not is_in_span then occurred_at + interval 14 hour end as lapses_at
from states
