with placed as (
    {{ with_visits(ref('drug_doses'), 'started_at') }}
)

select
    row_number() over (
        order by person_id, started_at, concept_id, ended_at, rate_ug_kg_min,
            timing, source_value, route, source_unit, dose, visit_detail_id
    ) as drug_exposure_id,
    person_id,
    concept_id as drug_concept_id,
    cast(started_at as date) as drug_exposure_start_date,
    started_at as drug_exposure_start_datetime,
    cast(coalesce(ended_at, started_at) as date) as drug_exposure_end_date,
    ended_at as drug_exposure_end_datetime,
    cast(null as date) as verbatim_end_date,
    case
        when timing = 'order' then {{ concept('prescription') }}
        else {{ concept('administration') }}
    end as drug_type_concept_id,
    cast(null as varchar) as stop_reason,
    cast(null as integer) as refills,
    cast(null as double) as quantity,
    cast(null as integer) as days_supply,
    cast(dose as varchar) as sig,
    route_concept_id,
    cast(null as varchar) as lot_number,
    cast(null as bigint) as provider_id,
    visit_occurrence_id,
    visit_detail_id,
    source_value as drug_source_value,
    cast(null as integer) as drug_source_concept_id,
    route as route_source_value,
    source_unit as dose_unit_source_value,
    available_at as available_datetime,
    rate_ug_kg_min
from placed
