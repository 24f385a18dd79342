{{ config(enabled=builds('weaning')) }}

-- Which episodes exist, and their labels. This may look ahead; the inputs may not.
with episodes as (
    select stays.person_id, episodes.*
    from {{ ref('peep_episode') }} as episodes
    inner join {{ ref('icu_stay') }} as stays on episodes.stay_id = stays.stay_id
    where episodes.is_success is not null
),

persons as (
    select person_id, bool_or(is_success) as is_ever_positive
    from episodes
    group by person_id
),

splits as (
    {{ split_persons('persons', train=0.7, validation=0.1) }}
)

select
    episodes.person_id,
    episodes.stay_id,
    episodes.reduced_at as predicted_at,
    splits.split,
    true as is_eligible,
    cast(episodes.is_success as tinyint) as label,
    {{ stay_descriptors('episodes.reduced_at') }}
from episodes
inner join {{ ref('icu_stay') }} as stays on episodes.stay_id = stays.stay_id
inner join splits on episodes.person_id = splits.person_id
