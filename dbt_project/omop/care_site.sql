with units as (
    select distinct care_site_id, care_unit, hospital
    from {{ ref('kept_stays') }}
    where care_site_id is not null
)

select
    care_site_id,
    care_unit as care_site_name,
    {{ concept('critical_care_facility') }} as place_of_service_concept_id,
    cast(null as bigint) as location_id,
    hospital as care_site_source_value,
    cast(null as varchar) as place_of_service_source_value
from units
