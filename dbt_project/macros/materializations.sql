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
    {% set file = var('site', 'site') ~ '/features/' ~ this.name ~ '.parquet' %}
    {# A stratified split ranks all persons, so no shard can make it. #}
    {% set is_taken = is_merged() and not setting('stratify_splits') %}
    {% set queries = merged_features() if is_taken else in_batches(sql) %}
    {% do adapter.store_relation('icufed', this, [], file, 'parquet', {'queries': queries}) %}
    {% call statement('main') %}
        create or replace view {{ this }} as select * from read_parquet('{{ file | replace("'", "''") }}')
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}
