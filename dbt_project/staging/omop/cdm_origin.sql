{{ config(materialized='view') }}

select coalesce(bool_or(cdm_etl_reference = 'icufed'), false) as is_ours
from {{ raw('cdm_source') }}
