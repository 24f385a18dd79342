-- Built after these, so that its presence shows that a build finished.
{%- for name in ['attrition', 'row_counts'] + var('tasks', this_source()['tasks']) %}
-- depends_on: {{ ref(name) }}
{%- endfor %}
select 'source' as name, '{{ var("source") }}' as value
union all
select 'tasks', '{{ var("tasks", this_source()["tasks"]) | join(" ") }}'
{%- for name in var('settings') %}
union all
select '{{ name }}', '{{ setting(name) }}'
{%- endfor %}
