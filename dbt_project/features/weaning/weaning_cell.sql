{{ config(enabled=builds('weaning')) }}

-- The 24 h strictly before the reduction, so that the new PEEP is never an input.
select
    windows.stay_id,
    windows.predicted_at,
    measured.variable,
    (date_diff('microsecond', measured.available_at, windows.predicted_at) - 1) // 3600000000 as lag,
    {{ latest_value() }} as value,
    max(measured.available_at) as known_at
from {{ ref('weaning_window') }} as windows
inner join {{ ref('measured_value') }} as measured
    on windows.person_id = measured.person_id
    and measured.available_at < windows.predicted_at
    and measured.available_at >= windows.predicted_at - interval 24 hour
where measured.variable in ('{{ weaning_variables() | join("', '") }}')
group by windows.stay_id, windows.predicted_at, measured.variable, lag
