{{ config(enabled=builds_sepsis()) }}

-- Each definition reads only some of these.
-- noqa: disable=structure.unused_cte
with stays as (
    select * from {{ ref('icu_stay') }}
),

doses as (
    select * from {{ ref('antibiotic_dose') }}
),

courses as (
    select * from {{ ref('antibiotic_course') }}
),

cultures as (
    select * from {{ ref('culture') }}
),

{% if setting('sepsis_definition') == 'antibiotics_only' %}
-- A course of 72 h, or one that death or discharge cut short.
suspicions as (
    select
        stays.stay_id,
        courses.started_at as suspected_at,
        courses.started_at as antibiotic_at,
        cast(null as timestamp) as culture_at
    from stays
    inner join courses on stays.person_id = courses.person_id
    where
        courses.ended_at >= courses.started_at + interval 72 hour
        or courses.ended_at >= least(stays.discharged_at, stays.died_at) - interval 24 hour
)
{% else %}
-- A culture within 24 h after an antibiotic, or an antibiotic within 72 h after a culture.
suspicions as (
    select
        stays.stay_id,
        least(doses.started_at, cultures.taken_at) as suspected_at,
        doses.started_at as antibiotic_at,
        cultures.taken_at as culture_at
    from doses
    inner join cultures
        on doses.person_id = cultures.person_id
        and doses.started_at >= cultures.taken_at - interval 24 hour
        and doses.started_at <= cultures.taken_by_at + interval 72 hour
    inner join stays on doses.person_id = stays.person_id
    {% if follows_mimic_code() %}
    where doses.started_at >= stays.admitted_at and doses.started_at < stays.discharged_at
    qualify cultures.taken_by_at
        = min(cultures.taken_by_at) over (partition by stays.stay_id, doses.started_at)
    {% endif %}
)
{% endif %}

select distinct on (suspicions.stay_id, suspicions.suspected_at) suspicions.*
from suspicions
inner join stays on suspicions.stay_id = stays.stay_id
{% if not follows_mimic_code() %}
where suspicions.suspected_at
    between stays.admitted_at - {{ hours(setting('suspicion_hours_before_admission')) }}
    and stays.discharged_at
{% endif %}
order by suspicions.stay_id, suspicions.suspected_at, suspicions.antibiotic_at, suspicions.culture_at
