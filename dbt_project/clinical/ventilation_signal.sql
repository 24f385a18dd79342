{{ config(materialized='view') }}

-- Everything that says a patient is, or is not, invasively ventilated.
with procedures as (
    select
        procedures.person_id,
        variables.variable,
        procedures.procedure_datetime as started_at,
        procedures.procedure_end_datetime as ended_at
    from {{ ref('procedure_occurrence') }} as procedures
    inner join {{ ref('variables') }} as variables
        on procedures.procedure_concept_id = variables.concept_id
)

select
    person_id,
    observation_datetime as occurred_at,
    case when value_as_string = 'invasive_ventilation' then 'on' else 'off' end as signal
from {{ ref('observation') }}
where value_as_string in ('invasive_ventilation', 'noninvasive_ventilation', 'not_ventilated')

{% if not follows_mimic_code() %}
union all

select
    person_id,
    started_at,
    case variable
        when 'invasive_ventilation' then 'span starts'
        when 'intubation' then 'on'
        else 'off'
    end
from procedures

union all

select person_id, ended_at, 'span ends'
from procedures
where variable = 'invasive_ventilation' and ended_at is not null
{% endif %}

union all

select person_id, occurred_at, 'peep'
from {{ ref('measured_value') }}
where variable = 'peep'
