{# A source's own id if it is a plain number, else 53 bits of its hash. Never depends on other rows. #}
{% macro stable_id(text) -%}
    case
        when regexp_full_match({{ text }}, '0|[1-9][0-9]{0,17}') then cast({{ text }} as bigint)
        else cast(md5_number_lower({{ text }}) >> 11 as bigint)
    end
{%- endmacro %}

{# A number in [0, 1) that depends only on the seed and the key. #}
{% macro seeded_draw(key) -%}
    (md5_number_lower(concat('{{ setting("seed") }}:', {{ key }})) / 2 ** 64)
{%- endmacro %}

{% macro concept(role) -%}
    (select concept_id from {{ ref('concept_roles') }} where role = '{{ role }}')
{%- endmacro %}

{#
    Rows that are alike in everything share a hash. This hook counts their ids up from it, which
    spares sorting the largest table to number it. Before the commit, it would rewrite the table.
#}
{% macro separate_equal_ids() -%}
    {%- set id = this.name ~ '_id' -%}
    update {{ this }} as numbered
    set {{ id }} = numbered.{{ id }} + alike.step
    from (
        select rowid as place, row_number() over (partition by {{ id }} order by content) - 1 as step
        from {{ this }} as content
        where {{ id }} in (
            select {{ id }} from {{ this }} qualify {{ id }} = lag({{ id }}) over (order by {{ id }})
        )
    ) as alike
    where numbered.rowid = alike.place and alike.step > 0
{%- endmacro %}
