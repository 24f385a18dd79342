{{ config(materialized='view') }}

-- No table holds dependable spans of ventilation, so each row is a statement about its own minute.
with plans as (
    select
        'careplangeneral' as source_table,
        cplgroup as item,
        patientunitstayid,
        cplitemoffset as minute,
        cplitemvalue as text
    from {{ raw('careplangeneral') }}
),

treatments as (
    select
        'treatment' as source_table,
        treatmentstring as item,
        patientunitstayid,
        treatmentoffset as minute
    from {{ raw('treatment') }}
),

-- An offset of 0 stands for none. A start is entered hours after the fact, so it counts from the
-- row's own minute, when it became known.
respiratory_care as (
    select 'respiratorycare' as source_table, item, patientunitstayid, minute, text
    from (
        select
            patientunitstayid,
            greatest(respcarestatusoffset, nullif(ventstartoffset, 0), nullif(ventendoffset, 0))
                as minute,
            airwaytype,
            cast(nullif(ventstartoffset, 0) as varchar) as ventstartoffset,
            cast(nullif(ventendoffset, 0) as varchar) as ventendoffset
        from {{ raw('respiratorycare') }}
    )
    unpivot (text for item in (airwaytype, ventstartoffset, ventendoffset))
),

cultures as (
    select
        'microlab' as source_table,
        culturesite as item,
        patientunitstayid,
        culturetakenoffset as minute
    from {{ raw('microlab') }}
)

select * from plans
union all by name select * from treatments
union all by name select * from respiratory_care
union all by name select * from cultures
