models:
  - name: observation
    description: "One row per charted statement about ventilation, per start of a PhysioNet 2019 file, and per age at admission in sources without dates. These have no concept of the Observation domain, so the statement is in the value."
    config:
      contract: {enforced: true}
    columns:
      - name: observation_id
        data_type: bigint
        description: "Numbered in order of content, so the same input gives the same ids."
        constraints: [{type: not_null}]
      - name: person_id
        data_type: bigint
        description: The person.
        constraints: [{type: not_null}]
      - name: observation_concept_id
        data_type: integer
        description: Always 0.
        constraints: [{type: not_null}]
      - name: observation_date
        data_type: date
        description: Day of the statement.
        constraints: [{type: not_null}]
      - {name: observation_datetime, data_type: timestamp, description: When it was charted.}
      - name: observation_type_concept_id
        data_type: integer
        description: Always EHR.
        constraints: [{type: not_null}]
      - {name: value_as_number, data_type: double, description: Years; only for an age.}
      - {name: value_as_string, data_type: varchar, description: "`invasive_ventilation`, `noninvasive_ventilation`, `not_ventilated`, `records_begin` or `age`."}
      - {name: value_as_concept_id, data_type: integer, description: "The kind of ventilation, or Negative for none."}
      - {name: qualifier_concept_id, data_type: integer, description: Not filled.}
      - {name: unit_concept_id, data_type: integer, description: Not filled.}
      - {name: provider_id, data_type: bigint, description: Not filled.}
      - {name: visit_occurrence_id, data_type: bigint, description: The hospital stay around that ICU stay.}
      - {name: visit_detail_id, data_type: bigint, description: "The ICU stay that the source names, or else the one that the time falls in."}
      - {name: observation_source_value, data_type: varchar, description: The source's item.}
      - {name: observation_source_concept_id, data_type: integer, description: Not filled.}
      - {name: unit_source_value, data_type: varchar, description: Not filled.}
      - {name: qualifier_source_value, data_type: varchar, description: Not filled.}
      - {name: value_source_value, data_type: varchar, description: The mode or device as charted.}
      - {name: observation_event_id, data_type: bigint, description: Not filled.}
      - {name: obs_event_field_concept_id, data_type: integer, description: Not filled.}
      - {name: available_datetime, data_type: timestamp, description: "Extension: when the record could first be known. Features use this clock, labels the event time."}
