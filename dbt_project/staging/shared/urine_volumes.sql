-- A record whose volume cannot be told keeps its row, with no value, so that it never counts as 0.
with records as (
    select
        *,
        row_number() over (
            partition by person_id, occurred_at, source_value, value order by stay_id, source_text
        ) > 1 as is_duplicate
    from {{ ref('events') }}
    where kind = 'urine' and reject_reason is null
),

neighboured as (
    select
        records.*,
        sum(records.value) filter (where not records.is_duplicate) over same_time as net_ml,
        row_number() over (
            same_time order by records.is_duplicate, records.value desc, records.source_value
        ) as position,
        greatest(
            max(records.occurred_at) over (
                partition by records.person_id, records.rule
                order by records.occurred_at
                range between unbounded preceding and interval 1 microsecond preceding
            ),
            stays.admitted_at
        ) as previous_at
    from records
    left join {{ ref('stays') }} as stays
        on records.stay_id = stays.stay_id and stays.reject_reason is null
    window same_time as (partition by records.person_id, records.occurred_at, records.rule)
),

volumes as (
    select
        *,
        case
            -- Irrigant that went in is mapped with a factor of -1.
            when rule = 'irrigant' then net_ml
            when rule is distinct from 'hourly_rate' then value
            when occurred_at > previous_at and occurred_at <= previous_at + interval 24 hour
                then value * {{ hours_between('previous_at', 'occurred_at') }}
        end as volume_ml,
        is_duplicate or (rule is not null and position > 1) as is_merged
    from neighboured
),

judged as (
    select
        volumes.*,
        coalesce(volume_ml between variables.plausible_min and variables.plausible_max, false)
            as is_plausible
    from volumes
    inner join {{ ref('variables') }} as variables on volumes.variable = variables.variable
)

select
    * exclude (is_duplicate, net_ml, position, previous_at, volume_ml, is_merged, is_plausible)
    replace (
        case when is_plausible then round(volume_ml, 4) end as value,
        case when is_merged then 'merged with a record of the same time' end as reject_reason
    )
from judged
