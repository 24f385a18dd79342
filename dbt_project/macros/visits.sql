{# An event's own ICU stay, or else the stay that it falls in. An asof join would sort every event. #}
{% macro with_visits(events, moment) %}
    select
        events.*,
        coalesce(own.stay_id, around.stay_id) as visit_detail_id,
        coalesce(own.visit_id, around.visit_id) as visit_occurrence_id
    from {{ events }} as events
    left join {{ ref('kept_stays') }} as own on events.stay_id = own.stay_id
    left join {{ ref('kept_stays') }} as around
        on case when events.stay_id is null then events.person_id end = around.person_id
        and events.{{ moment }} >= around.admitted_at
        and events.{{ moment }} <= around.holds_until_at
{% endmacro %}
