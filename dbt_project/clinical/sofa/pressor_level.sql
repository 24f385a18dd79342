-- What is running after each start or stop. Parallel infusions of one drug add up. A bolus is no
-- infusion, and neither is an order.
with infusions as (
    select
        drugs.person_id,
        clocks.clock,
        drugs.variable,
        -- A rate that only its closing record reveals is known for the last instant of its span.
        case
            when clocks.clock = 'known' and drugs.available_at > drugs.started_at
                then drugs.available_at - interval 1 microsecond
            else drugs.started_at
        end as started_at,
        drugs.ended_at,
        cast(drugs.rate_ug_kg_min as decimal(18, 6)) as rate
    from {{ ref('drug_span') }} as drugs
    cross join {{ ref('clock') }} as clocks
    where drugs.kind = 'pressor' and not drugs.is_order
),

lasting as (
    select * from infusions where ended_at is null or ended_at > started_at
),

steps as (
    select person_id, clock, variable, started_at as changed_at, 1 as step, rate from lasting
    union all
    select person_id, clock, variable, ended_at, -1, rate from lasting where ended_at is not null
),

changes as (
    select
        person_id,
        clock,
        changed_at,
        {%- for drug in var('pressors') %}
        sum(step) filter (where variable = '{{ drug }}') as {{ drug }}_step,
        sum(step * rate) filter (where variable = '{{ drug }}') as {{ drug }}_change,
        {%- endfor %}
    from steps
    group by person_id, clock, changed_at
)

select
    person_id,
    clock,
    changed_at,
    {%- for drug in var('pressors') %}
    coalesce(sum({{ drug }}_step) over so_far > 0, false) as is_on_{{ drug }},
    cast(nullif(sum({{ drug }}_change) over so_far, 0) as double) as {{ drug }}_ug_kg_min,
    {%- endfor %}
from changes
window so_far as (
    partition by person_id, clock order by changed_at rows between unbounded preceding and current row
)
