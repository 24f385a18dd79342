{# A model's schema is the name of its top folder. Seeds go to `dictionary`. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ 'dictionary' if node.resource_type == 'seed' else node.original_file_path.replace('\\', '/').split('/')[0] }}
{%- endmacro %}

{# One of the source's tables, once `source_files` has loaded it. #}
{% macro raw(table, of=none) %}
    {% if not execute %}{% do ref('source_files') %}{% endif %}
    {{ return(source(of or var('source'), table)) }}
{% endmacro %}

{# Stop the build with a message for the user, if the condition holds. Use it as a hook. #}
{% macro refuse(condition, message) -%}
    select error('icufed: ' || {{ message }}) where {{ condition }}
{%- endmacro %}
