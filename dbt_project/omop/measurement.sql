{{ config(post_hook={'sql': '{{ separate_equal_ids() }}', 'transaction': false}) }}

with measurements as (
    select measurements.*, variables.concept_id, variables.unit_concept_id
    from {{ ref('measurements') }} as measurements
    inner join {{ ref('variables') }} as variables on measurements.variable = variables.variable
    where measurements.reject_reason is null
),

placed as (
    {{ with_visits('measurements', 'occurred_at') }}
)

select
    cast(
        hash(
            person_id, occurred_at, concept_id, value, available_at, source_value, visit_detail_id,
            source_number, source_text, source_unit
        ) >> 1 as bigint
    ) as measurement_id,
    person_id,
    concept_id as measurement_concept_id,
    cast(occurred_at as date) as measurement_date,
    occurred_at as measurement_datetime,
    cast(null as varchar) as measurement_time,
    case
        when is_laboratory then {{ concept('laboratory') }}
        else {{ concept('ehr') }}
    end as measurement_type_concept_id,
    case
        when starts_with(source_text, '<') then {{ concept('below') }}
        when starts_with(source_text, '>') then {{ concept('above') }}
    end as operator_concept_id,
    value as value_as_number,
    case
        when rule = 'intubated' then {{ concept('intubated') }}
    end as value_as_concept_id,
    unit_concept_id,
    cast(null as double) as range_low,
    cast(null as double) as range_high,
    cast(null as bigint) as provider_id,
    visit_occurrence_id,
    visit_detail_id,
    source_value as measurement_source_value,
    cast(null as integer) as measurement_source_concept_id,
    source_unit as unit_source_value,
    cast(null as integer) as unit_source_concept_id,
    coalesce(source_text, cast(source_number as varchar)) as value_source_value,
    cast(null as bigint) as measurement_event_id,
    cast(null as integer) as meas_event_field_concept_id,
    available_at as available_datetime
from placed
