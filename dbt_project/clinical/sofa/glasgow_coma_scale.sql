-- A part that was not charted is taken from the last 6 h, else as normal.
with assessments as (
    select
        person_id,
        available_at,
        min(value) filter (where variable = 'gcs_eye') as eye,
        min(value) filter (where variable = 'gcs_motor') as motor,
        min(value) filter (where variable = 'gcs_verbal') as verbal,
        min(value) filter (where variable = 'gcs_total') as total,
        bool_or(is_intubated) filter (where variable = 'gcs_verbal') as is_marked_intubated
    from {{ ref('measured_value') }}
    where variable in ('gcs_eye', 'gcs_motor', 'gcs_verbal', 'gcs_total')
    group by person_id, available_at
),

completed as (
    select
        person_id,
        available_at,
        total,
        last_value(eye ignore nulls) over last_6h as eye,
        last_value(motor ignore nulls) over last_6h as motor,
        last_value(verbal ignore nulls) over last_6h as verbal,
        last_value(is_marked_intubated ignore nulls) over last_6h as is_marked_intubated
    from assessments
    window last_6h as (
        partition by person_id
        order by available_at
        range between interval 6 hour preceding and current row
    )
),

-- Not every source marks the tube in the verbal score, so ventilation counts as well.
judged as (
    select
        completed.*,
        coalesce(eye, 4) + coalesce(motor, 6) as eye_and_motor,
        coalesce(is_marked_intubated, false)
        {% if not follows_mimic_code() %}
        or {{ is_ventilated_at('state', 'completed.available_at') }}
        {% endif %}
            as is_intubated
    from completed
    asof left join {{ ref('ventilation_state') }} as state
        on completed.person_id = state.person_id and completed.available_at >= state.occurred_at
)

select
    person_id,
    available_at as charted_at,
    is_intubated,
    case
        when not is_intubated or '{{ setting("intubated_gcs") }}' = 'as_charted'
            then coalesce(total, eye_and_motor + coalesce(verbal, 5))
        when '{{ setting("intubated_gcs") }}' = 'normal' then 15
        when total is null or (eye is not null and motor is not null) then eye_and_motor + 5
        else least(total + 4, 15)
    end as gcs
from judged
