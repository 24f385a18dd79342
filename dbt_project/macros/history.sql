{#
    The `extended` inputs, over rows that hold one hour each (`ends_at`, and a column per variable).
    `last_6h` and `last_24h` are the clauses that limit an aggregate to those hours, and `now` is the
    time of prediction. Nothing here looks back further, so no input can tell the length of stay.
#}
{% macro history_inputs(variables, now, last_6h, last_24h) %}
    {%- for name in variables %}
    {%- set last = 'arg_max(' ~ name ~ ', ends_at) ' ~ last_24h %}
    {{ last }} as x_{{ name }}_last,
    cast(
        date_diff('hour', max(case when {{ name }} is not null then ends_at end) {{ last_24h }}, {{ now }})
        as float
    ) as x_{{ name }}_age_hours,
    {%- if name in var('vital_signs') %}
    cast(avg({{ name }}) {{ last_6h }} as float) as x_{{ name }}_mean_6h,
    cast(avg({{ name }}) {{ last_24h }} as float) as x_{{ name }}_mean_24h,
    min({{ name }}) {{ last_24h }} as x_{{ name }}_min_24h,
    max({{ name }}) {{ last_24h }} as x_{{ name }}_max_24h,
    cast({{ last }} - avg({{ name }}) {{ last_24h }} as float) as x_{{ name }}_trend_24h,
    {%- endif %}
    cast(count({{ name }}) {{ last_24h }} as float) as x_{{ name }}_count_24h,
    {%- endfor %}
{% endmacro %}
