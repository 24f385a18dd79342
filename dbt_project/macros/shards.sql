{#
    A site can be built as shards of persons. Each shard runs the models for its own persons. A last
    run takes every model marked `is_per_person` from the shards, and builds the others as ever.
#}

{# Keeps a shard's own rows. Those of nobody go to one shard, so that they are counted once. #}
{% macro where_in_shard(person_id) -%}
    {% if var('shard', none) -%}
    where hash({{ person_id }}) % {{ var('shard')['count'] }} = {{ var('shard')['index'] }}
    {%- endif %}
{%- endmacro %}

{% macro is_merged() %}
    {# A stratified split ranks all persons, so no shard can make it. #}
    {% set ranks_persons = this.schema == 'features' and setting('stratify_splits') %}
    {{ return(var('shard_folders', none) and model.config.meta.get('is_per_person') and not ranks_persons) }}
{% endmacro %}

{% macro merged_features() %}
    {% for folder in var('shard_folders') %}
    {{ 'union all' if not loop.first }} from '{{ folder }}/features/{{ this.name }}.parquet'
    {% endfor %}
    order by person_id, stay_id, predicted_at
{% endmacro %}

{# Takes the place of dbt's macro. The plugin has attached the shards. #}
{% macro create_table_as(temporary, relation, sql, language='sql', partitioned_by=none, sorted_by=none) %}
    {% set merged %}
        {% for _ in var('shard_folders', []) %}
        {{ 'union all' if not loop.first }} from shard_{{ loop.index }}.{{ this.schema }}.{{ this.name }}
        {% endfor %}
    {% endset %}
    {{ duckdb__create_table_as(temporary, relation, merged if is_merged() else sql, language, partitioned_by, sorted_by) }}
{% endmacro %}
