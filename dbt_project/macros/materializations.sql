{# Takes the place of dbt's macro, so that a table can be merged from shards or built in batches. #}
{% macro create_table_as(temporary, relation, sql, language='sql', partitioned_by=none, sorted_by=none) %}
    {%- set queries = [sql] if temporary else [merged_table()] if is_merged() else in_batches(sql) -%}
    {{- duckdb__create_table_as(temporary, relation, queries[0], language, partitioned_by, sorted_by) }}
    {%- for query in queries[1:] %}
    insert into {{ relation }} by name ({{ query }});
    {%- endfor %}
{% endmacro %}

{# Write a model straight to features/<name>.parquet. dbt-duckdb's `external` stores it twice. #}
{% materialization parquet, adapter='duckdb' %}
    {% set file = (var('site', 'site') ~ '/features/' ~ this.name ~ '.parquet') | replace("'", "''") %}
    {# A stratified split ranks all persons, so no shard can make it. #}
    {% set queries = [merged_features()] if is_merged() and not setting('stratify_splits') else in_batches(sql) %}
    {% call statement('main') %}
        {% if queries | length > 1 %}
        create or replace table features.batches as ({{ queries[0] }});
        {% for query in queries[1:] %}
        insert into features.batches ({{ query }});
        {% endfor %}
        {% endif %}
        copy ({{ 'from features.batches' if queries | length > 1 else queries[0] }})
        to '{{ file }}' (format parquet, compression zstd, row_group_size 50000);
        drop table if exists features.batches;
        create or replace view {{ this }} as select * from read_parquet('{{ file }}');
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}
