{{ config(materialized='view') }}

with bands as (
    select 'admissions' as source_table, item, admissionid, admittedat as at_ms, text
    from {{ raw('admissions') }}
    unpivot (text for item in (agegroup, weightgroup, heightgroup))
),

-- A result is registered at its draw, so only a later update tells when its value was known. The
-- results of one moment are one blood sample.
numbers as (
    select
        'numericitems' as source_table,
        cast(itemid as varchar) as item,
        admissionid,
        measuredat as at_ms,
        case when updatedat > measuredat then updatedat end as stored_ms,
        case when trim(tag) = '-' then -abs(value) else value end as number,
        case when trim(tag) in ('<', '>') then trim(tag) || value end as text,
        unit,
        case when islabresult then cast(measuredat as varchar) end as group_id
    from {{ raw('numericitems') }}
),

choices as (
    select
        'listitems' as source_table,
        cast(itemid as varchar) as item,
        admissionid,
        measuredat as at_ms,
        cast(valueid as varchar) as text
    from {{ raw('listitems') }}
),

-- A sample's site is free text, and is known to whoever draws it.
sample_sites as (
    select
        'freetextitems' as source_table,
        cast(itemid as varchar) as item,
        admissionid,
        measuredat as at_ms,
        case when value ilike '%art.%' then 'ART.' else value end as text,
        cast(measuredat as varchar) as group_id,
        case when nullif(trim(value), '') is null then 'no value' end as reject_reason
    from {{ raw('freetextitems') }}
),

-- The drug's rate is `dose`; the column `rate` is the pump's volume. A copy of the file that was
-- saved as UTF-8 reads with an extra letter before each micro sign.
drugs as (
    select
        'drugitems' as source_table,
        cast(itemid as varchar) as item,
        admissionid,
        start as at_ms,
        stop as end_ms,
        case when iscontinuous or doserateunit is not null then 'interval' end as timing,
        dose as number,
        concat_ws(
            '/',
            replace(doseunit, 'Âµ', 'µ'),
            case when doserateperkg then 'kg' end,
            replace(lower(doserateunit), 'uur', 'h')
        ) as unit
    from {{ raw('drugitems') }}
),

processes as (
    select
        'processitems' as source_table,
        cast(itemid as varchar) as item,
        admissionid,
        start as at_ms,
        stop as end_ms,
        'interval' as timing
    from {{ raw('processitems') }}
),

-- A culture exists only as its order.
orders as (
    select
        'procedureorderitems' as source_table,
        cast(itemid as varchar) as item,
        admissionid,
        registeredat as at_ms
    from {{ raw('procedureorderitems') }}
),

records as (
    select * from numbers
    union all by name select * from bands
    union all by name select * from choices
    union all by name select * from sample_sites
    union all by name select * from drugs
    union all by name select * from processes
    union all by name select * from orders
),

-- Times are milliseconds from the person's first admission, whichever stay holds the row.
placed as (
    select
        * exclude (admissionid, at_ms, end_ms, stored_ms),
        admissionid as stay_id,
        {{ invented_origin() }} + to_milliseconds(at_ms) as occurred_at,
        {{ invented_origin() }} + to_milliseconds(end_ms) as ended_at,
        {{ invented_origin() }} + to_milliseconds(stored_ms) as stored_at
    from records
)

{{ as_events(['placed']) }}
