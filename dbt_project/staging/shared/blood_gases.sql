-- Venous and arterial gases share their items; a separate row of the same sample gives the site.
with events as (
    select *
    from {{ ref('events') }}
    where
        reject_reason is null
        and (variable = 'blood_gas_site' or rule in ('arterial_only', 'arterial_unless_stated'))
),

sites as (
    select
        person_id,
        group_id,
        bool_and(value = 1) as is_arterial,
        min(available_at) as available_at
    from events
    where variable = 'blood_gas_site'
    group by person_id, group_id
)

select
    events.* replace (
        -- A result is not known to be arterial before its site is.
        greatest(events.available_at, sites.available_at) as available_at,
        case
            when not coalesce(sites.is_arterial, events.rule = 'arterial_unless_stated')
                then 'not arterial'
        end as reject_reason
    )
from events
left join sites on events.person_id = sites.person_id and events.group_id = sites.group_id
where events.rule in ('arterial_only', 'arterial_unless_stated')
