{{ config(materialized='view') }}
{% set baseline = setting('sofa_baseline') %}

-- Hourly SOFA beside the score that a rise of 2 is measured from.
with hours as (
    select *, row_number() over (partition by stay_id order by ends_at) as hour_number
    from {{ ref('sofa_hourly') }}
)

select
    stay_id,
    ends_at,
    hour_number = 1 as is_first_hour,
    sofa,
    {% if setting('sepsis_definition') == 'sofa_rise' %}
    min(sofa) over {{ last_hours(24) }}
    {% elif baseline == 'zero' %}
    0
    {% else %}
    min(sofa {{ '- respiration' if baseline.endswith('without_respiration') }})
        filter (where hour_number <= {{ baseline.split('_')[1].rstrip('h') }})
        over (partition by stay_id)
    {% endif %}
        as baseline
from hours
