{% set min_hours, window = (22, 'interval 23 hour') if follows_mimic_code()
    else (24, "interval '23:59:59.999999'") %}

-- At each record, the volumes of the last 24 h, scaled by the time that they cover: each covers the
-- time since the record before it, and the first the time since admission. There is no figure
-- before a day is covered, after a long silence, or while a volume in the window is unknown.
with records as (
    select
        person_id,
        available_at,
        sum(cast(value as decimal(18, 4))) as volume_ml,
        bool_or(value is null) as is_unknown
    from {{ ref('measured_value') }}
    where variable = 'urine_output'
    group by person_id, available_at
),

covering as (
    select
        records.*,
        stays.stay_id,
        coalesce(
            lag(records.available_at) over (partition by stays.stay_id order by records.available_at),
            stays.admitted_at
        ) as covers_from_at
    from records
    asof inner join {{ ref('icu_stay') }} as stays
        on records.person_id = stays.person_id and records.available_at >= stays.admitted_at
),

days as (
    select
        person_id,
        available_at,
        sum(volume_ml) over last_day as volume_ml,
        bool_or(is_unknown) over last_day as is_unknown,
        {{ hours_between('min(covers_from_at) over last_day', 'available_at') }} as covered_hours
    from covering
    window last_day as (
        partition by stay_id
        order by available_at
        range between {{ window }} preceding and current row
    )
)

select person_id, available_at as charted_at, round(volume_ml * 24 / covered_hours, 4) as urine_ml_day
from days
where not is_unknown and covered_hours between {{ min_hours }} and 30
