{% macro this_source() %}
    {{ return(var('sources')[var('source')]) }}
{% endmacro %}

{# A setting's value: as given, else the default for this source, this definition, or all. #}
{% macro setting(name) %}
    {% set rule = var('settings')[name] %}
    {% set default = rule['default'] %}
    {% if 'mimic_code' in rule and follows_mimic_code() %}
        {% set default = rule['mimic_code'] %}
    {% endif %}
    {% set value = var(name, this_source().get('defaults', {}).get(name, default)) %}
    {% if 'choices' in rule and value not in rule['choices'] %}
        {{ exceptions.raise_compiler_error(
            "Unknown " ~ name ~ " '" ~ value ~ "'. Choose from: " ~ rule['choices'] | join(', ')
        ) }}
    {% endif %}
    {{ return(value) }}
{% endmacro %}

{% macro follows_mimic_code() %}
    {{ return(setting('sepsis_definition') == 'mimic_code') }}
{% endmacro %}

{# Whether this build includes any of the named tasks. #}
{% macro builds() %}
    {{ return(varargs | select('in', var('tasks', this_source()['tasks'])) | list | length > 0) }}
{% endmacro %}

{% macro builds_sepsis() %}
    {{ return(builds('sepsis_vitals', 'sepsis_sofa')) }}
{% endmacro %}
