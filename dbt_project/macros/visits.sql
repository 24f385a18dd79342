{# An event's own ICU stay, or else the stay that it falls in. #}
{% macro with_visits(events, moment) %}
    select
        events.*,
        coalesce(own.stay_id, case when events.{{ moment }} <= latest.discharged_at then latest.stay_id end)
            as visit_detail_id,
        coalesce(own.visit_id, case when events.{{ moment }} <= latest.discharged_at then latest.visit_id end)
            as visit_occurrence_id
    from {{ events }} as events
    left join {{ ref('kept_stays') }} as own on events.stay_id = own.stay_id
    asof left join {{ ref('kept_stays') }} as latest
        on case when events.stay_id is null then events.person_id end = latest.person_id
        and events.{{ moment }} >= latest.admitted_at
{% endmacro %}
