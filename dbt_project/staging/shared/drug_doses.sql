{{ config(materialized='view') }}

-- A pressor's rate in ug/kg/min. Without a usable unit, or a weight from the last year, it is
-- unknown: no weight is assumed.
with drugs as (
    select
        *,
        -- sqlfluff cannot parse chained calls.
        replace(lower(source_unit), ' ', '')
            .regexp_replace('^(mcg|µg|μg|micrograms?)', 'ug')  -- noqa: PRS
            .regexp_replace('^nanograms?', 'ng')
            .regexp_replace('/(hr|hour)$', '/h')
            .regexp_replace('/minute$', '/min') as unit
    from {{ ref('drug_records') }}
    where reject_reason is null
),

weights as (
    select person_id, available_at, max(value) as weight_kg
    from {{ ref('events') }}
    where variable = 'weight' and reject_reason is null
    group by person_id, available_at
),

weight_range as (
    select plausible_min, plausible_max from {{ ref('variables') }} where variable = 'weight'
),

rates as (
    select
        drugs.*,
        drugs.dose * units.micrograms
        -- A plain amount is spread over its span, if that was known when the record was.
        / coalesce(
            units.minutes,
            case
                when drugs.timing = 'increment'
                    then 60 * {{ hours_between('drugs.started_at', 'drugs.available_at') }}
            end
        )
        / case
            when units.is_per_kg then 1
            when drugs.weight_kg between weight_range.plausible_min and weight_range.plausible_max
                then drugs.weight_kg
            when weights.available_at > drugs.available_at - interval 1 year then weights.weight_kg
        end as rate
    from drugs
    asof left join weights
        on drugs.person_id = weights.person_id and drugs.available_at >= weights.available_at
    left join {{ ref('dose_units') }} as units on drugs.unit = units.unit
    cross join weight_range
)

select
    rates.* exclude (unit, rate, weight_kg, reject_reason),
    variables.concept_id,
    case
        when rates.timing <> 'instant' and rates.rate > 0 and rates.rate <= variables.plausible_max
            then round(rates.rate, 6)
    end as rate_ug_kg_min
from rates
inner join {{ ref('variables') }} as variables on rates.variable = variables.variable
