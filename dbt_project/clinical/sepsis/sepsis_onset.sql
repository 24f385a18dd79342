{{ config(enabled=builds_sepsis(), pre_hook="{{ require_evidence_of_sepsis() }}") }}
{% set definition = setting('sepsis_definition') %}

-- Each definition reads only some of these.
-- noqa: disable=structure.unused_cte
with stays as (
    select * from {{ ref('icu_stay') }}
),

hours as (
    select * from {{ ref('organ_dysfunction') }}
),

suspicions as (
    select *
    from {{ ref('suspected_infection') }}
    {% if setting('suspicion') == 'first' %}
    qualify suspected_at = min(suspected_at) over (partition by stay_id)
    {% endif %}
),

supplied as (
    select visit_detail_id as stay_id, condition_start_datetime as onset_at
    from {{ ref('condition_occurrence') }}
),

candidates as (
    {% if definition == 'supplied' %}
    select * from supplied
    {% elif definition == 'sofa_rise' %}
    select stay_id, ends_at as onset_at, sofa, baseline
    from hours
    where sofa - baseline >= 2
    {% else %}
    select suspicions.*, hours.ends_at as onset_at, hours.sofa, hours.baseline
    from suspicions
    inner join hours on suspicions.stay_id = hours.stay_id
    inner join stays on suspicions.stay_id = stays.stay_id
    where
        (
            hours.sofa - hours.baseline >= 2
            and hours.ends_at
            between suspicions.suspected_at - {{ hours(setting('sofa_hours_before_suspicion')) }}
            and suspicions.suspected_at + {{ hours(setting('sofa_hours_after_suspicion')) }}
        )
        {% if not follows_mimic_code() %}
        -- Suspected before admission and already failing on arrival: septic from the start.
        or (suspicions.suspected_at < stays.admitted_at and hours.is_first_hour and hours.sofa >= 2)
        {% endif %}
    {% endif %}

    -- Whatever a definition does not use stays null.
    union all by name
    select *, cast(null as integer) as sofa, cast(null as integer) as baseline
    from suspicions
    where false
)

select distinct on (candidates.stay_id)
    candidates.stay_id,
    candidates.suspected_at,
    candidates.onset_at,
    candidates.antibiotic_at,
    candidates.culture_at,
    candidates.sofa,
    candidates.baseline,
    candidates.onset_at <= stays.observed_from_at + interval 1 hour as is_prevalent
from candidates
inner join stays on candidates.stay_id = stays.stay_id
order by candidates.stay_id, candidates.suspected_at, candidates.onset_at
