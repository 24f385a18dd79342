{{ config(materialized='view') }}

-- An infusion's unit is the last bracket of its name. Its numbers are text, and can read "ERROR".
with parsed as (
    select
        *,
        nullif(trim(regexp_extract(drugname, '\(([^()]*)\)\s*$', 1)), '') as stated_unit,
        try_cast(drugrate as double) as rate,
        case
            when lower(stated_unit) = 'ml/hr'
                then nullif(try_cast(drugamount as double), 0)
                    / nullif(try_cast(volumeoffluid as double), 0)
        end as mg_per_ml
    from {{ raw('infusiondrug') }}
),

-- A pump's mL/h is a dose only where the row says what is in the bag.
infusions as (
    select
        'infusiondrug' as source_table,
        drugname as item,
        patientunitstayid,
        infusionoffset as minute,
        'snapshot' as timing,
        rate * coalesce(mg_per_ml, 1) as number,
        case when mg_per_ml is null then stated_unit else 'mg/hr' end as unit,
        try_cast(patientweight as double) as weight_kg
    from parsed
),

-- Many orders have a drug code and no name. A stop at minute 0 stands for none.
orders as (
    select
        'medication' as source_table,
        coalesce(nullif(trim(drugname), ''), 'HICL ' || drughiclseqno) as item,
        patientunitstayid,
        drugstartoffset as minute,
        nullif(drugstopoffset, 0) as end_minute,
        'order' as timing,
        routeadmin as route,
        case
            when lower(drugordercancelled) = 'yes' then 'cancelled'
            when lower(prn) = 'yes' then 'ordered as needed'
        end as reject_reason
    from {{ raw('medication') }}
)

select * from infusions
union all by name select * from orders
