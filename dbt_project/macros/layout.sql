{# A model's schema is the name of its top folder. Seeds go to `dictionary`. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ 'dictionary' if node.resource_type == 'seed' else node.original_file_path.replace('\\', '/').split('/')[0] }}
{%- endmacro %}

{# One of the source's tables, once `source_files` has loaded it. #}
{% macro raw(table) %}
    {% if not execute %}{% do ref('source_files') %}{% endif %}
    {{ return(source(var('source'), table)) }}
{% endmacro %}

{# Stop the build with a message for the user, if the condition holds. Use it as a hook. #}
{% macro refuse(condition, message) -%}
    {#- A shard may lack what the whole site has. #}
    select error('icufed: ' || {{ message }}) where {{ 'false' if var('shard', none) else condition }}
{%- endmacro %}

{# Write a model straight to features/<name>.parquet. dbt-duckdb's `external` stores it twice. #}
{% materialization parquet, adapter='duckdb' %}
    {% set file = (var('site', 'site') ~ '/features/' ~ this.name ~ '.parquet') | replace("'", "''") %}
    {% call statement('main') %}
        copy ({{ merged_features() if is_merged() else sql }})
        to '{{ file }}' (format parquet, compression zstd, row_group_size 50000);
        create or replace view {{ this }} as select * from read_parquet('{{ file }}');
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type='view')]}) }}
{% endmaterialization %}
