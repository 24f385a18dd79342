{{ config(materialized='view') }}

-- The invented dates say nothing of age, so each stay states its own.
with admission as (
    select 'patient' as source_table, item, patientunitstayid, 0 as minute, number
    from (
        select patientunitstayid, age_years as age, admissionweight, admissionheight
        from {{ ref('unit_stays') }}
    )
    unpivot (number for item in (age, admissionweight, admissionheight))
),

-- Each revision of a result is a row, and is known from the minute of that revision. The stated
-- unit is always the standard one, even where the laboratory's own shows that the number is not.
results as (
    select
        'lab' as source_table,
        case
            when lower(labmeasurenamesystem) = 'mg/dl' and lower(labmeasurenameinterface) = 'meq/l'
                then labname || ' (mEq/L)'
            else labname
        end as item,
        patientunitstayid,
        labresultoffset as minute,
        labresultrevisedoffset as stored_minute,
        true as is_laboratory,
        labresult as number,
        labresulttext as text,
        coalesce(labmeasurenameinterface, labmeasurenamesystem) as unit
    from {{ raw('lab') }}
),

-- Some monitors send Fahrenheit in the Celsius column.
monitor as (
    select 'vitalperiodic' as source_table, item, patientunitstayid, observationoffset as minute, number
    from (
        select
            * replace (case when temperature <= 50 then temperature end as temperature),
            case when temperature > 50 then temperature end as temperature_fahrenheit
        from {{ raw('vitalperiodic') }}
    )
    unpivot (number for item in (columns(* exclude (patientunitstayid, observationoffset))))
),

cuff as (
    select 'vitalaperiodic' as source_table, item, patientunitstayid, observationoffset as minute, number
    from {{ raw('vitalaperiodic') }}
    unpivot (number for item in (columns(* exclude (patientunitstayid, observationoffset))))
),

-- Some hospitals name the item in the label, and call every name "Value".
nursing as (
    select
        'nursecharting' as source_table,
        case
            when lower(nursingchartcelltypevalname) = 'value' then nursingchartcelltypevallabel
            else nursingchartcelltypevalname
        end as item,
        patientunitstayid,
        nursingchartoffset as minute,
        nursingchartvalue as text
    from {{ raw('nursecharting') }}
),

respiratory as (
    select
        'respiratorycharting' as source_table,
        respchartvaluelabel as item,
        patientunitstayid,
        respchartoffset as minute,
        respchartvalue as text
    from {{ raw('respiratorycharting') }}
),

-- The cell's own value: `outputtotal` repeats the sum of all outputs on each row of that minute.
fluids as (
    select
        'intakeoutput' as source_table,
        celllabel as item,
        patientunitstayid,
        intakeoutputoffset as minute,
        cellvaluenumeric as number,
        case when cellpath ilike '%|intake (ml)|%' then 'charted as intake' end as reject_reason
    from {{ raw('intakeoutput') }}
)

select * from results
union all by name select * from admission
union all by name select * from monitor
union all by name select * from cuff
union all by name select * from nursing
union all by name select * from respiratory
union all by name select * from fluids
