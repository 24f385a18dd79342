select 'source' as name, '{{ var("source") }}' as value
union all
select 'tasks', '{{ var("tasks", this_source()["tasks"]) | join(" ") }}'
{%- for name in var('settings') %}
union all
select '{{ name }}', '{{ setting(name) }}'
{%- endfor %}
