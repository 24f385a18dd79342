-- A PaO2 pairs with the FiO2 of its own sample, else the last one charted in the 4 h before the
-- draw. With neither there is no ratio: room air is not assumed.
with gases as (
    select * from {{ ref('clocked_value') }} where variable = 'pao2'
),

fio2 as (
    select person_id, clock, is_laboratory, occurred_at, counted_at, max(value) as value
    from {{ ref('clocked_value') }}
    where variable = 'fio2'
    group by person_id, clock, is_laboratory, occurred_at, counted_at
),

paired as (
    select
        gases.person_id,
        gases.clock,
        gases.occurred_at,
        gases.counted_at,
        gases.value as pao2,
        coalesce(
            sampled.value,
            case when charted.occurred_at >= gases.occurred_at - interval 4 hour then charted.value end
        ) as fio2,
        {{ is_ventilated_at('state', 'gases.occurred_at') }} as is_ventilated
    from gases
    asof left join (select * from fio2 where is_laboratory) as sampled
        on gases.person_id = sampled.person_id
        and gases.clock = sampled.clock
        and gases.occurred_at = sampled.occurred_at
        and gases.counted_at >= sampled.counted_at
    asof left join (select * from fio2 where not is_laboratory) as charted
        on gases.person_id = charted.person_id
        and gases.clock = charted.clock
        and gases.occurred_at >= charted.counted_at
    asof left join {{ ref('ventilation_state') }} as state
        on gases.person_id = state.person_id and gases.occurred_at >= state.occurred_at
)

select
    person_id,
    clock,
    occurred_at,
    counted_at,
    round(100 * pao2 / fio2, 4) as pao2_fio2,
    is_ventilated
from paired
where fio2 is not null
