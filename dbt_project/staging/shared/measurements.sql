{{ config(materialized='view') }}

select *
from {{ ref('events') }}
where
    kind in ('vital', 'laboratory', 'ventilator', 'score', 'body')
    and reject_reason is null
    and coalesce(rule, '') not in ('arterial_only', 'arterial_unless_stated')

union all

select * from {{ ref('blood_gases') }}

union all

select * from {{ ref('urine_volumes') }}
