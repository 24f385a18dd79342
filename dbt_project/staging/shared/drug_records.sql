-- Each drug record as a span of time. A single dose ends when it starts.
with records as (
    select *
    from {{ ref('events') }}
    where kind in ('pressor', 'antibiotic') and reject_reason is null
),

-- A local route wins over a systemic one: "oral rinse" is not oral.
routes as (
    select
        spellings.route,
        arg_min(known.concept_id, (known.is_systemic, known.route)) as concept_id,
        bool_and(known.is_systemic) as is_systemic
    from (select distinct route from records) as spellings
    inner join {{ ref('routes') }} as known
        on regexp_matches(lower(trim(spellings.route)), known.name_pattern)
    group by spellings.route
),

sequenced as (
    select
        *,
        lag(occurred_at) over infusion as previous_at,
        lead(occurred_at) over infusion as next_at
    from records
    window infusion as (
        partition by person_id, variable, timing, group_id
        order by occurred_at, value nulls first, source_value, stay_id
    )
),

spans as (
    select
        *,
        -- An increment is the amount given since the infusion's previous record.
        case
            when timing = 'increment' then coalesce(previous_at, occurred_at) else occurred_at
        end as started_at,
        case
            when timing in ('interval', 'order') then ended_at
            -- A snapshot holds until the next one, and for four hours at most.
            when timing = 'snapshot' then least(next_at, occurred_at + interval 4 hour)
            else occurred_at
        end as stopped_at
    from sequenced
)

select
    spans.source_table,
    spans.item,
    spans.source_value,
    spans.person_id,
    spans.stay_id,
    spans.variable,
    spans.kind,
    spans.timing,
    spans.started_at,
    spans.stopped_at as ended_at,
    spans.available_at,
    spans.value as dose,
    spans.source_unit,
    spans.weight_kg,
    spans.route,
    routes.concept_id as route_concept_id,
    case
        when not routes.is_systemic then 'not a systemic route'
        when spans.timing in ('interval', 'snapshot', 'increment') and spans.value = 0
            then 'nothing given'
        when spans.timing in ('snapshot', 'increment') and spans.kind = 'pressor'
            and spans.started_at = spans.stopped_at
            then 'merged with a neighbouring record'
    end as reject_reason
from spans
left join routes on spans.route = routes.route
