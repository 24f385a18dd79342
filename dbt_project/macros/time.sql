{# The end of the clock hour that holds a moment. An hour is open at its start and closed at its end. #}
{% macro hour_end(moment) -%}
    (date_trunc('hour', {{ moment }} - interval 1 microsecond) + interval 1 hour)
{%- endmacro %}

{# Elapsed time, not boundaries crossed: 10:59 to 11:01 is two minutes. #}
{% macro hours_between(earlier, later) -%}
    (date_diff('microsecond', {{ earlier }}, {{ later }}) / 3600e6)
{%- endmacro %}

{% macro hours(number) -%}
    to_microseconds(cast({{ number }} * 3600e6 as bigint))
{%- endmacro %}

{# Sources without dates count from this day. #}
{% macro invented_origin() -%}
    timestamp '2000-01-01'
{%- endmacro %}

{% macro born_at(moment, age_years) -%}
    ({{ moment }} - {{ hours(age_years ~ ' * 8766') }})
{%- endmacro %}

{# A window over a stay's last hours, this one included. #}
{% macro last_hours(number, partition='stay_id') -%}
    (partition by {{ partition }} order by ends_at rows between {{ number - 1 }} preceding and current row)
{%- endmacro %}

{# Whether a row of `ventilation_state`, joined as the latest at or before a moment, holds then. #}
{% macro is_ventilated_at(state, moment) -%}
    coalesce({{ state }}.is_ventilated and coalesce({{ moment }} < {{ state }}.lapses_at, true), false)
{%- endmacro %}
