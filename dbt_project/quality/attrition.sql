{% set steps = [
    ('stays', 'Listed in the source', 'count(*)', 'stays', 'true'),
    ('stays', 'With an id and times in order', 'count(*)', 'icu_stay', 'true'),
    ('stays', 'Of positive length', 'count(distinct stay_id)', 'stay_hour', 'true'),
] + ([
    ('sepsis stays', 'With a window', 'count(distinct stay_id)', 'sepsis_window', 'true'),
    ('sepsis stays', 'With a window before any onset', 'count(distinct stay_id)', 'sepsis_window', 'is_eligible'),
    ('septic stays', 'Septic', 'count(*)', 'sepsis_onset', 'true'),
    ('septic stays', 'Not septic on arrival', 'count(*)', 'sepsis_onset', 'not is_prevalent'),
    ('septic stays', 'With a window before onset', 'count(distinct stay_id)', 'sepsis_window', 'is_eligible and onset_at is not null'),
    ('sepsis windows', 'Monitored', 'count(*)', 'sepsis_window', 'true'),
    ('sepsis windows', 'Before any onset', 'count(*)', 'sepsis_window', 'is_eligible'),
] if builds_sepsis() else []) + ([
    ('weaning stays', 'With a set PEEP under invasive ventilation', 'count(distinct stay_id)', 'peep_level', 'true'),
    ('weaning stays', 'With a reduction', 'count(distinct stay_id)', 'peep_episode', 'true'),
    ('weaning stays', 'With an episode that is complete enough', 'count(distinct stay_id)', 'weaning_completeness', 'is_complete_enough'),
    ('weaning episodes', 'Reductions of PEEP', 'count(*)', 'peep_episode', 'true'),
    ('weaning episodes', 'With a known outcome', 'count(*)', 'weaning_window', 'true'),
    ('weaning episodes', 'Complete enough', 'count(*)', 'weaning_completeness', 'is_complete_enough'),
    ('breathing trials', 'Counted apart', 'count(*)', 'peep_level', 'is_breathing_trial'),
] if builds('weaning') else []) %}

with steps as (
    {%- for cohort, step, count, table, condition in steps %}
    select
        '{{ cohort }}' as cohort,
        {{ loop.index }} as step_number,
        '{{ step }}' as step,
        {{ count }} as remaining
    from {{ ref(table) }}
    where {{ condition }}
    {{ 'union all' if not loop.last }}
    {%- endfor %}
)

select
    *,
    coalesce(lag(remaining) over (partition by cohort order by step_number) - remaining, 0) as lost
from steps
order by step_number
