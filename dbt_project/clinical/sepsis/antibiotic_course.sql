{{ config(materialized='view') }}

-- A gap of over 24 h, between any systemic antibiotics, starts a new course.
with doses as (
    select person_id, started_at, max(ended_at) as ended_at
    from {{ ref('antibiotic_dose') }}
    group by person_id, started_at
),

gaps as (
    select
        *,
        started_at > interval 24 hour + max(ended_at) over (
            partition by person_id order by started_at rows between unbounded preceding and 1 preceding
        ) as is_after_gap
    from doses
),

numbered as (
    select
        *,
        count(*) filter (where is_after_gap) over (partition by person_id order by started_at) as course
    from gaps
)

select person_id, min(started_at) as started_at, max(ended_at) as ended_at
from numbered
group by person_id, course
