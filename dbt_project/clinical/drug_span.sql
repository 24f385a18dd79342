{{ config(materialized='view') }}

select
    drugs.person_id,
    variables.variable,
    variables.kind,
    drugs.drug_exposure_start_datetime as started_at,
    drugs.drug_exposure_end_datetime as ended_at,
    drugs.available_datetime as available_at,
    drugs.rate_ug_kg_min,
    drugs.drug_type_concept_id = {{ concept('prescription') }} as is_order
from {{ ref('drug_exposure') }} as drugs
inner join {{ ref('variables') }} as variables on drugs.drug_concept_id = variables.concept_id
