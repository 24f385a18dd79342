{{ config(materialized='view') }}

{#- Each table, with the prefixes of its concept columns and of its time columns. #}
{% set tables = [
    ('measurement', 'measurement', 'measurement'),
    ('observation', 'observation', 'observation'),
    ('drug_exposure', 'drug', 'drug_exposure_start'),
    ('procedure_occurrence', 'procedure', 'procedure'),
    ('device_exposure', 'device', 'device_exposure_start'),
    ('specimen', 'specimen', 'specimen'),
    ('condition_occurrence', 'condition', 'condition_start'),
] %}

with records as (
    {%- for table, what, when in tables %}
    select
        *,
        '{{ table }}' as source_table,
        {{ what }}_concept_id as concept_id,
        {{ 'null' if table == 'specimen' else what ~ '_source_concept_id' }} as source_concept_id,
        {{ what }}_source_value as source_value,
        {{ when }}_date as occurred_on,
        {{ when }}_datetime as occurred_at
    from {{ raw(table) }}
    {{ 'union all by name' if not loop.last }}
    {%- endfor %}
)

select
    source_table,
    person_id,
    visit_detail_id,
    concept_id,
    source_value,
    -- A record without a standard concept goes by its local concept, or else by its local name.
    coalesce(
        cast(nullif(concept_id, 0) as varchar),
        case when origin.is_ours then value_as_string end,
        cast(nullif(source_concept_id, 0) as varchar),
        source_value,
        '0'
    ) as item,
    coalesce(measurement_type_concept_id, observation_type_concept_id, drug_type_concept_id)
        as type_concept_id,
    occurred_on,
    occurred_at,
    coalesce(
        drug_exposure_end_datetime,
        procedure_end_datetime,
        device_exposure_end_datetime,
        case when drug_exposure_end_date > occurred_at then drug_exposure_end_date end
    ) as ended_at,
    available_datetime as available_at,
    operator_concept_id,
    coalesce(value_as_number, quantity) as number,
    value_as_concept_id,
    coalesce(value_as_string, value_source_value) as text,
    nullif(unit_concept_id, 0) as unit_concept_id,
    coalesce(unit_source_value, dose_unit_source_value) as unit,
    rate_ug_kg_min,
    route_concept_id,
    route_source_value as route,
    specimen_source_id,
    origin.is_ours
from records
cross join {{ ref('cdm_origin') }} as origin
