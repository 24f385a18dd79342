{{ config(post_hook="{{ require_bounded_stays() }}") }}

-- A stay with no discharge time ends with its last record.
with stays as (
    select * exclude (reject_reason) from {{ ref('stays') }} where reject_reason is null
),

last_records as (
    select stay_id, max(occurred_at) as occurred_at
    from {{ ref('events') }}
    where reject_reason is null and stay_id in (select stay_id from stays where discharged_at is null)
    group by stay_id
),

ended as (
    select
        stays.* replace (
            coalesce(stays.discharged_at, greatest(last_records.occurred_at, stays.admitted_at))
                as discharged_at
        )
    from stays
    left join last_records on stays.stay_id = last_records.stay_id
)

select
    *,
    case
        when hospital is not null or care_unit is not null
            then {{ stable_id("concat(hospital, '|', care_unit)") }}
    end as care_site_id,
    least(
        discharged_at,
        lead(admitted_at) over (partition by person_id order by admitted_at, stay_id)
        - interval 1 microsecond
    ) as holds_until_at
from ended
