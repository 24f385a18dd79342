-- The highest rate in each hour: what was running when it began, and every change within it.
-- mimic-code reads only what is running as the hour ends.
with levels as (
    select * from {{ ref('pressor_level') }}
),

hours as (
    select hours.stay_id, hours.person_id, treated.clock, hours.ends_at
    from {{ ref('stay_hour') }} as hours
    inner join (select distinct person_id, clock from levels) as treated
        on hours.person_id = treated.person_id
),

seen as (
    select hours.stay_id, hours.ends_at, levels.*
    from hours
    asof inner join levels
        on hours.person_id = levels.person_id
        and hours.clock = levels.clock
    {% if follows_mimic_code() %}
        and hours.ends_at > levels.changed_at
    {% else %}
        and hours.ends_at - interval 1 hour >= levels.changed_at

    union all

    select hours.stay_id, hours.ends_at, levels.*
    from hours
    inner join levels
        on hours.person_id = levels.person_id
        and hours.clock = levels.clock
        and hours.ends_at = {{ hour_end('levels.changed_at') }}
    {% endif %}
)

select
    stay_id,
    clock,
    ends_at,
    {%- for drug in var('pressors') %}
    bool_or(is_on_{{ drug }}) as is_on_{{ drug }},
    max({{ drug }}_ug_kg_min) as {{ drug }}_ug_kg_min,
    {%- endfor %}
from seen
group by stay_id, clock, ends_at
