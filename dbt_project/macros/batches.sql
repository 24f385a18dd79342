{#
    A `per_person` model runs on one range of person ids at a time, so that its joins, windows and
    groups stay small however large the site is. Its table is then in order of ranges, and the next
    model skips the rest of it unread.
#}

{# The model's query once for each range, with every parent cut down to that range. #}
{% macro in_batches(sql) %}
    {% set most = model.config.meta.get('per_person', {'most_batches': 1}).get('most_batches') %}
    {% set ranges = [] if most == 1 else person_ranges(most) %}
    {% if ranges | length < 2 %}{{ return([sql]) }}{% endif %}
    {% set keys, queries = parents_keys(), [] %}
    {% for first, last in ranges %}
        {% set batch = namespace(sql=sql) %}
        {% set persons = 'person_id between ' ~ first ~ ' and ' ~ last %}
        {% set stays = 'stay_id in (select stay_id from staging.stays where reject_reason is null and '
            ~ persons ~ ')' %}
        {% for parent, key in keys.items() %}
            {% set part = '(from ' ~ parent ~ ' where ' ~ (persons if key == 'person_id' else stays) ~ ')' %}
            {% set batch.sql = batch.sql.replace(parent, part) %}
        {% endfor %}
        {% do queries.append(batch.sql) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}

{# A batch has one event for each 500 bytes of the memory limit. An hour weighs five events. #}
{% macro person_ranges(most) %}
    {% set ranges %}
        with size as (
            select (select count(*) from staging.event_values) + 5 * count(*) * coalesce(
                avg(date_diff('hour', admitted_at, discharged_at)), 0
            ) as events
            from staging.stays
            where reject_reason is null
        ),

        numbered as (
            select person_id, ntile(cast(least(
                1 + floor(events / {{ var('batch_events', "(parse_formatted_bytes(current_setting('memory_limit')) // 500)") }}),
                {{ most or 'null' }}
            ) as bigint)) over (order by person_id) as batch
            from (select distinct person_id from staging.stays where reject_reason is null), size
        )

        select min(person_id), max(person_id) from numbered group by batch order by batch
    {% endset %}
    {{ return(run_query(ranges).rows | map('list') | list) }}
{% endmacro %}

{# The parents that hold persons' rows, each with the column that tells whose they are. #}
{% macro parents_keys() %}
    {% set keys = {} %}
    {% for parent in model.depends_on.nodes if parent in graph.nodes %}
        {% set name = graph.nodes[parent].relation_name %}
        {% set columns = run_query('from ' ~ name ~ ' limit 0').column_names %}
        {% for key in ['stay_id', 'person_id'] if key in columns %}
            {% do keys.update({name: key}) %}
        {% endfor %}
    {% endfor %}
    {{ return(keys) }}
{% endmacro %}
