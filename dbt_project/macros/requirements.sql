{# What a site's data must satisfy for a build to mean anything. Each stops it with a reason. #}

{% macro require_usable_stays() %}
    {% set repeated = "(select min(source_stay_id) from (select source_stay_id from " ~ this
        ~ " where reject_reason is null group by source_stay_id having count(*) > 1))" %}
    {{ refuse(
        "not exists (from " ~ this ~ " where reject_reason is null)",
        "'The source holds no ICU stay with an id, an admission time and a later discharge.'"
    ) }};
    {{ refuse(
        repeated ~ " is not null",
        "'Stay ' || " ~ repeated ~ " || ' is listed more than once. Keep one row per ICU stay.'"
    ) }}
{% endmacro %}

{% macro require_bounded_stays() %}
    {% set endless = "(select min(source_stay_id) from " ~ this
        ~ " where discharged_at > admitted_at + interval 5 year)" %}
    {{ refuse(
        endless ~ " is not null",
        "'Stay ' || " ~ endless ~ " || ' lasts longer than the limit of 5 years. Correct its times.'"
    ) }}
{% endmacro %}

{# A rule that the data cannot support must never come out as "nobody is septic". #}
{% macro require_evidence_of_sepsis() %}
    {% set definition = setting('sepsis_definition') %}
    {% set antibiotics, cultures = ref('antibiotic_dose'), ref('culture') %}
    {% set conditions, findings = ref('condition_occurrence'), ref('sofa_finding') %}
    {# A shard may lack what the whole site has. #}
    {% if var('shard', none) %}{{ return('') }}{% endif %}
    {% if definition == 'supplied' %}
        {{ refuse(
            "not exists (from " ~ conditions ~ ")",
            "'No patient here carries a supplied sepsis label. Add the labelled files, or choose "
            ~ "another sepsis_definition.'"
        ) }}
    {% else %}
        {{ refuse(
            "not exists (from " ~ findings ~ ")",
            "'This site has none of the measurements that SOFA needs, so sepsis cannot be "
            ~ "labelled. Map them, or use sepsis_definition=supplied if it has its own label.'"
        ) }};
    {% endif %}
    {% if definition in ('sepsis3', 'mimic_code') %}
        {{ refuse(
            "not exists (from " ~ cultures ~ ") or (select avg(cast(person_id in (select person_id from "
            ~ cultures ~ ") as integer)) from (select distinct person_id from " ~ antibiotics ~ ")) < 0.1",
            "'sepsis_definition=" ~ definition ~ " needs cultures, and this site has them for under "
            ~ "a tenth of its patients on antibiotics. Use sepsis_definition=antibiotics_only.'"
        ) }};
    {% endif %}
    {% if definition in ('sepsis3', 'mimic_code', 'antibiotics_only') %}
        {{ refuse(
            "not exists (from " ~ antibiotics ~ ")",
            "'sepsis_definition=" ~ definition ~ " needs antibiotics, and this site has none. "
            ~ "Map them, or use the SOFA-only proxy, sepsis_definition=sofa_rise.'"
        ) }}
    {% endif %}
{% endmacro %}
