{#
    The `extended` inputs, over rows that hold one hour each (`ends_at`, and a column per variable).
    `last_6h` and `last_24h` are the clauses that limit an aggregate to those hours, and `now` is the
    time of prediction. Nothing here looks back further, so no input can count a stay's days.
#}
{% macro history_inputs(variables, now, last_6h, last_24h) %}
    {%- for name in variables %}
    {%- set last = last_known(name, last_24h) %}
    {%- set last_at = last_known('case when ' ~ name ~ ' is not null then ends_at end', last_24h) %}
    {{ last }} as x_{{ name }}_last,
    cast(date_diff('hour', {{ last_at }}, {{ now }}) as float) as x_{{ name }}_age_hours,
    min({{ name }}) {{ last_24h }} as x_{{ name }}_min_24h,
    max({{ name }}) {{ last_24h }} as x_{{ name }}_max_24h,
    {%- if name in var('vital_signs') %}
    min({{ name }}) {{ last_6h }} as x_{{ name }}_min_6h,
    max({{ name }}) {{ last_6h }} as x_{{ name }}_max_6h,
    cast(avg({{ name }}) {{ last_6h }} as float) as x_{{ name }}_mean_6h,
    cast(avg({{ name }}) {{ last_24h }} as float) as x_{{ name }}_mean_24h,
    cast({{ last }} - avg({{ name }}) {{ last_24h }} as float) as x_{{ name }}_trend_24h,
    {%- endif %}
    {#- How often these are measured follows how worried the staff are. #}
    {%- if name in ['temperature', 'etco2', 'fio2', 'ph', 'glucose', 'lactate'] %}
    cast(count({{ name }}) {{ last_6h }} as float) as x_{{ name }}_count_6h,
    {%- endif %}
    cast(count({{ name }}) {{ last_24h }} as float) as x_{{ name }}_count_24h,
    {%- endfor %}
{% endmacro %}

{# The latest that is not null. Over a window, `arg_max` takes four times as long. #}
{% macro last_known(value, hours) -%}
    {%- if hours.startswith('over') -%}
    last_value({{ value }} ignore nulls) {{ hours }}
    {%- else -%}
    arg_max({{ value }}, ends_at) {{ hours }}
    {%- endif -%}
{%- endmacro %}
