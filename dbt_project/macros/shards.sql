{#
    A site can be built as shards of persons. Each shard runs the models for its own persons. A last
    run takes every `per_person` model from the shards, and builds the others as ever.
#}

{# Keeps a shard's own rows. Those of nobody go to one shard, so that they are counted once. #}
{% macro where_in_shard(person_id) -%}
    {% if var('shard', none) -%}
    where hash({{ person_id }}) % {{ var('shard')['count'] }} = {{ var('shard')['index'] }}
    {%- endif %}
{%- endmacro %}

{% macro is_merged() %}
    {{ return(var('shard_folders', none) and 'per_person' in model.config.meta) }}
{% endmacro %}

{# The plugin has attached the shards. #}
{% macro merged_table() %}
    {% for _ in var('shard_folders') %}
    {{ 'union all' if not loop.first }} from shard_{{ loop.index }}.{{ this.schema }}.{{ this.name }}
    {% endfor %}
{% endmacro %}

{# One query for each range of persons, since sorting a whole file at once would spill. #}
{% macro merged_features() %}
    {% set queries = [] %}
    {% for first, last in person_ranges(none) %}
        {% set query %}
            {% for folder in var('shard_folders') %}
            {{ 'union all' if not loop.first }} from '{{ folder }}/features/{{ this.name }}.parquet'
            where person_id between {{ first }} and {{ last }}
            {% endfor %}
            order by person_id, stay_id, predicted_at
        {% endset %}
        {% do queries.append(query) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}
