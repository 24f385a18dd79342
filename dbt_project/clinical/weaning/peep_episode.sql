{% set is_fixed_horizon = setting('weaning_outcome') == 'fixed_48h' %}

with steps as (
    select
        stay_id,
        period_number,
        started_at,
        lag(peep) over in_order as peep_before,
        peep as peep_after,
        period_number = lag(period_number) over in_order as is_same_period
    from {{ ref('peep_level') }}
    where not is_breathing_trial
    window in_order as (partition by stay_id order by started_at)
),

-- A rise counts even when it comes with a later period of ventilation.
falls as (
    select
        *,
        min(started_at) filter (where peep_after > peep_before) over (
            partition by stay_id order by started_at rows between 1 following and unbounded following
        ) as next_rise_at
    from steps
    qualify is_same_period and round(peep_before - peep_after, 4) >= {{ setting('peep_min_fall') }}
),

-- Charting that merely resumes after a silence is no reintubation.
periods as (
    select
        *,
        min(started_at) filter (where is_start_stated) over (
            partition by person_id order by started_at rows between 1 following and unbounded following
        ) as reintubated_at
    from {{ ref('ventilation_period') }}
),

followed as (
    select
        falls.*,
        stays.discharged_at,
        stays.died_at,
        periods.reintubated_at,
        {% if is_fixed_horizon %}
        falls.started_at + interval 48 hour as rises_count_until_at,
        {% else %}
        stays.discharged_at as rises_count_until_at,
        {% endif %}
        falls.started_at
        = max(falls.started_at) over (partition by falls.stay_id, falls.period_number) as is_last,
        {{ 'falls.started_at' if is_fixed_horizon else 'periods.ended_at' }} + interval 48 hour
            as last_is_followed_until_at
    from falls
    inner join {{ ref('icu_stay') }} as stays on falls.stay_id = stays.stay_id
    inner join periods
        on stays.person_id = periods.person_id and falls.period_number = periods.period_number
),

judged as (
    select
        *,
        case
            when next_rise_at <= rises_count_until_at then 'PEEP rose again'
            when died_at <= started_at + interval 48 hour then 'died within 48 h'
            when is_last and reintubated_at <= last_is_followed_until_at then 'reintubated'
            when is_last and died_at <= last_is_followed_until_at then 'died after ventilation'
        end as failure
    from followed
)

select
    stay_id,
    started_at as reduced_at,
    peep_before,
    peep_after,
    case
        when failure is not null then false
        when discharged_at >= rises_count_until_at then true
    end as is_success,
    failure,
    case
        when failure = 'PEEP rose again' then next_rise_at
        when failure = 'reintubated' then reintubated_at
        when failure is not null then died_at
    end as failed_at
from judged
order by stay_id, reduced_at
