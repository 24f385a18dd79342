{{ config(materialized='view') }}

with records as (
    select * from {{ ref('cdm_finding') }}
    union all by name
    select * from {{ ref('cdm_drug') }}
),

stays as (
    select
        stay_id,
        cast(source_stay_id as bigint) as visit_detail_id,
        cast(source_person_id as bigint) as source_person_id
    from {{ ref('stays') }}
),

-- A record from a ward belongs to the person alone.
placed as (
    select
        records.* exclude (person_id, visit_detail_id),
        {{ stable_id('cast(records.person_id as varchar)') }} as person_id,
        stays.stay_id
    from records
    left join stays
        on records.visit_detail_id = stays.visit_detail_id
        and records.person_id = stays.source_person_id
)

{{ as_events(['placed']) }}
