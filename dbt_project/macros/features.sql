{% macro sepsis_variables() %}
    {{ return(var('vital_signs') + var('sepsis_laboratory')) }}
{% endmacro %}

{% macro weaning_variables() %}
    {{ return(setting('weaning_variables').split()) }}
{% endmacro %}

{# Of the values that became known in one hour, the last measured; of its revisions, the last. #}
{% macro latest_value() -%}
    cast(arg_max(value, (occurred_at, available_at, value)) as float)
{%- endmacro %}

{#
    Assign each person of `persons` (person_id, is_ever_positive) to a split. The hash never moves a
    person when others are added. Stratifying can, since it ranks them.
#}
{% macro split_persons(persons, train, validation) %}
    select
        person_id,
        case
            when position < {{ train }} then 'train'
            when position < {{ (train + validation) | round(6) }} then 'validation'
            else 'test'
        end as split
    from (
        select
            person_id,
            {% if setting('stratify_splits') %}
            (row_number() over (stratum order by {{ seeded_draw('person_id') }}) - 0.5)
            / count(*) over stratum as position
        from {{ persons }}
        window stratum as (partition by is_ever_positive)
            {% else %}
            {{ seeded_draw('person_id') }} as position
        from {{ persons }}
            {% endif %}
    )
{% endmacro %}

{# What every task's file says about the stay, for subgroups and simulated clients. Never inputs. #}
{% macro stay_descriptors(predicted_at) -%}
    cast({{ hours_between('stays.admitted_at', predicted_at) }} as float) as hours_since_admission,
    stays.care_unit,
    stays.admission_type,
    stays.hospital,
    stays.sex,
    cast(stays.age_years as float) as age_years
{%- endmacro %}
