{{ config(enabled=builds('weaning')) }}

-- Settings and scores are charted every few hours and laboratory values daily, so a value covers the
-- hours until the next would be due.
with cells as (
    select
        cells.stay_id,
        cells.predicted_at,
        cells.variable,
        cells.lag,
        case
            when '{{ setting("weaning_coverage") }}' = 'raw' then 1
            when variables.kind = 'laboratory' then 24
            when variables.kind in ('ventilator', 'score') then 4
            else 1
        end as covers_hours,
        lag(cells.lag, 1, -1) over (
            partition by cells.stay_id, cells.predicted_at, cells.variable order by cells.lag
        ) as next_value_lag
    from {{ ref('weaning_cell') }} as cells
    inner join {{ ref('variables') }} as variables on cells.variable = variables.variable
)

select
    windows.stay_id,
    windows.predicted_at,
    coalesce(sum(least(cells.covers_hours, cells.lag - cells.next_value_lag)), 0)
    / {{ 24 * weaning_variables() | length }} as completeness,
    completeness >= {{ setting('weaning_min_completeness') }} as is_complete_enough
from {{ ref('weaning_window') }} as windows
left join cells on windows.stay_id = cells.stay_id and windows.predicted_at = cells.predicted_at
group by windows.stay_id, windows.predicted_at
