- name: inputs_are_finite_numbers
  severity: error
  reason: Models take numbers, with null for what is missing.
  tasks: &all_tasks [sepsis_vitals, sepsis_sofa, weaning]
  query: |
    select
        input as subject,
        regexp_matches(type, '^(FLOAT|DOUBLE|DECIMAL.*|BOOLEAN|\w*INT(EGER)?)$')
        and coalesce(isfinite(lowest) and isfinite(highest), true) as is_number
    from inputs
  expect: expect_column_values_to_be_in_set
  kwargs: {column: is_number, value_set: [true]}

- name: inputs_in_range
  severity: error
  reason: Staging rejects implausible values, so one in an input was made or changed later.
  tasks: *all_tasks
  query: |
    select
        input as subject,
        lowest >= cast(plausible_min as float) and highest <= cast(plausible_max as float) as is_in_range
    from inputs
    inner join dictionary.variables using (variable)
    -- Parallel infusions add up, and may pass the limit of one.
    where filled > 0 and kind <> 'pressor' and plausible_min is not null
    order by input
  expect: expect_column_values_to_be_in_set
  kwargs: {column: is_in_range, value_set: [true]}

- name: measurements_in_range_and_unit
  severity: error
  reason: Each measurement is in its variable's unit and plausible range, as omop_mappings gives them.
  query: |
    select
        variable as subject,
        count(*) filter (
            value_as_number not between plausible_min and plausible_max
            or measurement.unit_concept_id is distinct from variables.unit_concept_id
        ) as violations
    from omop.measurement
    inner join dictionary.variables on measurement_concept_id = concept_id
    group by variable
    order by variable

- name: few_implausible_values
  severity: warning
  reason: An item with over a fifth of its values out of range is probably mapped in the wrong unit.
  query: |
    select variable as subject, max(share) as share
    from (
        select variable, sum(if(reject_reason = 'implausible value', row_count, 0)) / sum(row_count) as share
        from quality.item_outcomes
        where variable is not null
        group by source_table, item, variable
        having sum(row_count) >= 10
    )
    group by variable
    order by variable
  kwargs: {column: share, max_value: 0.2}

- name: one_unit_per_item
  severity: warning
  reason: An item has one conversion factor, so a second unit must be only another spelling.
  query: |
    select variable as subject, max(units) as units
    from (
        select measurement_concept_id, count(distinct lower(replace(unit, ' ', ''))) as units
        from (select distinct measurement_concept_id, measurement_source_value, unit_source_value as unit from omop.measurement)
        group by measurement_concept_id, measurement_source_value
    )
    inner join dictionary.variables on measurement_concept_id = concept_id
    -- An OMOP source is converted unit by unit.
    where (select value from quality.build_settings where name = 'source') <> 'omop'
    group by variable
    order by variable
  kwargs: {column: units, max_value: 1}
