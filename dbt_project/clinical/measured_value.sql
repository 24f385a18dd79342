{{ config(materialized='view') }}

select
    measurements.person_id,
    variables.variable,
    measurements.measurement_datetime as occurred_at,
    measurements.available_datetime as available_at,
    measurements.value_as_number as value,
    measurements.measurement_type_concept_id = {{ concept('laboratory') }} as is_laboratory,
    coalesce(measurements.value_as_concept_id = {{ concept('intubated') }}, false) as is_intubated,
    measurements.measurement_source_value as source_value
from {{ ref('measurement') }} as measurements
inner join {{ ref('variables') }} as variables
    on measurements.measurement_concept_id = variables.concept_id
