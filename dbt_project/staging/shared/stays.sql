{{ config(post_hook="{{ require_usable_stays() }}") }}

with identified as (
    select
        {{ stable_id('source_person_id') }} as person_id,
        {{ stable_id('coalesce(source_visit_id, source_stay_id)') }} as visit_id,
        {{ stable_id('source_stay_id') }} as stay_id,
        * exclude (source_visit_id)
    from {{ ref('source_stays') }}
)

select
    *,
    case
        when person_id is null or stay_id is null then 'no id'
        when admitted_at is null then 'no admission time'
        when discharged_at < admitted_at then 'discharged before admission'
    end as reject_reason
from identified
