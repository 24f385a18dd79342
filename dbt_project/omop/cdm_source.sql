-- Dates come from the data, so that a rebuild gives the same content.
with last_record as (
    select max(observation_period_end_date) as recorded_on from {{ ref('observation_period') }}
)

select
    '{{ var("source") }}' as cdm_source_name,
    '{{ var("source") }}' as cdm_source_abbreviation,
    'This site' as cdm_holder,
    'ICU stays, with the variables that sepsis and weaning studies need' as source_description,
    cast(null as varchar) as source_documentation_reference,
    'icufed' as cdm_etl_reference,
    recorded_on as source_release_date,
    recorded_on as cdm_release_date,
    '5.4' as cdm_version,
    {{ concept('cdm_version') }} as cdm_version_concept_id,
    'icufed subset' as vocabulary_version
from last_record
