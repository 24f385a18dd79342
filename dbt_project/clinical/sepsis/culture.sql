{{ config(materialized='view') }}

-- A culture known only by its day may have been taken at any time of it.
select distinct
    person_id,
    coalesce(specimen_datetime, specimen_date) as taken_at,
    coalesce(specimen_datetime, specimen_date + interval '23:59:59') as taken_by_at
from {{ ref('specimen') }}
{% if setting('cultures') == 'blood' %}
where specimen_source_value = 'blood_culture'
{% endif %}
