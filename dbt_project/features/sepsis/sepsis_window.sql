{{ config(enabled=builds_sepsis()) }}

-- Which windows exist, and their labels. This may look ahead; the inputs may not.
with stays as (
    select stays.*, onsets.onset_at
    from {{ ref('icu_stay') }} as stays
    left join {{ ref('sepsis_onset') }} as onsets on stays.stay_id = onsets.stay_id
),

persons as (
    select person_id, count(onset_at) > 0 as is_ever_positive
    from stays
    group by person_id
),

splits as (
    {{ split_persons('persons', train=0.8, validation=0.1) }}
)

select
    stays.person_id,
    stays.stay_id,
    hours.ends_at as predicted_at,
    splits.split,
    coalesce(hours.ends_at < stays.onset_at, true) as is_eligible,
    {%- for horizon in [3, 6, 12] %}
    cast(coalesce(
        stays.onset_at > hours.ends_at and stays.onset_at <= hours.ends_at + interval {{ horizon }} hour,
        false
    ) as tinyint) as label_{{ horizon }}h,
    {%- endfor %}
    stays.onset_at,
    {{ stay_descriptors('hours.ends_at') }}
from {{ ref('stay_hour') }} as hours
inner join stays on hours.stay_id = stays.stay_id
inner join splits on stays.person_id = splits.person_id
where hours.ends_at
    between stays.observed_from_at + interval {{ setting('first_window_hour') }} hour
    and stays.discharged_at
{% if setting('windows_per_stay') %}
-- 2.5 keeps two random windows of half the stays and three of the others.
qualify
    row_number() over (
        partition by stays.stay_id order by {{ seeded_draw("stays.stay_id, ' ', hours.ends_at") }}
    ) <= {{ setting('windows_per_stay') }} + {{ seeded_draw("'thinning ', stays.stay_id") }}
{% endif %}
