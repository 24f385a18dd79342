-- Sources repeat a specimen for each test, organism and antibiotic.
with cultures as (
    select distinct
        events.person_id,
        events.variable,
        variables.concept_id,
        events.occurred_at,
        events.timing,
        events.group_id,
        events.source_value
    from {{ ref('events') }} as events
    inner join {{ ref('variables') }} as variables on events.variable = variables.variable
    where events.kind = 'culture' and events.reject_reason is null
)

select
    row_number() over (
        order by person_id, occurred_at, variable, timing, group_id,
            source_value
    ) as specimen_id,
    person_id,
    concept_id as specimen_concept_id,
    {{ concept('ehr') }} as specimen_type_concept_id,
    cast(occurred_at as date) as specimen_date,
    case when timing <> 'date' then occurred_at end as specimen_datetime,
    cast(null as double) as quantity,
    cast(null as integer) as unit_concept_id,
    cast(null as integer) as anatomic_site_concept_id,
    cast(null as integer) as disease_status_concept_id,
    group_id as specimen_source_id,
    variable as specimen_source_value,
    cast(null as varchar) as unit_source_value,
    source_value as anatomic_site_source_value,
    cast(null as varchar) as disease_status_source_value,
    case
        when timing = 'date' then occurred_at + interval 1 day else occurred_at
    end as available_datetime
from cultures
