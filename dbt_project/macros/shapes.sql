{#
    The two shapes in which source knowledge ends. A source selects the columns that it has, and
    these macros add the rest as nulls. staging/shared/shapes.md says what each column means.
#}

{% macro as_stays(relation) %}
    {{ in_shape([relation], {
        'source_person_id': 'varchar', 'source_visit_id': 'varchar', 'source_stay_id': 'varchar',
        'admitted_at': 'timestamp', 'discharged_at': 'timestamp',
        'hospital_admitted_at': 'timestamp', 'hospital_discharged_at': 'timestamp',
        'born_at': 'timestamp', 'sex': 'varchar', 'source_sex': 'varchar',
        'care_unit': 'varchar', 'admission_type': 'varchar', 'hospital': 'varchar',
        'died_at': 'timestamp', 'died_on': 'date', 'has_died_at_discharge': 'boolean',
    }) }}
{% endmacro %}

{% macro as_events(relations) %}
    {{ in_shape(relations, {
        'source_table': 'varchar', 'item': 'varchar', 'source_value': 'varchar',
        'person_id': 'bigint', 'stay_id': 'bigint',
        'occurred_at': 'timestamp', 'ended_at': 'timestamp', 'stored_at': 'timestamp',
        'timing': 'varchar', 'is_laboratory': 'boolean',
        'number': 'double', 'text': 'varchar', 'unit': 'varchar',
        'group_id': 'varchar', 'route': 'varchar', 'weight_kg': 'double',
        'reject_reason': 'varchar',
    }) }}
{% endmacro %}

{% macro in_shape(relations, types) %}
select
    {%- for name, type in types.items() %}
    cast({{ name }} as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
from (
    select
        {%- for name, type in types.items() %}
        cast(null as {{ type }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    where false
    {%- for relation in relations %}
    union all by name select * from {{ relation }}
    {%- endfor %}
) as parts
{% endmacro %}
