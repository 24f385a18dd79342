models:
  - name: death
    description: One row per person known to have died.
    config:
      contract: {enforced: true}
    columns:
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: death_date
        data_type: date
        description: Day of death.
        constraints: [{type: not_null}]
      - {name: death_datetime, data_type: timestamp, description: Null where only the day is known.}
      - {name: death_type_concept_id, data_type: integer, description: Always EHR.}
      - {name: cause_concept_id, data_type: integer, description: Not filled.}
      - {name: cause_source_value, data_type: varchar, description: Not filled.}
      - {name: cause_source_concept_id, data_type: integer, description: Not filled.}
