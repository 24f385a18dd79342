# The Data Quality Dashboard's checks. cdm_fields.yml says which field each applies to.
# Those that it calls fatal are errors.

- name: cdm_fields_and_types
  severity: error
  reason: Every field of the specification must be present, with its type.
  query: select subject, violations = 0 as is_right from cdm_rules where rule = 'type'
  expect: expect_column_values_to_be_in_set
  kwargs: {column: is_right, value_set: [true]}

- name: cdm_required_fields
  severity: error
  reason: A required field is never null.
  query: from cdm_rules where rule = 'required'

- name: cdm_primary_keys
  severity: error
  reason: A repeated key multiplies rows in every join.
  query: from cdm_rules where rule = 'key'

- name: cdm_foreign_keys
  severity: error
  reason: A key that points at nothing drops its row from every join.
  query: from cdm_rules where rule = 'foreign_key'

- name: cdm_concept_domains
  severity: warning
  reason: OHDSI's tools look for a concept only in the table of its domain.
  query: from cdm_rules where rule = 'domain'

- name: cdm_date_order
  severity: warning
  reason: >-
    Over 1% of dates after their end, before birth, 60 days after death or a week away from their
    visit suggests a fault in the source's times.
  query: |
    select
        subject || ' not ' || replace(replace(rule, 'start_', ''), '_', ' ') as subject,
        violations,
        violations / row_count as share
    from cdm_rules
    where rule in ('start_before_end', 'after_birth', 'before_death', 'near_visit') and row_count > 0
  kwargs: {column: share, max_value: 0.01}
