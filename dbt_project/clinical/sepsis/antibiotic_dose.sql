{{ config(materialized='view') }}

-- Orders count beside administrations, because only they reach back before the ICU.
select person_id, started_at, coalesce(ended_at, started_at) as ended_at
from {{ ref('drug_span') }}
where kind = 'antibiotic' {{ 'and is_order' if follows_mimic_code() }}
