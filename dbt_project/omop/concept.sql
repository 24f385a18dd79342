-- A required field that our references do not give reads "unknown".
with concepts as (
    select * from {{ ref('concepts') }}
    union all by name
    select 0 as concept_id, 'No matching concept' as concept_name
)

select
    concept_id,
    concept_name,
    coalesce(domain_id, 'unknown') as domain_id,
    coalesce(vocabulary_id, 'unknown') as vocabulary_id,
    coalesce(concept_class_id, 'unknown') as concept_class_id,
    standard_concept,
    coalesce(concept_code, 'unknown') as concept_code,
    date '1970-01-01' as valid_start_date,
    date '2099-12-31' as valid_end_date,
    cast(null as varchar) as invalid_reason
from concepts
