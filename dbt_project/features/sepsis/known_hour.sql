{{ config(enabled=builds_sepsis()) }}

-- A value belongs to the hour in which it became known, not the one in which it was measured.
with latest as (
    select
        person_id,
        {{ hour_end('available_at') }} as ends_at,
        variable,
        {{ latest_value() }} as value,
        max(available_at) as known_at
    from {{ ref('measured_value') }}
    where variable in ('{{ sepsis_variables() | join("', '") }}')
    group by person_id, ends_at, variable
)

select
    person_id,
    ends_at,
    {%- for name in sepsis_variables() %}
    max(case when variable = '{{ name }}' then value end) as {{ name }},
    {%- endfor %}
    max(known_at) as known_at
from latest
group by person_id, ends_at
